// Who is in a fragment or a chunk, and under which ids.
#include <kernel/groups/per_item.hpp>
#include <kernel/groups/scene.hpp>

#include <gmock/gmock.h>

#include <algorithm>
#include <array>
#include <bit>
#include <span>

namespace falx::test::groups {
namespace {

using ::testing::ElementsAre;
using item = sycl::nd_item<1>;

static_assert(sycl::is_group_v<ex::fragment<ex::chunk<4, sycl::sub_group>>>);
static_assert(ex::is_user_constructed_group_v<ex::tangle<sycl::sub_group>>);
static_assert(!ex::is_user_constructed_group_v<sycl::sub_group> && ex::is_fixed_topology_group_v<sycl::group<2>>);
static_assert(!ex::is_fixed_topology_group_v<ex::chunk<4, sycl::sub_group>>);

/// The lanes, local id and range, and group id and range.
using description = std::array<std::uint32_t, 5>;

description describe(auto group, std::uint32_t lane) {
  return {sycl::reduce_over_group(group, 1U << lane, sycl::bit_or<>{}), group.get_local_linear_id(),
          group.get_local_linear_range(), group.get_group_linear_id(), group.get_group_linear_range()};
}

/// The labels of one sub-group, and one of its lanes.
struct lane_view {
  std::span<const std::uint32_t> labels;
  std::uint32_t lane;

  std::uint32_t label() const { return labels[lane]; }

