#include <oneapi/dpl/iterator>

#include <support/support.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <random>
#include <vector>

namespace falx::test {
namespace {

namespace ex = sycl::ext::oneapi::experimental;
using sycl::memory_scope;

/// Numbers with the same quotient by 16 are equivalent, so their order shows whether a sort is stable.
struct by_sixteens {
  bool operator()(int a, int b) const { return a >> 4 < b >> 4; }
};

class GroupSort : public ::testing::Test {
protected:
  std::vector<int> numbers(std::size_t count) {
    std::vector<int> values(count);
    for (int& value : values) value = static_cast<int>(m_random() % 600) - 300;
    return values;
  }

  static std::vector<int> sorted_in_parts(std::vector<int> values, std::size_t length, auto less) {
    for (std::size_t i = 0; i < values.size(); i += length)
      std::stable_sort(values.data() + i, values.data() + std::min(i + length, values.size()), less);
    return values;
  }

  sycl::queue queue = make_queue();

private:
  std::minstd_rand m_random{16};
};

TEST_F(GroupSort, JointSortIsStableInMemoryThatAllGroupsShare) {
  static_assert(SYCL_EXT_ONEAPI_GROUP_SORT == 2);
  for (const std::size_t length : {1, 2, 49, 50, 51, 128, 777}) {
    const std::vector values = numbers(5 * length);
    const device_array<int> data(queue, values);
    const std::size_t bytes = ex::default_sorters::joint_sorter<>::memory_required<int>(
        queue.get_device(), memory_scope::device, values.size());
    const device_array<std::byte> room(queue, bytes + 1);
    queue.parallel_for(sycl::nd_range<1>(250, 50), [=, all = data.data(), scratch = sycl::span(room.data() + 1, bytes)](
                                                       sycl::nd_item<1> item) {
      int* const first = all + (item.get_group(0) * length);
      ex::joint_sort(ex::group_with_scratchpad(item.get_group(), scratch), first, first + length, by_sixteens{});
    });
    EXPECT_EQ(data.read(), sorted_in_parts(values, length, by_sixteens{})) << length;
  }
}

TEST_F(GroupSort, RangesOfUnequalLengthShareMemory) {
  std::vector keys = numbers(1000);
  const device_array<int> data(queue, keys);
  const device_array<int> copies(queue, keys);
  const std::size_t bytes =
      ex::default_sorters::joint_sorter<>::memory_required<std::tuple<int, int>>(memory_scope::device, 1000);
  const device_array<std::byte> room(queue, bytes);
  const auto pairs = dpl::make_zip_iterator(data.data(), copies.data());
  queue.parallel_for(sycl::nd_range<1>(128, 64), [=, scratch = sycl::span(room.data(), bytes)](sycl::nd_item<1> item) {
    const int part = static_cast<int>(item.get_global_id(0) / 32);
    ex::joint_sort(item.get_sub_group(), pairs + (50 * part * part) + (50 * part),
                   pairs + (50 * (part + 1) * (part + 2)), ex::default_sorters::joint_sorter(scratch));
  });
  for (int part = 0; part < 4; ++part)
    std::sort(keys.data() + (50 * part * (part + 1)), keys.data() + (50 * (part + 1) * (part + 2)));
  EXPECT_EQ(data.read(), keys);
  EXPECT_EQ(copies.read(), keys);
}

TEST_F(GroupSort, ValuesOfSubGroupsInMemoryThatAllShare) {
  const std::vector values = numbers(3 * 40);
  const device_array<int> data(queue, values);
  using sorter = ex::radix_sorters::group_sorter<float, ex::sorting_order::descending>;
  const std::size_t bytes = sorter::memory_required(memory_scope::device, values.size());
  const device_array<std::byte> room(queue, bytes);
  queue.parallel_for(
      sycl::nd_range<1>(120, 40), [all = data.data(), scratch = sycl::span(room.data(), bytes)](sycl::nd_item<1> item) {
        int& mine = all[item.get_global_id(0)];
        mine = static_cast<int>(ex::sort_over_group(item.get_sub_group(), static_cast<float>(mine), sorter(scratch)));
      });
  const std::vector found = data.read();
  for (std::size_t first = 0; first < values.size(); first += 40)
    EXPECT_EQ(std::vector(&found[first], found.data() + first + 40),
              sorted_in_parts({&values[first], values.data() + first + 40}, 32, std::greater<>{}));
}

TEST_F(GroupSort, SpansOfKeysAndValuesWithAMaskAndPlacements) {
  static constexpr std::size_t items = 70;
  const std::vector values = numbers(2 * 3 * items);
  const device_array<int> data(queue, values);
  const device_array<int> singles(queue, 2 * items);
  using sorter = ex::radix_sorters::group_key_value_sorter<std::int16_t, int, ex::sorting_order::ascending, 3>;
  queue.submit([&](sycl::handler& commands) {
    const sycl::local_accessor<std::byte> room(sorter::memory_required(memory_scope::work_group, items), commands);
    commands.parallel_for(sycl::nd_range<1>(2 * items, items), [room, all = data.data(),
                                                                singles = singles.data()](sycl::nd_item<1> item) {
      const sycl::group group = item.get_group();
      const sycl::span scratch(&room[0], room.size());
      int* const first = all + (item.get_group(0) * 3 * items);
      std::int16_t keys[3];
      int mine[3];
      ex::group_load(group, first, sycl::span(keys));
      ex::group_load(group, first, sycl::span(mine));
      const auto [key, value] = ex::sort_key_value_over_group(ex::group_with_scratchpad(group, scratch),
                                                              -static_cast<int>(item.get_local_id(0)), mine[0]);
      singles[item.get_global_id(0)] = value;
      ex::sort_key_value_over_group(
          group, sycl::span(keys), sycl::span(mine), sorter(scratch, 0xFFF0),
          ex::properties{ex::output_data_placement<ex::group_algorithm_data_placement::striped>});
      ex::group_store(group, sycl::span(mine), first, ex::properties{ex::data_placement_striped});
    });
  });
  EXPECT_EQ(data.read(), sorted_in_parts(values, 3 * items, by_sixteens{}));
  const std::vector reversed = singles.read();
  for (std::size_t i = 0; i < items; ++i) ASSERT_EQ(reversed[items - 1 - i], values[3 * i]);
}

} // namespace
} // namespace falx::test
