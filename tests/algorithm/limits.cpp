// Counts beyond 32 bits, and memory that runs out.
#include "fixture.hpp"

#include <climits>
#include <cstdint>

namespace falx::test {
namespace {

constexpr dpl::counting_iterator<std::int64_t> from_zero(0);

template <class T> struct one {
  T operator()(std::int64_t) const { return 1; }
};

TEST(Limits, ReduceBySegmentOf2To31Items) {
  const auto keys = dpl::make_transform_iterator(from_zero, [](std::int64_t i) { return static_cast<int>(i >> 28); });
  const auto ones = dpl::make_transform_iterator(from_zero, one<int>{});
  const device_array<int> heads(on_device().queue(), 8);
  const device_array<int> counts(on_device().queue(), 8);
  const auto ends = dpl::reduce_by_segment(on_device(), keys, keys + (1LL << 31), ones, heads.begin(), counts.begin());
  expect_same(ends.second - counts.begin(), 8);
  expect_same(heads.read(), {0, 1, 2, 3, 4, 5, 6, 7});
  expect_same(counts.read(), ints(8, 268435456));
}

TEST(Limits, MaxElementOfIntMaxOnes) {
  const auto ones = dpl::make_transform_iterator(from_zero, one<int>{});
  expect_same(dpl::max_element(on_device(), ones, ones + INT_MAX) - ones, 0);
}

TEST(Limits, CountAndFindBeyond2To32) {
  constexpr std::int64_t n = (1LL << 32) + 5;
  expect_same(dpl::count_if(on_device(), from_zero, from_zero + n, [](std::int64_t i) { return i != 3; }), n - 1);
  expect_same(dpl::find(on_device(), from_zero, from_zero + n, n - 2) - from_zero, n - 2);
}

TEST(Limits, RunningOutOfMemoryLeavesTheInputWhole) {
  const ints values{3, 1, 2, 0};
  const device_array<int> data(on_device().queue(), values);
  const auto cyclic = dpl::make_permutation_iterator(data.begin(), [](std::ptrdiff_t i) { return i % 4; });
  EXPECT_TRUE(throws(sycl::errc::memory_allocation, {"temporary memory"},
                     [&] { dpl::sort(on_device(), cyclic, cyclic + (1LL << 42)); }));
  expect_same(data.read(), values);

  ints host = values;
  const auto host_cyclic = dpl::make_permutation_iterator(host.begin(), [](std::ptrdiff_t i) { return i % 4; });
  EXPECT_THROW(dpl::rotate(dpl::execution::par, host_cyclic, host_cyclic + 1, host_cyclic + (1LL << 42)),
               std::bad_alloc);
  expect_same(host, values);
}

} // namespace
} // namespace falx::test
