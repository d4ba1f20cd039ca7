// What a work-group on the CPU does alike on fibers and in the passes' loops.
#include <support/support.hpp>

#include <numeric>

namespace falx::test {
namespace {

using work_item = detail::cpu::work_item;

/// What `kernel(item)` leaves in its `int&` for each item of three work-groups.
template <class Kernel> std::vector<int> results_of(std::size_t group_size, Kernel kernel) {
  sycl::queue queue(sycl::cpu_selector_v, rethrow_first);
  const device_array<int> results(queue, 3 * group_size, -1);
  queue.parallel_for(sycl::nd_range<1>(3 * group_size, group_size),
                     [=, out = results.data()](sycl::nd_item<1> item) { kernel(item, out[item.get_global_id(0)]); });
  return results.read();
}

template <class Expected> void expect_each(const std::vector<int>& results, int group_size, Expected expected) {
  for (int i = 0; i < static_cast<int>(results.size()); ++i) ASSERT_EQ(results[i], expected(i % group_size)) << i;
}

constexpr auto running_sums = [](int* values, std::uint32_t count) {
  std::partial_sum(values, values + count, values);
};

// SYCL forbids this, so checked mode reports it.
TEST(CpuWorkGroup, ItemsThatReturnAreNotWaitedFor) {
  const auto a_third_returns = [](sycl::nd_item<1> item, int& result) {
    const auto own = static_cast<std::uint32_t>(item.get_local_id(0));
    if (own % 3 == 0) return;
    sycl::group_barrier(item.get_sub_group());
    result = work_item::exchange(detail::work_group_team{}, 1, running_sums, own);
  };
  for (const int size : {1, 2, 45, 1024}) {
    if (detail::checked && size > 1)
      EXPECT_TRUE(throws(sycl::errc::kernel, {"item 0 has returned"}, [&] { results_of(size, a_third_returns); }));
    else
      expect_each(results_of(size, a_third_returns), size, [](int own) { return own % 3 == 0 ? -1 : own - (own / 3); });
  }
}

TEST(CpuWorkGroup, SiblingTeamsFoldWithTheirOwnState) {
  const auto results = results_of(64, [](sycl::nd_item<1> item, int& result) {
    const bool is_odd = item.get_local_id(0) % 2 != 0;
    const auto count_times = [factor = is_odd ? 2 : 3](int* values, std::uint32_t count) {
      values[0] = factor * static_cast<int>(count);
    };
    result =
        work_item::exchange(detail::lane_team{detail::lane_mask(is_odd ? 0xAAAAAAAA : 0x55555555)}, 0, count_times, 0);
  });
  expect_each(results, 64, [](int own) { return own % 2 != 0 ? 32 : 48; });
}

TEST(CpuWorkGroup, BarriersThatDoNotMatchRaiseAnError) {
  const auto mismatch = [](sycl::nd_item<1> item, int& result) {
    if (item.get_local_id(0) % 2 == 0)
      sycl::group_barrier(item.get_group());
    else
      result = sycl::reduce_over_group(item.get_group(), 1, sycl::plus<>());
    ++result;
  };
  for (int round = 0; round < 2; ++round)
    EXPECT_TRUE(throws(sycl::errc::kernel, {"must reach the same barriers"}, [&] { results_of(40, mismatch); }));
}

[[gnu::noinline]] int count_recursively(sycl::group<1> group, int depth) {
  if (depth == 0) return 0;
  const int below = count_recursively(group, depth - 1);
  return sycl::reduce_over_group(group, below + 1, sycl::plus<>());
}

TEST(CpuWorkGroup, CollectivesWorkInRecursiveFunctions) {
  const auto results = results_of(5, [](sycl::nd_item<1> item, int& result) {
    result = count_recursively(item.get_group(), static_cast<int>(item.get_group_range(0)));
  });
  expect_each(results, 5, [](int) { return 5 + 25 + 125; });
}

TEST(CpuWorkGroup, ALargePrivateArrayOutlivesABarrier) {
  const auto results = results_of(20, [](sycl::nd_item<1> item, int& result) {
    const int own = static_cast<int>(item.get_local_id(0));
    int numbers[30000];
    std::iota(std::begin(numbers), std::end(numbers), own);
    sycl::group_barrier(item.get_group());
    result = numbers[own * 1000];
  });
  expect_each(results, 20, [](int own) { return own * 1001; });
}

TEST(CpuWorkGroup, LanesThatRetryASwapLoseNoUpdate) {
  sycl::queue queue(sycl::cpu_selector_v, rethrow_first);
  const device_array<float> total(queue, 1, 0);
  results_of(70, [sum = total.data()](sycl::nd_item<1> item, int&) {
    sycl::group_barrier(item.get_sub_group());
    sycl::atomic_ref<float, sycl::memory_order::relaxed, sycl::memory_scope::device>(*sum) += 2;
  });
  EXPECT_EQ(total.read()[0], 3 * 70 * 2);
}

TEST(CpuWorkGroup, ItemsCanTakeALockInTurn) {
  sycl::queue queue(sycl::cpu_selector_v, rethrow_first);
  const device_array<int> lock_and_count(queue, 2, 0);
  results_of(64, [cells = lock_and_count.data()](sycl::nd_item<1> item, int&) {
    const sycl::atomic_ref<int, sycl::memory_order::acq_rel, sycl::memory_scope::device> lock(cells[0]);
    sycl::group_barrier(item.get_sub_group());
    while (lock.exchange(1) != 0) {
    }
    ++cells[1];
    lock.store(0);
  });
  EXPECT_EQ(lock_and_count.read()[1], 3 * 64);
}

} // namespace
} // namespace falx::test
