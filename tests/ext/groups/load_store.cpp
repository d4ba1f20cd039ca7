#include <support/support.hpp>

#include <cstddef>
#include <numeric>
#include <vector>

namespace falx::test {
namespace {

namespace ex = sycl::ext::oneapi::experimental;

std::vector<int> counted(std::size_t count) {
  std::vector<int> values(count);
  std::iota(values.begin(), values.end(), 0);
  return values;
}

TEST(GroupLoadStore, BlockedToStripedIsATransposition) {
  static_assert(SYCL_EXT_ONEAPI_GROUP_LOAD_STORE == 1);
  constexpr std::size_t items = 40;
  sycl::queue queue = make_queue();
  for (const int offset : {0, 1}) { // aligned, and not
    const device_array<int> data(queue, counted((4 * items) + 1));
    // In place, which needs the barrier between the two.
    queue.parallel_for(sycl::nd_range<2>({4, 10}, {4, 10}), [first = data.data() + offset](sycl::nd_item<2> item) {
      sycl::vec<long, 4> mine;
      ex::group_load(item.get_group(), first, mine);
      ex::group_store(item.get_group(), mine, first, ex::properties{ex::data_placement_striped});
    });
    const std::vector found = data.read();
    for (std::size_t i = 0; i < 4 * items; ++i) ASSERT_EQ(found[offset + i], offset + (i % items * 4) + (i / items));
  }
}

TEST(GroupLoadStore, SubGroupsSpansScalarsAndAccessors) {
  sycl::queue queue = make_queue();
  const device_array<int> in(queue, counted(80));
  const device_array<int> pairs(queue, 80);
  const device_array<int> singles(queue, 40);
  queue.submit([&](sycl::handler& commands) {
    const sycl::local_accessor<int> local(40, commands);
    commands.parallel_for(sycl::nd_range<1>(40, 40), [=, in = in.data(), pairs = pairs.data(),
                                                      singles = singles.data()](sycl::nd_item<1> item) {
      const sycl::sub_group part = item.get_sub_group();
      const std::size_t first = std::size_t{64} * part.get_group_linear_id();
      int mine[2];
      ex::group_load(part, in + first, sycl::span(mine),
                     ex::properties{ex::data_placement<ex::data_placement_enum::striped>});
      ex::group_store(part, sycl::span(mine), pairs + first, ex::properties{ex::alignment<8>, ex::contiguous_memory});
      ex::group_store(item.get_group(), mine[0], local.get_multi_ptr<sycl::access::decorated::yes>());
      ex::group_load(item.get_group(), local.rbegin(), mine[1]);
      ex::group_store(item.get_group(), mine[1], singles, ex::properties{ex::full_group});
    });
  });
  const std::vector found = pairs.read();
  for (int i = 0; i < 80; ++i) ASSERT_EQ(found[i], i < 64 ? (i / 2) + (i % 2 * 32) : 64 + ((i - 64) / 2) + (i % 2 * 8));
  const std::vector reversed = singles.read();
  for (int i = 0; i < 40; ++i) ASSERT_EQ(reversed[39 - i], i < 32 ? i : i + 32);
}

} // namespace
} // namespace falx::test
