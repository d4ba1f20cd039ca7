#include "support/support.hpp"

#include <array>
#include <numeric>

namespace {

using falx::test::device_array;
using falx::test::make_queue;

std::vector<std::size_t> counting(std::size_t count) {
  std::vector<std::size_t> values(count);
  std::iota(values.begin(), values.end(), 0);
  return values;
}

template <int Dimensions> void expect_each_item_once(sycl::range<Dimensions> extent) {
  sycl::queue queue = make_queue();
  const device_array<std::size_t> seen(queue, extent.size(), 0);
  queue.parallel_for(extent, [=, p = seen.data()](sycl::item<Dimensions> item) {
    std::size_t place = 0;
    for (int d = 0; d < Dimensions; ++d) place = place * item.get_range(d) + item[d];
    p[place] += item.get_linear_id();
  });
  EXPECT_TRUE(seen.read() == counting(extent.size()));
}

TEST(Items, ARangeVisitsEachItemOnce) {
  for (const std::size_t n : {1, 255, 256, 257, 1023, 1025, 70001, 3000001}) expect_each_item_once(sycl::range{n});
  for (const sycl::range<2> each : {sycl::range{65536, 1}, {1, 70001}, {333, 67}}) expect_each_item_once(each);
  for (const sycl::range<3> each : {sycl::range{70000, 1, 2}, {7, 11, 13}, {1, 66000, 3}}) expect_each_item_once(each);
}

template <int Dimensions> void expect_consistent(sycl::nd_range<Dimensions> space) {
  sycl::queue queue = make_queue();
  const device_array<std::size_t> seen(queue, space.get_global_range().size(), 0);
  queue.parallel_for(space, [=, p = seen.data()](sycl::nd_item<Dimensions> item) {
    const sycl::group<Dimensions> group = item.get_group();
    const sycl::sub_group sub = item.get_sub_group();
    const bool right = item.get_nd_range() == space &&
                       item.get_global_id() == group.get_group_id() * sycl::id<Dimensions>(space.get_local_range()) +
                                                   item.get_local_id() + space.get_offset() &&
                       sub.get_group_linear_id() * 32 + sub.get_local_linear_id() == item.get_local_linear_id() &&
                       sycl::khr::this_nd_item<Dimensions>() == item && sycl::khr::this_sub_group() == sub;
    p[item.get_global_linear_id()] += right ? item.get_global_linear_id() : 1000000000;
  });
  EXPECT_TRUE(seen.read() == counting(seen.size()));
}

TEST(Items, AnNdItemKnowsItsPlace) {
  expect_consistent(sycl::nd_range<1>{400, 40, 9});
  expect_consistent(sycl::nd_range<2>{{12, 35}, {4, 7}, {1, 2}});
  expect_consistent(sycl::nd_range<3>{{4, 6, 10}, {2, 3, 5}});
}

TEST(Items, ADimensionBeyondTheLastIsTheLast) {
  static_assert(sycl::range{5}[2] == 5 && sycl::id{3, 4}[2] == 4 && sycl::id{3, 4}[0] == 3);
  sycl::queue queue = make_queue();
  const device_array<std::size_t> seen(queue, 80, 0);
  queue.parallel_for(sycl::nd_range<1>{80, 40}, [p = seen.data()](sycl::nd_item<1> item) {
    p[item.get_global_id(0)] = (item.get_group(2) * item.get_local_range(2)) + item.get_local_id(2);
  });
  EXPECT_EQ(seen.read(), counting(80));
}

TEST(Items, NoGridLimitShows) {
  expect_consistent(sycl::nd_range<2>{{140000, 2}, {1, 2}});
  expect_consistent(sycl::nd_range<3>{{66000, 2, 2}, {1, 1, 1}});
}

TEST(Items, TheLargestWorkGroupRunsAKernelWithManyRegisters) {
  constexpr std::size_t values = 120;
  const auto churn = [](std::size_t seed, std::size_t rounds) {
    std::array<unsigned, values> state{};
    for (std::size_t i = 0; i < values; ++i) state[i] = static_cast<unsigned>(seed + i);
    const auto step = [&]<std::size_t... I>(std::index_sequence<I...>) {
      ((state[I] = state[I] * state[(I + 7) % values] + 1), ...);
    };
    for (std::size_t round = 0; round < rounds; ++round) step(std::make_index_sequence<values>{});
    return [&]<std::size_t... I>(std::index_sequence<I...>) {
      return (state[I] ^ ...);
    }(std::make_index_sequence<values>{});
  };
  sycl::queue queue = make_queue();
  const std::size_t size = queue.get_device().get_info<sycl::info::device::max_work_group_size>();
  const device_array<unsigned> got(queue, size);
  queue.parallel_for(sycl::nd_range<1>{size, size}, [=, p = got.data()](sycl::nd_item<1> item) {
    p[item.get_local_id(0)] = churn(item.get_local_id(0), size / 100);
  });
  std::vector<unsigned> want(size);
  for (std::size_t i = 0; i < size; ++i) want[i] = churn(i, size / 100);
  EXPECT_EQ(got.read(), want);
}

TEST(Items, AGroupCopiesToLocalMemoryAndBack) {
  sycl::queue queue = make_queue();
  const device_array<std::size_t> from(queue, counting(200));
  const device_array<std::size_t> to(queue, 100, 0);
  queue.submit([&](sycl::handler& commands) {
    const sycl::local_accessor<std::size_t> tile(100, commands);
    commands.parallel_for(sycl::nd_range<1>{40, 40}, [=, in = from.data(), out = to.data()](sycl::nd_item<1> item) {
      using global = sycl::decorated_global_ptr<std::size_t>;
      const auto local = tile.get_multi_ptr<sycl::access::decorated::yes>();
      item.wait_for(item.async_work_group_copy(local, global(in), 100, 2));
      item.get_group().async_work_group_copy(global(out), local, 100).wait();
    });
  });
  std::vector<std::size_t> want = counting(100);
  for (std::size_t& each : want) each *= 2;
  EXPECT_EQ(to.read(), want);
}

} // namespace
