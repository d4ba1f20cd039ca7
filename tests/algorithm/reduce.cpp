#include "fixture.hpp"

#include <climits>
#include <cmath>
#include <cstdint>

namespace falx::test {
namespace {

/// Gives away any operand that was not in the input, such as a zero taken for an identity.
struct strict_maximum {
  int operator()(int a, int b) const { return a >= 0 || b >= 0 ? INT_MAX : std::max(a, b); }
};

struct negative {
  int operator()(int x) const { return -1 - x; }
};

TYPED_TEST(algorithms, Reduce) {
  this->for_each_size([&](const auto& exec, const ints& a) {
    const ints b = this->random(a.size());
    auto x = this->make(a);
    auto y = this->make(b);
    const int sum = std::accumulate(a.begin(), a.end(), 0);
    expect_same(std::reduce(exec, x.begin(), x.end()), sum);
    expect_same(dpl::ranges::reduce(exec, x, {42}), sum + 42);
    expect_same(dpl::ranges::transform_reduce(exec, x, -20000, strict_maximum{}, negative{}),
                std::transform_reduce(a.begin(), a.end(), -20000, strict_maximum{}, negative{}));
    const long long dot = std::inner_product(a.begin(), a.end(), b.begin(), 1LL << 40);
    expect_same(dpl::transform_reduce(exec, x.begin(), x.end(), y.begin(), 1LL << 40), dot);
    expect_same(dpl::ranges::transform_reduce(exec, x, y, 1LL << 40), dot);
  });
}

TYPED_TEST(algorithms, CountAndExtrema) {
  this->for_each_size([&](const auto& exec, const ints& v) {
    auto data = this->make(v);
    const int wanted = this->one_of(v);
    const coarse_less less;
    expect_same(dpl::count(exec, data.begin(), data.end(), wanted), std::count(v.begin(), v.end(), wanted));
    expect_same(dpl::ranges::count(exec, data, wanted), std::count(v.begin(), v.end(), wanted));

    const auto [least, last_greatest] = std::minmax_element(v.begin(), v.end(), less);
    const auto greatest = std::max_element(v.begin(), v.end(), less);
    const auto both = dpl::ranges::minmax_element(exec, data, less);
    expect_same(dpl::ranges::min_element(exec, data, less) - data.begin(), least - v.begin());
    expect_same(dpl::ranges::max_element(exec, data, less) - data.begin(), greatest - v.begin());
    expect_same(both.min - data.begin(), least - v.begin());
    expect_same(both.max - data.begin(), last_greatest - v.begin());
    if (v.empty()) {
      EXPECT_TRUE(throws(sycl::errc::invalid, {"dpl::min", "empty"}, [&] { dpl::ranges::min(exec, data, less); }));
    } else {
      expect_same(dpl::ranges::min(exec, data, less), *least);
      expect_same(dpl::ranges::max(exec, data, less), *greatest);
      expect_same(dpl::ranges::minmax(exec, data, less).max, *last_greatest);
    }
  });
}

TYPED_TEST(algorithms, Histogram) {
  this->for_each_size([&](const auto& exec, const ints& v) {
    for (const int bins : {1, 7, 9000}) {
      const int low = this->one_of(v) / 2 - 3;
      const int high = low + 1 + static_cast<int>(this->up_to(12000));
      ints want(bins);
      for (const int x : v)
        if (x >= low && x < high) ++want[(x - low) * bins / (high - low)];
      ints got(bins, -1);
      expect_same(as_ints(got.begin(), dpl::histogram(exec, v.begin(), v.end(), bins, low, high, got.begin())), want);

      ints edges;
      for (int j = 0; j <= bins; ++j) edges.push_back(low + (j * (high - low) + bins - 1) / bins);
      got.assign(bins, -1);
      dpl::histogram(exec, v.begin(), v.end(), edges.begin(), edges.end(), got.begin());
      expect_same(got, want);
    }
  });
}

TEST(Histogram, EdgesAreNotRounded) {
  const std::vector<double> reals{0.3, 0.1, -1e-300, 1.0, std::nextafter(1.0, 0.0),
                                  NAN, -1.0}; // 0.3 < 3/10, 0.1 > 1/10
  ints got(20);
  dpl::histogram(on_device(), reals.begin(), reals.end(), 20, -1.0, 1.0, got.begin());
  expect_same(got, {1, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 1, 1, 0, 0, 0, 0, 0, 0, 1});

  const std::vector<std::int64_t> wide{INT64_MIN, -1, 0, INT64_MAX - 1, INT64_MAX}; // the middle edge is -1/2
  got.resize(2);
  dpl::histogram(on_device(), wide.begin(), wide.end(), 2, INT64_MIN, INT64_MAX, got.begin());
  expect_same(got, {2, 2});

  EXPECT_TRUE(throws(sycl::errc::invalid, {"dpl::histogram", "[1, 0)"},
                     [&] { dpl::histogram(on_device(), reals.begin(), reals.end(), 2, 1.0, 0.0, got.begin()); }));
}

} // namespace
} // namespace falx::test
