// Large work-groups, large private variables, and calls that cannot be inlined.
#include "launch.hpp"

#include <gmock/gmock.h>

#include <cstdarg>

namespace falx::test {
namespace {

using ::testing::Each;

TEST(CpuSizes, AWorkGroupHasUpTo8192Items) {
  EXPECT_EQ(cpu_queue().get_device().get_info<sycl::info::device::max_work_group_size>(), 8192U);
#if defined(__SANITIZE_THREAD__) && !defined(__OPTIMIZE__)
  GTEST_SKIP() << "the thread sanitizer has no room for a fiber for each item";
#endif
  for (const int size : {4000, 8192}) {
    const auto results = run_group(size, [=](sycl::nd_item<1> item, int own, int* tile) {
      const int rank = sycl::exclusive_scan_over_group(item.get_group(), 1, sycl::plus<>());
      if (own < size - 1) tile[own + 1] = rank + 1;
      sycl::group_barrier(item.get_group());
      return tile[size - 1 - own] + sycl::group_broadcast(item.get_sub_group(), rank) + (own % 32);
    });
    EXPECT_THAT(results, Each(size - 1));
  }
}

#ifdef FALX_DETAIL_PASS_TANGLE
TEST(CpuSizes, ATangleHasItsBranchInsideAGenericLambda) {
  const auto sizes_of_tangles = [](auto step) {
    return run_group(32, [](sycl::nd_item<1> item, int own, int*) {
      if (own % decltype(step)::value != 0) return 0;
      return static_cast<int>(sycl::ext::oneapi::experimental::entangle(item.get_sub_group()).get_local_linear_range());
    });
  };
  const std::vector<int> sizes = sizes_of_tangles(std::integral_constant<int, 4>());
  for (int i = 0; i < 32; ++i) EXPECT_EQ(sizes[i], i % 4 == 0 ? 8 : 0) << i;
}
#endif

TEST(CpuSizes, TheLargestWorkGroupReduces) {
  sycl::queue queue = cpu_queue();
  const device_array<float> sum(queue, 1, 0);
  queue.parallel_for(sycl::nd_range<1>(16384, 8192), sycl::reduction(sum.data(), sycl::plus<>()),
                     [](sycl::nd_item<1> item, auto& total) { total += static_cast<float>(item.get_local_id(0) % 4); });
  EXPECT_EQ(sum.read()[0], 16384 / 4 * 6);
}

/// `own`, by way of 400 KB of private memory.
[[gnu::always_inline]] inline int through_a_large_array(int own, int count) {
  constexpr int step = 1000;
  int table[100 * step];
  for (int k = 0; k < count; ++k) table[k * step] = own + k;
  return table[own % count * step] - (own % count);
}

TEST(CpuSizes, LanesDoNotOverflowTheStackWithPrivateArrays) {
  const int count = unknown(100);
  sycl::queue queue = cpu_queue();
  const device_array<int> results(queue, 4096, 1);
  queue.parallel_for(sycl::nd_range<1>(4096, 32), [=, out = results.data()](sycl::nd_item<1> item) {
    const int own = static_cast<int>(item.get_global_id(0));
    out[own] = sycl::group_broadcast(item.get_sub_group(), through_a_large_array(own, count)) - (own / 32 * 32);
  });
  EXPECT_THAT(results.read(), Each(0));
  queue.parallel_for(4096, [=, out = results.data()](sycl::id<1> i) {
    out[i] = through_a_large_array(static_cast<int>(i), count) - static_cast<int>(i) + 1;
  });
  EXPECT_THAT(results.read(), Each(1));
}

#ifndef FALX_DETAIL_PASS_CPU
[[gnu::noinline]] int touch_the_far_end(int own) {
  volatile int table[400'000];
  table[unknown(own)] = 1; // with a known index, the optimiser keeps that element alone
  return table[own];
}

TEST(CpuSizesDeathTest, AFrameLargerThanItsFibersStackDoesNotLandInAnother) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  const auto second_item_overflows = [](sycl::nd_item<1>, int own, int*) {
    return own == 1 ? touch_the_far_end(own) : 0;
  };
  EXPECT_DEATH(run_group(8, second_item_overflows), "");
}
#endif

TEST(CpuSizes, PrivateMemoryHoldsALargeValueForEachItemOfTheLargestWorkGroup) {
  sycl::queue queue = cpu_queue();
  const device_array<int> results(queue, 16384, 0);
  queue.submit([&](sycl::handler& commands) {
    commands.parallel_for_work_group(sycl::range(2), sycl::range(8192), [out = results.data()](sycl::group<1> group) {
      sycl::private_memory<std::array<int, 256>> kept(group);
      group.parallel_for_work_item(
          [&](sycl::h_item<1> item) { kept(item).fill(static_cast<int>(item.get_global_id(0))); });
      group.parallel_for_work_item([&](sycl::h_item<1> item) {
        const int own = static_cast<int>(item.get_global_id(0));
        out[own] = kept(item)[own % 256] - own + 1;
      });
    });
  });
  EXPECT_THAT(results.read(), Each(1));
}

int sum_of(int count, ...) {
  std::va_list rest;
  va_start(rest, count);
  int sum = 0;
  while (count-- > 0) sum += va_arg(rest, int);
  va_end(rest);
  return sum;
}

TEST(CpuCalls, AVariadicFunctionGetsItsArguments) {
  EXPECT_THAT(run_group(40, [](sycl::nd_item<1>, int own, int*) { return sum_of(3, own, 5, -own); }), Each(5));
}

} // namespace
} // namespace falx::test
