// sub_group_mask, group_with_scratchpad and sycl_khr_group_interface.
#include <kernel/groups/algebras.hpp>
#include <kernel/groups/per_item.hpp>
#include <kernel/groups/scene.hpp>

#include <gmock/gmock.h>

#include <array>
#include <bitset>

namespace falx::test::groups {
namespace {

using sycl::ext::oneapi::sub_group_mask;

std::bitset<32> bits_of(const sub_group_mask& mask) {
  std::uint64_t bits = 0;
  mask.extract_bits(bits);
  return bits;
}

TEST(SubGroupMask, BehavesAsABitset) {
  std::mt19937 random(32);
  for (std::size_t position = 0; position < 32; ++position) {
    const std::bitset<32> a = random() >> position;
    const std::bitset<32> b = random();
    const sub_group_mask x = a.to_ullong();
    const sub_group_mask y = b.to_ullong();
    EXPECT_EQ(x.count(), a.count());
    EXPECT_EQ(x[position], a[position]);
    EXPECT_EQ(bits_of((x & y) ^ (~x | (y << position)) ^ (y >> position)),
              (a & b) ^ (~a | (b << position)) ^ (b >> position));

    sub_group_mask changed = y;
    changed[position].flip();
    changed[0] = changed[position];
    EXPECT_EQ(bits_of(changed), std::bitset(b).flip(position).set(0, !b[position]));

    changed = y;
    changed.insert_bits(std::int8_t{-86}, position);
    EXPECT_EQ(bits_of(changed), (b & ~std::bitset<32>(0xFFULL << position)) | std::bitset<32>(0xAAULL << position));
  }
}

TEST(SubGroupMask, HasNothingBeyondItsSize) {
  sub_group_mask mask = sycl::marray<std::uint16_t, 3>(0x0110, 0x4000, 0xFFFF);
  EXPECT_EQ(mask, sub_group_mask(0x40000110));
  EXPECT_TRUE((mask << 32).none() && (mask >> 64).none() && !mask.test(36));
  sycl::marray<std::uint8_t, 4> bytes;
  mask.extract_bits(bytes, 8);
  EXPECT_TRUE(equal(bytes, {1, 0, 0x40, 0}));
  mask.reset_low();
  mask.reset_high();
  EXPECT_EQ(mask.find_low()[0], 8U);
  EXPECT_EQ(mask.find_high()[0], 8U);
  mask.reset();
  mask.reset_high();
  EXPECT_EQ(mask.find_low()[0], mask.size());
  EXPECT_TRUE(mask.none() && (~mask).all());
}

TEST(SubGroupMask, ABallotHoldsOnlyItemsThatExist) {
  const auto masks = per_item(40, [](sycl::nd_item<1> item) {
    return sycl::ext::oneapi::group_ballot(item.get_sub_group(), item.get_local_id(0) % 4 != 0);
  });
  for (std::size_t i = 0; i < 40; ++i) EXPECT_EQ(bits_of(masks[i]), i < 32 ? 0xEEEEEEEEU : 0xEEU);
}

TEST(GroupWithScratchpad, ReducesInOrder) {
  using map = affine<int>;
  const device_array<map> maps(make_queue(), {{2, 1}, {3, 0}, {1, 5}, {2, 2}});
  const device_array<std::byte> memory(make_queue(), 4 * sizeof(map));
  const auto got =
      per_item(4, [first = maps.data(), bytes = sycl::span(memory.data(), memory.size())](sycl::nd_item<1> item) {
        const ex::group_with_scratchpad helper(item.get_group(), bytes);
        return std::array{ex::reduce_over_group(helper, first[item.get_local_id(0)], compose<int>{}),
                          ex::joint_reduce(helper, first + 1, first + 4, first[0], compose<int>{})};
      });
  EXPECT_THAT(got, ::testing::Each(::testing::Each(map{12, 18})));
}

TEST(KhrGroupInterface, DescribesTheSameGroups) {
  const auto got = per_item(sycl::range<2>(5, 8), [](sycl::nd_item<2> item) {
    const sycl::khr::work_group<2> group = item.get_group();
    const sycl::khr::sub_group lanes = item.get_sub_group();
    const sycl::khr::member_item member = get_member_item(group);
    return std::array<std::size_t, 8>{group.size(),
                                      member.id()[0],
                                      member.linear_id(),
                                      lanes.linear_id(),
                                      lanes.size(),
                                      get_member_item(lanes).linear_id(),
                                      sycl::khr::leader_of(lanes) && sycl::khr::leader_of(member),
                                      sycl::group<2>(group) == item.get_group()};
  });
  for (std::size_t i = 0; i < 40; ++i)
    EXPECT_THAT(got[i], ::testing::ElementsAre(40, i / 8, i, i / 32, i < 32 ? 32 : 8, i % 32, i % 32 == 0, 1));
}

} // namespace
} // namespace falx::test::groups
