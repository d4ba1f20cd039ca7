#include "finding.hpp"

#undef NDEBUG
#include <cassert>
#include <iostream>

namespace {

using falx::test::device_array;
using falx::test::finds;
using falx::test::line;
using falx::test::make_queue;

const std::string root_line = line(2);
int root(int square) noexcept {
  if (square < 0) falx::kernel_error("no root of a negative number");
  return static_cast<int>(sycl::sqrt(static_cast<float>(square)));
}

TEST(KernelError, NamesTheTextTheLineTheItemAndTheKernel) {
  sycl::queue queue = make_queue();
  const device_array<int> values(queue, 5000, 9);
  queue.fill(values.data() + 4321, -1, 1).wait();
  queue.parallel_for<class roots>(values.size(), [p = values.data()](sycl::id<1> i) { p[i] = root(p[i]); });
  EXPECT_TRUE(finds(queue, {"no root of a negative number", root_line, "work-item 4321 ", "roots"}));

  queue.fill(values.data(), 16, values.size()).wait();
  queue.parallel_for(values.size(), [p = values.data()](sycl::id<1> i) { p[i] = root(p[i]); });
  EXPECT_EQ(values.read(), std::vector(values.size(), 4));
}

TEST(KernelError, LeavesAWorkGroupThatWaitsForTheItem) {
  sycl::queue queue = make_queue();
  for (int round = 0; round < 3; ++round) {
    queue.parallel_for(sycl::nd_range<2>{{8, 64}, {4, 16}}, [](sycl::nd_item<2> item) {
      sycl::group_barrier(item.get_group());
      if (item.get_global_id() == sycl::id{5, 35}) falx::kernel_error("between barriers");
      sycl::group_barrier(item.get_group());
    });
    EXPECT_TRUE(finds(queue, {"between barriers", "work-item {5, 35} (item 19 of work-group 6)"}));
  }
}

TEST(KernelError, ManyItemsGiveOneError) {
  std::size_t errors = 0;
  sycl::queue queue([&](const sycl::exception_list& list) { errors += list.size(); });
  queue.parallel_for(1U << 22U, [](sycl::id<1>) { falx::kernel_error("everywhere"); });
  queue.wait_and_throw();
  EXPECT_EQ(errors, 1U);
}

TEST(KernelError, DoesNotSpoilTheNextReduction) {
  sycl::queue queue = make_queue(sycl::property::queue::in_order{});
  const device_array<float> sums(queue, 2, 0);
  for (const int failing : {1, 0})
    queue.parallel_for(sycl::range{100000}, sycl::reduction(sums.data() + failing, sycl::plus<>{}),
                       [=](sycl::id<1> i, auto& sum) {
                         if (failing != 0 && i < 50000) falx::kernel_error("in a reduction");
                         sum += 1.0F;
                       });
  EXPECT_TRUE(finds(queue, {"in a reduction"}));
  EXPECT_EQ(sums.read()[0], 100000);
}

TEST(KernelError, ThrowsOutsideAKernel) {
  EXPECT_TRUE(
      falx::test::throws(sycl::errc::kernel, {"on the host", line(0)}, [] { falx::kernel_error("on the host"); }));
}

TEST(Assert, ReachesTheHandler) {
  sycl::queue queue = make_queue();
  const std::string place = line(2);
  queue.parallel_for(sycl::nd_range<1>{128, 32}, [](sycl::nd_item<1> item) { //
    assert(item.get_global_id(0) != 77);
  });
  EXPECT_TRUE(finds(queue, {"item.get_global_id(0) != 77", place, "work-item 77 (item 13 of work-group 2)"}));
  queue.single_task([] {});
  EXPECT_NO_THROW(queue.wait_and_throw());
}

void fail_and_only_wait() {
  sycl::queue queue;
  queue.single_task([] { assert(root(4) == 3); }).wait();
}

TEST(AssertDeathTest, IsNotLostInAProgramThatNeverAsks) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_DEATH(fail_and_only_wait(), "asynchronous error: .*root\\(4\\) == 3");
}

TEST(AssertDeathTest, AbortsOutsideAKernel) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_DEATH(assert(root(4) == 3), "root\\(4\\) == 3");
}

int side() {
  int found = 0;
  falx::if_target_device([&] { found += 1; });
  falx::if_target_host([&] {
    if (!std::cout) throw std::runtime_error("no GPU can compile this");
    found += 2;
  });
  return found;
}

TEST(IfTarget, AKernelOnAnyDeviceIsDeviceCode) {
  sycl::queue queue = make_queue();
  const device_array<int> found(queue, 1000);
  queue.parallel_for(found.size(), [p = found.data()](sycl::id<1> i) { p[i] = side(); });
  EXPECT_EQ(found.read(), std::vector(found.size(), 1));
  EXPECT_EQ(side(), 2);
}

} // namespace
