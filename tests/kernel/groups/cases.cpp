// Small inputs with known answers.
#include "algebras.hpp"
#include "per_item.hpp"
#include "scene.hpp"

#include <gmock/gmock.h>

#include <array>
#include <cmath>
#include <complex>
#include <limits>
#include <numeric>
#include <vector>

namespace falx::test::groups {
namespace {

using ::testing::Each;
using ::testing::ElementsAre;
using item = sycl::nd_item<1>;

TEST(GroupCases, ScansInPlaceWithTheLargestWorkGroup) {
  const device_array<int> data(make_queue(), {7, 0});
  per_item(1024, [p = data.data()](item it) {
    return sycl::joint_exclusive_scan(it.get_group(), p, p + 2, p, sycl::plus<>{});
  });
  EXPECT_THAT(data.read(), ElementsAre(0, 7));
}

TEST(GroupCases, AProductStartsFromOne) {
  const device_array<int> ones(make_queue(), 32, 1);
  const auto before = per_item(3, [p = ones.data()](item it) {
    sycl::joint_inclusive_scan(it.get_group(), p, p + 32, p, sycl::multiplies<>{});
    return sycl::exclusive_scan_over_group(it.get_group(), static_cast<int>(it.get_local_id(0)) + 2,
                                           sycl::multiplies<>{});
  });
  EXPECT_THAT(ones.read(), Each(1));
  EXPECT_THAT(before, ElementsAre(1, 2, 6));
}

TEST(GroupCases, ASubGroupLoadsAndStoresBlocksInStripes) {
  std::vector<int> numbers(160);
  std::iota(numbers.begin(), numbers.end(), 0);
  const device_array<int> data(make_queue(), numbers);
  const auto seen = per_item(32, [p = data.data()](item it) {
    const sycl::sub_group lanes = it.get_sub_group();
    const sycl::int2 pair = lanes.load<2>(sycl::raw_global_ptr<const int>(p));
    lanes.store(sycl::raw_global_ptr<int>(p + 64), pair + 1000);
    lanes.store(p + 128, lanes.load(p + 1) * 2);
    return (100 * pair[0]) + pair[1];
  });
  const std::vector<int> after = data.read();
  for (int i = 0; i < 32; ++i) {
    EXPECT_EQ(seen[i], (100 * i) + 32 + i);
    EXPECT_THAT((std::array{after[64 + i], after[96 + i], after[128 + i]}),
                ElementsAre(1000 + i, 1032 + i, 2 * (i + 1)));
  }
}

TEST(GroupCases, CountsPartialSubGroups) {
  const auto count = [](item it) { return sycl::reduce_over_group(it.get_sub_group(), 1, sycl::plus<>{}); };
  EXPECT_THAT(per_item(16, count), Each(16));
  std::vector<int> expected(32, 32);
  expected.resize(40, 8);
  EXPECT_EQ(per_item(40, count), expected);
}

TEST(GroupCases, MaximaAndMinimaNeedNoZero) {
  const auto extremes = per_item(3, [](item it) {
    constexpr float infinity = std::numeric_limits<float>::infinity();
    const float values[] = {-3, -1, -2};
    const sycl::sub_group g = it.get_sub_group();
    return std::array{sycl::reduce_over_group(g, values[it.get_local_id(0)], sycl::maximum<>{}),
                      sycl::reduce_over_group(g, -infinity, sycl::maximum<>{}),
                      sycl::reduce_over_group(g, infinity, sycl::minimum<>{})};
  });
  EXPECT_THAT(extremes, Each(ElementsAre(-1, -INFINITY, INFINITY)));
}

TEST(GroupCases, AllItemsAgreeOnTheSignOfAZero) {
  const auto minima = per_item(32, [](item it) {
    return sycl::reduce_over_group(it.get_sub_group(), it.get_local_id(0) % 2 == 0 ? 0.0 : -0.0, sycl::minimum<>{});
  });
  for (const double minimum : minima) EXPECT_EQ(std::signbit(minimum), std::signbit(minima[0]));
}

TEST(GroupCases, MultipliesComplexNumbersAsSuch) {
  const auto products = per_item(4, [](item it) {
    const ex::complex<float> x(1, 1);
    return std::array<std::complex<float>, 3>{
        sycl::reduce_over_group(it.get_group(), x, sycl::multiplies<>{}),
        sycl::reduce_over_group(it.get_group(), std::complex<float>(x), std::multiplies<std::complex<float>>{}),
        sycl::exclusive_scan_over_group(it.get_group(), x, sycl::multiplies<>{})};
  });
  const std::complex<float> before[] = {{1, 0}, {1, 1}, {0, 2}, {-2, 2}};
  for (std::size_t i = 0; i < 4; ++i) EXPECT_THAT(products[i], ElementsAre(-4.0F, -4.0F, before[i]));
}

TEST(GroupCases, KeepsTheOrderOfOperands) {
  using map = affine<int>;
  const auto scanned = per_item(4, [](item it) {
    const map maps[] = {{2, 1}, {3, 0}, {1, 5}, {2, 2}};
    return sycl::inclusive_scan_over_group(it.get_group(), maps[it.get_local_id(0)], compose<int>{});
  });
  EXPECT_THAT(scanned, ElementsAre(map{2, 1}, map{6, 3}, map{6, 8}, map{12, 18}));
}

TEST(GroupCases, ComputesInTheTypeOfTheInitialValue) {
  const device_array<int> data(make_queue(), 4, 1 << 30);
  const auto sums = per_item(4, [p = data.data()](item it) {
    const sycl::raw_global_ptr<int> first(p);
    return std::array{sycl::reduce_over_group(it.get_group(), *p, 0LL, sycl::plus<>{}),
                      sycl::joint_reduce(it.get_sub_group(), first, first + 4, 0LL, sycl::plus<>{})};
  });
  EXPECT_THAT(sums, Each(Each(1LL << 32)));
}

TEST(GroupCases, TakesTypesWithNoDefaultConstructorAndOperatorsWithState) {
  struct residue {
    explicit residue(int x) : value(x) {}
    int value;
  };
  const auto products = per_item(40, [modulus = 41](item it) {
    const auto times = [modulus](residue a, residue b) { return residue(a.value * b.value % modulus); };
    const residue own(static_cast<int>(it.get_local_id(0)) + 1);
    return sycl::reduce_over_group(it.get_group(), own, times).value;
  });
  EXPECT_THAT(products, Each(40)); // Wilson's theorem
}

TEST(GroupCases, OrdersTheItemsOfThreeDimensionsByLinearId) {
  const auto got = per_item(sycl::range<3>(3, 5, 7), [](sycl::nd_item<3> it) {
    const std::size_t id = it.get_local_linear_id();
    return std::array{sycl::exclusive_scan_over_group(it.get_group(), std::size_t{1}, sycl::plus<>{}),
                      sycl::group_broadcast(it.get_group(), id, sycl::id<3>(2, 1, 4)),
                      sycl::group_broadcast(it.get_sub_group(), id)};
  });
  for (std::size_t i = 0; i < got.size(); ++i) EXPECT_THAT(got[i], ElementsAre(i, 81, i / 32 * 32));
}

TEST(GroupCases, ABarrierOfAnyScopeOrdersMemory) {
  const device_array<std::size_t> shared(make_queue(), 100, 0);
  const auto seen = per_item(100, [p = shared.data()](item it) {
    const std::size_t id = it.get_local_id(0);
    p[id] = id;
    sycl::group_barrier(it.get_sub_group(), sycl::memory_scope::work_group);
    const std::size_t neighbour = p[id ^ 1U];
    sycl::group_barrier(it.get_group(), sycl::memory_scope::device);
    return std::array{neighbour, p[99 - id]};
  });
  for (std::size_t i = 0; i < seen.size(); ++i) EXPECT_THAT(seen[i], ElementsAre(i ^ 1U, 99 - i));
}

} // namespace
} // namespace falx::test::groups
