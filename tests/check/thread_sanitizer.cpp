// Work that the task graph orders must leave ThreadSanitizer quiet. Two host tasks that nothing orders must not.
#include <sycl/sycl.hpp>

#include <atomic>
#include <cstdio>
#include <vector>

int main() {
  sycl::queue queue;
  std::vector<int> values(65536, 0);
  for (int round = 0; round < 50; ++round) {
    values[round] += 1;
    sycl::buffer buffer(values);
    queue.submit([&](sycl::handler& commands) {
      const sycl::accessor all(buffer, commands);
      commands.parallel_for(sycl::nd_range<1>{256, 32}, [=](sycl::nd_item<1> item) {
        all[item.get_global_id()] += sycl::reduce_over_group(item.get_group(), 1, sycl::plus<>{});
      });
    });
    queue.submit([&](sycl::handler& commands) {
      const sycl::accessor all(buffer, commands);
      commands.parallel_for(all.size(), [=](sycl::id<1> i) { all[i] += 1; });
    });
    queue.submit([&](sycl::handler& commands) {
      commands.host_task([all = sycl::accessor(buffer, commands, sycl::read_write_host_task)] { all[0] += 1; });
    });
  }
  if (values[0] == 1 + (50 * 34)) std::fputs("the graph is clean\n", stderr);

  // Relaxed atomics order nothing. They keep the writes apart in time, since the sanitizer can miss two that coincide.
  std::atomic<int> written = 0;
  const auto await = [&](int writes) {
    while (written.load(std::memory_order_relaxed) < writes) {
    }
  };
  for (int task = 0; task < 2; ++task)
    queue.submit([&](sycl::handler& commands) {
      commands.host_task([&, task] {
        await(task);
        values[1] += 1;
        written.fetch_add(1, std::memory_order_relaxed);
        await(2);
      });
    });
  queue.wait();
}
