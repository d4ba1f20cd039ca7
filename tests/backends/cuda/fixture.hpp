#pragma once

#include "fake_driver/control.hpp"
#include "support/support.hpp"

#include <cstdlib>

namespace falx::test {

namespace fake = fake_driver;

inline sycl::queue fake_queue(const sycl::property_list& properties = {}, std::size_t gpu = 0) {
  return sycl::queue(sycl::device::get_devices(sycl::info::device_type::gpu).at(gpu), rethrow_first, properties);
}

/// The fake cannot run kernels, so fills stand for commands: their sizes tell them apart.
inline fake::call fill_of(std::size_t bytes) {
  for (const fake::call& each : fake::calls("cuMemsetD8Async"))
    if (each.bytes == bytes) return each;
  throw std::out_of_range("no fill of " + std::to_string(bytes) + " bytes");
}

/// Runs `body` in a process that has not started the driver yet.
template <std::invocable Body> void in_new_process(Body body) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_EXIT(std::exit(body() ? 0 : 1), testing::ExitedWithCode(0), ""); // NOLINT(concurrency-mt-unsafe)
}

class Cuda : public testing::Test { // NOLINT(readability-identifier-naming): the name of a suite
protected:
  void SetUp() override {
    fake::set_busy(false);
    fake::forget_calls();
  }

  sycl::queue m_queue = fake_queue();
  device_array<char> m_memory{m_queue, 1U << 16U};

  sycl::event fill(std::size_t bytes, const std::vector<sycl::event>& after = {}) {
    return m_queue.memset(m_memory.data(), 0, bytes, after);
  }
};

} // namespace falx::test
