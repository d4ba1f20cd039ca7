#include "fixture.hpp"

#include <cstdint>

namespace falx::test {
namespace {

/// Composes the maps x -> a x + b that the two bytes of an int hold. It does not commute.
struct compose {
  int operator()(int f, int g) const {
    const int scale = (g >> 8 & 255);
    return ((f >> 8 & 255) * scale & 255) << 8 | (((f & 255) * scale + (g & 255)) & 255);
  }
};

/// Makes `a` odd, so that no product of them vanishes.
struct invertible {
  int operator()(int f) const { return f | 256; }
};

TYPED_TEST(algorithms, ScansKeepTheOrderAndWorkInPlace) {
  using T = typename TypeParam::element;
  this->for_each_size([&](const auto& exec, const ints& raw) {
    auto in = this->make(raw);
    ints v(raw.size());
    std::transform(raw.begin(), raw.end(), v.begin(), invertible{});
    const compose op;
    const ints inclusive = output_of([&](auto out) { std::inclusive_scan(v.begin(), v.end(), out, op); });
    const ints started = output_of([&](auto out) { std::inclusive_scan(v.begin(), v.end(), out, op, 777); });
    const ints exclusive = output_of([&](auto out) { std::exclusive_scan(v.begin(), v.end(), out, 777, op); });

    auto data = this->make(v);
    expect_same(as_ints(data.begin(), dpl::ranges::inclusive_scan(exec, data, data, op).out), inclusive);
    data = this->make(v);
    expect_same(as_ints(data.begin(), dpl::ranges::inclusive_scan(exec, data, data, op, T(777)).out), started);
    data = this->make(v);
    expect_same(as_ints(data.begin(), dpl::ranges::exclusive_scan(exec, data, data, T(777), op).out), exclusive);

    dpl::ranges::transform_inclusive_scan(exec, in, data, op, invertible{});
    expect_same(as_ints(data), inclusive);
    dpl::ranges::transform_inclusive_scan(exec, in, data, op, invertible{}, 777);
    expect_same(as_ints(data), started);
    dpl::ranges::transform_exclusive_scan(exec, in, data, 777, op, invertible{});
    expect_same(as_ints(data), exclusive);
  });
}

TYPED_TEST(algorithms, AdjacentDifferenceUndoesASum) {
  this->for_each_size([&](const auto& exec, const ints& v) {
    auto data = this->make(v);
    std::inclusive_scan(exec, data.begin(), data.end(), data.begin());
    expect_same(as_ints(data), output_of([&](auto out) { std::partial_sum(v.begin(), v.end(), out); }));
    auto out = data;
    expect_same(as_ints(out.begin(), std::adjacent_difference(exec, data.begin(), data.end(), out.begin())), v);
    dpl::adjacent_difference(exec, data.begin(), data.end(), data.begin());
    expect_same(as_ints(data), v);
  });
}

TYPED_TEST(algorithms, Segments) {
  this->for_each_size([&](const auto& exec, ints k) {
    if (this->up_to(2) != 0) std::sort(k.begin(), k.end()); // long segments
    ints v = this->random(k.size());
    std::transform(v.begin(), v.end(), v.begin(), invertible{});
    const coarse_equal same;
    const compose op;
    ints inclusive;
    ints exclusive;
    ints heads;
    ints sums;
    for (std::size_t i = 0; i < k.size(); ++i) {
      const bool starts = i == 0 || !same(k[i - 1], k[i]);
      inclusive.push_back(starts ? v[i] : op(inclusive.back(), v[i]));
      exclusive.push_back(starts ? 777 : op(exclusive.back(), v[i - 1]));
      if (starts) heads.push_back(k[i]);
      sums.resize(heads.size());
      sums.back() = inclusive.back();
    }

    auto keys = this->make(k);
    auto data = this->make(v);
    auto keys_out = this->make(ints(heads.size()));
    auto out = keys_out;
    const auto ends =
        dpl::reduce_by_segment(exec, keys.begin(), keys.end(), data.begin(), keys_out.begin(), out.begin(), same, op);
    expect_same(as_ints(keys_out.begin(), ends.first), heads);
    expect_same(as_ints(out.begin(), ends.second), sums);
    dpl::inclusive_scan_by_segment(exec, keys.begin(), keys.end(), data.begin(), data.begin(), same, op);
    expect_same(as_ints(data), inclusive);
    data = this->make(v);
    dpl::exclusive_scan_by_segment(exec, keys.begin(), keys.end(), data.begin(), data.begin(), 777, same, op);
    expect_same(as_ints(data), exclusive);
  });
}

TEST(Scan, OperandOrder) {
  using map = std::pair<int, int>;
  std::vector<map> maps{{2, 1}, {3, 0}, {1, 5}, {2, 2}};
  dpl::inclusive_scan(on_device(), maps.begin(), maps.end(), maps.begin(),
                      [](map f, map g) { return map(f.first * g.first, f.second * g.first + g.second); });
  EXPECT_EQ(maps, (std::vector<map>{{2, 1}, {6, 3}, {6, 8}, {12, 18}}));
}

TEST(Scan, AccumulatorHasTheTypeOfInit) {
  std::vector<std::int64_t> values{std::int64_t{1} << 32, 1};
  dpl::exclusive_scan(on_device(), values.begin(), values.end(), values.begin(), 0LL);
  EXPECT_EQ(values, (std::vector<std::int64_t>{0, std::int64_t{1} << 32}));
}

TEST(Scan, InPlaceInDeviceMemory) {
  const device_array<int> ones(on_device().queue(), 100003, 1);
  dpl::exclusive_scan(on_device(), ones.begin(), ones.end(), ones.begin(), 0);
  ints want(ones.size());
  std::iota(want.begin(), want.end(), 0);
  expect_same(ones.read(), want);
}

} // namespace
} // namespace falx::test
