#include "finding.hpp"

#include <algorithm>
#include <cstdlib>

namespace {

/// The order in which the items of one work-group pass a barrier, and then that of a range kernel's items.
std::pair<std::vector<int>, std::vector<int>> orders(const char* seed) {
  constexpr int items = 101;
  setenv("FALX_CHECK_SEED", seed, 1);
  sycl::queue queue = falx::test::cpu_queue();
  const falx::test::device_array<int> in_group(queue, items + 1, 0);
  const falx::test::device_array<int> in_range(queue, items + 1, 0);
  const auto take_turn = [](int* turns, std::size_t item) {
    turns[item] = sycl::atomic_ref<int, sycl::memory_order::relaxed, sycl::memory_scope::device>(turns[items])++;
  };
  queue.parallel_for(sycl::nd_range<1>{items, items}, [=, p = in_group.data()](sycl::nd_item<1> item) {
    sycl::group_barrier(item.get_group());
    take_turn(p, item.get_local_id(0));
  });
  queue.parallel_for(items, [=, p = in_range.data()](sycl::id<1> i) { take_turn(p, i); });
  std::pair result{in_group.read(), in_range.read()};
  unsetenv("FALX_CHECK_SEED");
  return result;
}

TEST(Order, ASeedShufflesTheItems) {
  const auto plain = orders("");
  const auto shuffled = orders("1");
  EXPECT_TRUE(std::ranges::is_sorted(plain.first));
  EXPECT_NE(shuffled.first, plain.first);
  EXPECT_NE(shuffled.first, orders("2").first);
  EXPECT_EQ(shuffled.first, orders("1").first);
  EXPECT_FALSE(std::ranges::is_sorted(shuffled.second));
  EXPECT_TRUE(std::ranges::is_permutation(shuffled.first, plain.first));
  EXPECT_TRUE(std::ranges::is_permutation(shuffled.second, plain.first));
}

} // namespace
