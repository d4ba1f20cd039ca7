// Launches on the CPU device with a result for each item.
#pragma once

#include <support/support.hpp>

namespace falx::test {

inline sycl::queue cpu_queue() { return sycl::queue(sycl::cpu_selector_v, rethrow_first); }

/// What `kernel(item, own, tile)` returns for the items of one work-group. `tile` has an int of local memory for each,
/// and starts as zeros.
template <class Kernel> std::vector<int> run_group(std::size_t size, Kernel kernel) {
  sycl::queue queue = cpu_queue();
  const device_array<int> results(queue, size, -1);
  queue.submit([&](sycl::handler& commands) {
    const sycl::local_accessor<int> tile(size, commands);
    commands.parallel_for(sycl::nd_range<1>(size, size), [=, out = results.data()](sycl::nd_item<1> item) {
      const int own = static_cast<int>(item.get_local_id(0));
      tile[own] = 0;
      sycl::group_barrier(item.get_group());
      out[own] = kernel(item, own, &tile[0]);
    });
  });
  return results.read();
}

/// A number that the optimiser does not know.
inline int unknown(int number) {
  const volatile int hidden = number;
  return hidden;
}

} // namespace falx::test