  /// The group of the lanes for which `key(lane, label)` is the same as for this one.
  description group(auto key, std::uint32_t id, std::uint32_t range) const {
    description result{0, 0, 0, id, range};
    for (std::uint32_t other = 0; other < labels.size(); ++other) {
      if (key(other, labels[other]) != key(lane, label())) continue;
      result[0] |= 1U << other;
      result[1] += other < lane ? 1 : 0;
      result[2] += 1;
    }
    return result;
  }
};

/// Compares the group of `make(sub_group, label)` with `expect(lane_view)`.
void check_members(std::size_t unit, auto make, description (*expect)(const lane_view&)) {
  std::mt19937 random(unit);
  for (const scene& shape : random_scenes(random, unit)) {
    const device_array<std::uint32_t> labels(make_queue(), shape.labels);
    const auto got = per_item(shape.width, [make, label = labels.data()](item it) {
      const sycl::sub_group lanes = it.get_sub_group();
      return describe(make(lanes, label[it.get_local_id(0)]), lanes.get_local_linear_id());
    });
    for (std::uint32_t i = 0; i < shape.width; ++i) {
      const std::size_t first = i - (i % 32);
      const lane_view view{{&shape.labels[first], std::min<std::size_t>(32, shape.width - first)}, i % 32};
      ASSERT_EQ(got[i], expect(view)) << "item " << i << " of " << shape.width;
    }
  }
}

TEST(Partitions, FragmentOfFragment) {
  check_members(
      1,
      [](sycl::sub_group g, std::uint32_t label) {
        return ex::binary_partition(ex::binary_partition(g, label % 2 != 0), label % 4 >= 2);
      },
      [](const lane_view& v) { return v.group([](auto, auto label) { return label % 4; }, v.label() % 4 / 2, 2); });
}

TEST(Partitions, FragmentOfChunk) {
  check_members(
      8,
      [](sycl::sub_group g, std::uint32_t label) {
        return ex::binary_partition(ex::chunked_partition<8>(g), label % 2 != 0);
      },
      [](const lane_view& v) {
        return v.group([](auto lane, auto label) { return std::pair(lane / 8, label % 2); }, v.label() % 2, 2);
      });
}

TEST(Partitions, ChunkOfChunk) {
  check_members(
      16, [](sycl::sub_group g, std::uint32_t) { return ex::chunked_partition<2>(ex::chunked_partition<16>(g)); },
      [](const lane_view& v) { return v.group([](auto lane, auto) { return lane / 2; }, v.lane % 16 / 2, 8); });
}

TEST(Partitions, AChunkAsAFragmentKeepsItsIds) {
  check_members(
      4, [](sycl::sub_group g, std::uint32_t) -> ex::fragment<sycl::sub_group> { return ex::chunked_partition<4>(g); },
      [](const lane_view& v) {
        return v.group([](auto lane, auto) { return lane / 4; }, v.lane / 4,
                       static_cast<std::uint32_t>(v.labels.size() / 4));
      });
}

TEST(Partitions, LabeledFragmentsAreNumberedByTheirLeaders) {
  check_members(
      1,
      [](sycl::sub_group g, std::uint32_t label) {
        return labeled_partition(ex::binary_partition(g, label % 2 != 0), std::uint64_t{label} << 32U);
      },
      [](const lane_view& v) {
        std::vector<std::uint32_t> siblings;
        for (const std::uint32_t label : v.labels)
          if (label % 2 == v.label() % 2 && std::ranges::count(siblings, label) == 0) siblings.push_back(label);
        const auto id = static_cast<std::uint32_t>(std::ranges::find(siblings, v.label()) - siblings.begin());
        return v.group([](auto, auto label) { return label; }, id, static_cast<std::uint32_t>(siblings.size()));
      });
}

TEST(Partitions, VotesAndSumsStayInTheirFragment) {
  const auto got = per_item(32, [](item it) {
    const auto lane = static_cast<int>(it.get_local_id(0));
    const auto side = ex::binary_partition(it.get_sub_group(), lane % 2 == 0);
    return std::array<int, 2>{sycl::all_of_group(side, lane % 2 == 0),
                              sycl::reduce_over_group(side, lane, sycl::plus<>{})};
  });
  for (std::size_t i = 0; i < 32; ++i) EXPECT_THAT(got[i], i % 2 == 0 ? ElementsAre(1, 240) : ElementsAre(0, 256));
}

TEST(Partitions, SiblingsRunDifferentCode) {
  const auto got = per_item(40, [](item it) {
    const sycl::sub_group lanes = it.get_sub_group();
    const auto side = ex::binary_partition(lanes, lanes.get_local_linear_id() % 4 == 0);
    double x = 1;
    if (side.get_group_linear_id() == 1) {
      for (int round = 0; round < 3; ++round) x = sycl::reduce_over_group(side, x, sycl::plus<>{});
    } else {
      sycl::group_barrier(side);
      x = sycl::exclusive_scan_over_group(side, 1, sycl::plus<>{});
    }
    return sycl::permute_group_by_xor(lanes, x, 1);
  });
  for (std::size_t i = 0; i < 40; ++i) {
    const std::size_t lane = i % 32;
    const std::size_t expected = lane % 4 == 0 ? (i < 32 ? 512 : 8) : lane - (lane / 4) - 1;
    EXPECT_EQ(got[i ^ 1U], static_cast<double>(expected)) << i;
  }
}

TEST(Partitions, TheMembersOfAnOpportunisticGroupAgree) {
  const auto got = per_item(72, [](item it) {
    const std::uint32_t lane = it.get_sub_group().get_local_linear_id();
    return lane % 3 == 0 ? description{} : describe(ex::this_work_item::get_opportunistic_group(), lane);
  });
  for (std::uint32_t i = 0; i < got.size(); ++i) {
    const std::uint32_t lane = i % 32;
    if (lane % 3 == 0) continue;
    const std::uint32_t mask = got[i][0];
    ASSERT_EQ((mask >> lane) & 1U, 1U);
    EXPECT_THAT(got[i], ElementsAre(mask, std::popcount(mask & ((1U << lane) - 1)), std::popcount(mask), 0, 1));
    for (std::uint32_t rest = mask; rest != 0; rest &= rest - 1)
      EXPECT_EQ(got.at(i - lane + std::countr_zero(rest))[0], mask);
  }
}

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
static_assert(!std::is_same_v<ex::opportunistic_group, ex::ballot_group<sycl::sub_group>>);
static_assert(sycl::is_group_v<decltype(ex::this_kernel::get_opportunistic_group())>);
static_assert(std::is_convertible_v<ex::opportunistic_group, ex::fragment<sycl::sub_group>>);

TEST(Partitions, TheOldNamesStillWork) {
  const auto got = per_item(8, [](item it) {
    const sycl::sub_group lanes = it.get_sub_group();
    const std::uint32_t lane = lanes.get_local_linear_id();
    const ex::ballot_group<sycl::sub_group> side = ex::get_ballot_group(lanes, lane < 3);
    const description side_description = describe(side, lane);
    if (lane < 4) return side_description;
    const ex::fixed_size_group<2, sycl::sub_group> pair = ex::get_fixed_size_group<2>(lanes);
    return describe(pair, lane);
  });
  EXPECT_THAT(got[1], ElementsAre(0b111, 1, 3, 1, 2));
  EXPECT_THAT(got[5], ElementsAre(0b110000, 1, 2, 2, 4));
}
#pragma GCC diagnostic pop

} // namespace
} // namespace falx::test::groups
