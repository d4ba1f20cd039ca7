#include "fixture.hpp"

#include <bit>
#include <cmath>
#include <cstdint>

namespace falx::test {
namespace {

ints sorted(ints values) {
  std::sort(values.begin(), values.end());
  return values;
}

/// `got` holds the elements of `input`, and its places [begin, end) hold what a sort by coarse_less would put there.
void expect_in_place(const ints& got, const ints& input, std::ptrdiff_t begin, std::ptrdiff_t end) {
  const ints want = sorted(input);
  expect_same(sorted(got), want);
  expect_same(std::equal(got.begin() + begin, got.begin() + end, want.begin() + begin, coarse_equal{}), true);
  if (begin == end) return;
  expect_same(std::count_if(got.begin(), got.begin() + begin, [&](int x) { return coarse_less{}(got[begin], x); }), 0);
  expect_same(std::count_if(got.begin() + end, got.end(), [&](int x) { return coarse_less{}(x, got[end - 1]); }), 0);
}

TYPED_TEST(algorithms, Sort) {
  this->for_each_size([&](const auto& exec, ints v) {
    auto data = this->make(v);
    std::sort(exec, data.begin(), data.end());
    expect_same(as_ints(data), sorted(v));

    data = this->make(v);
    dpl::ranges::sort(exec, data, coarse_less{});
    expect_in_place(as_ints(data), v, 0, std::ssize(v));

    data = this->make(v);
    dpl::ranges::stable_sort(exec, data, coarse_less{});
    std::stable_sort(v.begin(), v.end(), coarse_less{});
    expect_same(as_ints(data), v);
  });
}

TYPED_TEST(algorithms, PartialSorts) {
  this->for_each_size([&](const auto& exec, const ints& v) {
    const auto k = this->place_in(v);
    const coarse_less less;
    auto data = this->make(v);
    auto out = this->make(ints(this->up_to(v.size() + 2)));
    const ints least = as_ints(out.begin(), dpl::ranges::partial_sort_copy(exec, data, out, less).out);
    expect_same(std::ssize(least), std::min(std::ssize(v), std::ssize(out)));
    expect_same(std::equal(least.begin(), least.end(), sorted(v).begin(), coarse_equal{}), true);

    dpl::ranges::partial_sort(exec, data, data.begin() + k, less);
    expect_in_place(as_ints(data), v, 0, k);
    data = this->make(v);
    dpl::ranges::nth_element(exec, data, data.begin() + k, less);
    expect_in_place(as_ints(data), v, k, std::min(k + 1, std::ssize(v)));
  });
}

TYPED_TEST(algorithms, SortByKey) {
  this->for_each_size([&](const auto& exec, const ints& k) {
    ints places(k.size());
    std::iota(places.begin(), places.end(), 0);
    const auto keys_at = [&](const ints& indices) {
      return output_of(
          [&](auto out) { std::transform(indices.begin(), indices.end(), out, [&](int i) { return k[i]; }); });
    };
    auto keys = this->make(k);
    auto values = this->make(places);
    dpl::sort_by_key(exec, keys.begin(), keys.end(), values.begin(), coarse_less{});
    expect_in_place(as_ints(keys), k, 0, std::ssize(k));
    expect_same(keys_at(as_ints(values)), as_ints(keys));
    expect_same(sorted(as_ints(values)), places);
    if (std::is_same_v<TypeParam, device_case>) {
      ints stable = k;
      std::stable_sort(stable.begin(), stable.end(), coarse_less{});
      expect_same(as_ints(keys), stable);
    }

    keys = this->make(k);
    values = this->make(places);
    dpl::stable_sort_by_key(exec, keys.begin(), keys.end(), values.begin(), std::greater<>{});
    std::stable_sort(places.begin(), places.end(), [&](int i, int j) { return k[i] > k[j]; });
    expect_same(as_ints(values), places);
    expect_same(as_ints(keys), keys_at(places));
  });
}

TEST(Sort, WideKeysDescending) {
  constexpr std::int64_t big = std::int64_t{1} << 40;
  std::vector<std::int64_t> keys{-1, big, 0, -big, 5};
  dpl::sort(on_device(), keys.begin(), keys.end(), std::greater<>{});
  EXPECT_EQ(keys, (std::vector<std::int64_t>{big, 5, 0, -1, -big}));
}

TEST(Sort, InputsThatTroubleAQuicksort) {
  constexpr int n = 70001;
  for (int (*const value_at)(int) : {+[](int i) { return i; }, +[](int i) { return n - i; }, +[](int) { return 5; },
                                     +[](int i) { return std::min(i, n - i); }, +[](int i) { return i % 2 * 99; }}) {
    ints v(n);
    for (int i = 0; i < n; ++i) v[i] = value_at(i);
    ints data = v;
    dpl::sort(on_device(), data.begin(), data.end(), coarse_less{});
    expect_in_place(data, v, 0, n);
    data = v;
    dpl::sort(on_device(), data.begin(), data.end());
    expect_same(data, sorted(v));
  }
}

TEST(Sort, KeysOfEveryWidthInBothOrders) {
  const auto check = []<class Key>(Key, auto less) {
    std::mt19937_64 random(5);
    std::vector<Key> keys(50'021);
    // Mostly the two extremes, so that they become pivots.
    for (Key& key : keys)
      key = std::array{static_cast<Key>(random()), std::numeric_limits<Key>::min(),
                       std::numeric_limits<Key>::max()}[std::min<std::size_t>(random() % 5, 2)];
    std::vector<Key> expected = keys;
    std::sort(expected.begin(), expected.end(), less);
    dpl::sort(dpl::execution::par, keys.begin(), keys.end(), less);
    EXPECT_TRUE(keys == expected) << sizeof(Key);
  };
  check(std::int16_t{}, std::less<>{});
  check(std::uint16_t{}, std::greater<>{});
  check(std::int32_t{}, std::greater<>{});
  check(std::uint64_t{}, std::less<>{});
}

TEST(Sort, FloatsKeepTheirBits) {
  const auto bits_of = [](const std::vector<float>& values) {
    return output_of([&](auto out) { std::transform(values.begin(), values.end(), out, std::bit_cast<int, float>); });
  };
  std::minstd_rand random(3);
  const float kinds[] = {0.0F, -0.0F, 1.5F, -2.5F, -1e-42F, INFINITY, -INFINITY, NAN};
  for (const unsigned choices : {7, 8}) { // NaNs have no order, but even then no element may be lost
    std::vector<float> input(40000);
    for (float& x : input) x = kinds[random() % choices];
    std::vector<float> unstable = input;
    std::vector<float> stable = input;
    dpl::sort(on_device(), unstable.begin(), unstable.end());
    dpl::stable_sort(on_device(), stable.begin(), stable.end());
    expect_same(sorted(bits_of(unstable)), sorted(bits_of(input)));
    expect_same(sorted(bits_of(stable)), sorted(bits_of(input)));
    if (choices == 8) continue;
    std::stable_sort(input.begin(), input.end());
    expect_same(unstable == input, true);
    expect_same(bits_of(stable), bits_of(input));
  }
}

} // namespace
} // namespace falx::test
