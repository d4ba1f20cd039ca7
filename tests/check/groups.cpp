#include "finding.hpp"

namespace {

using falx::test::cpu_queue;
using falx::test::finds;
using falx::test::line;
namespace experimental = sycl::ext::oneapi::experimental;

TEST(Groups, ItemsLeaveBeforeABarrier) {
  sycl::queue queue = cpu_queue();
  const std::string place = line(3);
  queue.parallel_for<class leaving>(sycl::nd_range<1>{64, 64}, [](sycl::nd_item<1> item) {
    if (item.get_local_id(0) >= 40) return;
    sycl::group_barrier(item.get_group());
  });
  EXPECT_TRUE(finds(queue, {"only 40 of the 64 items of the work-group reach this barrier", "item 40 has returned",
                            "leaving", place}));
}

TEST(Groups, PartOfAFragmentReachesACollective) {
  sycl::queue queue = cpu_queue();
  queue.parallel_for(sycl::nd_range<1>{32, 32}, [](sycl::nd_item<1> item) {
    const std::size_t lane = item.get_local_id(0);
    const auto half = experimental::binary_partition(item.get_sub_group(), lane % 2 == 0);
    if (lane != 6) sycl::reduce_over_group(half, 1, sycl::plus<>{});
  });
  EXPECT_TRUE(finds(queue, {"only 15 of the 16 items of the group reach this collective", "item 6 has returned"}));
}

[[gnu::noinline]] void meet(sycl::group<1> group) { sycl::group_barrier(group); }

TEST(Groups, ItemsReachABarrierInDifferentPlaces) {
  sycl::queue queue = cpu_queue();
  const falx::test::device_array<int> marks(queue, 8, 0);
  const std::string first = line(3);
  queue.parallel_for(sycl::nd_range<1>{8, 8}, [p = marks.data()](sycl::nd_item<1> item) {
    if (item.get_local_id(0) < 3) {
      meet(item.get_group());
      p[item.get_local_id(0)] = 1;
    } else {
      meet(item.get_group());
    }
  });
  EXPECT_TRUE(finds(queue, {"in different places", "item 3 at", first, line(-3)}));
}

TEST(Groups, ItemsWaitForDifferentGroups) {
  sycl::queue queue = cpu_queue();
  queue.parallel_for(sycl::nd_range<1>{32, 32}, [](sycl::nd_item<1> item) {
    if (item.get_local_id(0) < 16) sycl::group_barrier(item.get_sub_group());
    sycl::group_barrier(item.get_group());
  });
  EXPECT_TRUE(finds(queue, {"item 0 waits for its sub-group", line(-3), "item 16 waits for its work-group", line(-2)}));
}

TEST(Groups, ArgumentsMustAgree) {
  sycl::queue queue = cpu_queue();
  const std::string place = line(2);
  queue.parallel_for(sycl::nd_range<1>{8, 8}, [](sycl::nd_item<1> item) {
    sycl::group_broadcast(item.get_group(), 1, item.get_local_id(0) == 5 ? 3 : 2);
  });
  EXPECT_TRUE(finds(queue, {"group_broadcast", "this item's is 3 and the first member's is 2", "work-item 5 ", place}));
}

TEST(Groups, InitialValuesMustAgree) {
  const auto expect_finding = [](const char* name, auto collective) {
    sycl::queue queue = cpu_queue();
    queue.parallel_for(sycl::nd_range<1>{8, 8}, [=](sycl::nd_item<1> item) {
      collective(item.get_group(), static_cast<int>(item.get_local_id(0) / 7));
    });
    EXPECT_TRUE(finds(queue, {name, "init must be the same", "work-item 7 "}));
  };
  const sycl::plus<> plus;
  expect_finding("reduce_over_group", [=](auto group, int init) { sycl::reduce_over_group(group, 1, init, plus); });
  expect_finding("inclusive_scan",
                 [=](auto group, int init) { sycl::inclusive_scan_over_group(group, 1, plus, init); });
  expect_finding("exclusive_scan",
                 [=](auto group, int init) { sycl::exclusive_scan_over_group(group, 1, init, plus); });
}

} // namespace
