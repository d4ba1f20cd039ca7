// What the tests of the host classes share.
#pragma once

#include <support/support.hpp>

#include <gmock/gmock.h>

#include <numeric>
#include <vector>

namespace falx::test {

inline std::vector<int> iota(std::size_t count) {
  std::vector<int> values(count);
  std::iota(values.begin(), values.end(), 0);
  return values;
}

template <class T, int Dimensions> std::vector<T> contents(sycl::buffer<T, Dimensions> buffer) {
  const sycl::host_accessor elements(buffer, sycl::read_only);
  return {elements.begin(), elements.end()};
}

/// Adds `amount` to every element, in a kernel.
inline sycl::event add(sycl::queue& queue, sycl::buffer<int> buffer, int amount) {
  return queue.submit([&](sycl::handler& commands) {
    const sycl::accessor elements(buffer, commands);
    commands.parallel_for(buffer.get_range(), [=](sycl::id<1> i) { elements[i] += amount; });
  });
}

inline bool is_complete(const sycl::event& event) {
  return event.get_info<sycl::info::event::command_execution_status>() == sycl::info::event_command_status::complete;
}

} // namespace falx::test

using namespace falx::test;
using sycl::errc;
using values = std::vector<int>;
