#include "fixture.hpp"

#include <oneapi/dpl/array>
#include <oneapi/dpl/cmath>
#include <oneapi/dpl/complex>
#include <oneapi/dpl/cstddef>
#include <oneapi/dpl/cstring>
#include <oneapi/dpl/functional>
#include <oneapi/dpl/iterator>
#include <oneapi/dpl/limits>
#include <oneapi/dpl/optional>
#include <oneapi/dpl/ranges>
#include <oneapi/dpl/ratio>
#include <oneapi/dpl/tuple>
#include <oneapi/dpl/type_traits>
#include <oneapi/dpl/utility>

#include <deque>
#include <tuple>

namespace library {

struct by_hook {
  friend std::true_type is_onedpl_indirectly_device_accessible(by_hook) { return {}; }
};
struct derived : by_hook {};
struct denied {
  using is_passed_directly = std::true_type;
};
std::false_type is_onedpl_indirectly_device_accessible(denied);
struct by_member {
  using is_passed_directly = std::true_type;
};
struct by_trait {};

} // namespace library

template <> struct dpl::is_passed_directly<library::by_trait> : std::true_type {};

namespace falx::test {
namespace {

template <class... T> constexpr bool all_accessible = (dpl::is_indirectly_device_accessible_v<T> && ...);
template <class... T> constexpr bool none_accessible = (!dpl::is_indirectly_device_accessible_v<T> && ...);

using listed = std::deque<int>::iterator;
using zipped = dpl::zip_iterator<int*, dpl::counting_iterator<int>>;

static_assert(all_accessible<int*, library::by_hook, library::derived, library::by_member, library::by_trait, zipped,
                             dpl::discard_iterator, dpl::direct_iterator<listed>, std::reverse_iterator<zipped>,
                             dpl::transform_iterator<int*, tripled>, dpl::permutation_iterator<int*, tripled>>);
static_assert(none_accessible<library::denied, listed, ints::iterator, dpl::zip_iterator<int*, listed>,
                              dpl::transform_iterator<listed, tripled>, dpl::permutation_iterator<int*, listed>>);

template <class... T> constexpr bool all_random_access = (std::random_access_iterator<T> && ...);
static_assert(all_random_access<zipped, dpl::direct_iterator<listed>, dpl::counting_iterator<unsigned>,
                                dpl::transform_iterator<int*, tripled>, dpl::permutation_iterator<int*, int*>,
                                dpl::zip_iterator<std::unique_ptr<int>*, dpl::zip_iterator<int*, float*>>>);
static_assert(std::sortable<dpl::zip_iterator<int*, float*>>);
static_assert(dpl::is_execution_policy_v<dpl::execution::device_policy<struct name>> &&
              !dpl::is_execution_policy_v<const dpl::execution::parallel_policy&>);

static_assert(dpl::is_same_v<dpl::tuple<dpl::complex<float>>, std::tuple<std::complex<float>>>);

TEST(Iterators, Arithmetic) {
  std::pair<int, int> pairs[] = {{1, 2}, {3, 4}, {5, 6}};
  auto it = dpl::make_direct_iterator(+pairs);
  EXPECT_TRUE((2 + it)->second == 6 && it[1].first == 3 && it < it + 1 && (it + 2) - it == 2);
  EXPECT_TRUE((it++).base() == pairs && (--it).base() == pairs);

  const int factor = 10;
  const auto scale = [copy = factor](int x) { return x * copy; };
  auto scaled = dpl::make_transform_iterator(dpl::counting_iterator<int>(-2), scale);
  scaled = scaled + 5;
  expect_same(*scaled, 30);
  expect_same(dpl::counting_iterator<unsigned>(4'000'000'000) - dpl::counting_iterator<unsigned>(0), 4'000'000'000);
}

TEST(Iterators, ZipIsSortedAndFiltered) {
  const device_array<int> keys(on_device().queue(), {3, 1, 2, 1});
  ints tags{10, 21, 30, 20};
  const auto both = dpl::make_zip_iterator(keys.begin(), tags.begin());
  dpl::sort(on_device(), both, both + 4);
  expect_same(keys.read(), {1, 1, 2, 3});
  expect_same(tags, {20, 21, 30, 10});

  ints places(3, -1);
  const auto numbered = dpl::make_zip_iterator(keys.begin(), dpl::counting_iterator<int>(0));
  const auto out = dpl::make_zip_iterator(dpl::discard_iterator(), places.begin());
  const auto end =
      dpl::copy_if(on_device(), numbered, numbered + 4, out, [](auto pair) { return std::get<0>(pair) > 1; });
  expect_same(end - out, 2);
  expect_same(places, {2, 3, -1});
}

TEST(Iterators, PermutationGathersAndScatters) {
  const device_array<int> data(on_device().queue(), {10, 11, 12, 13, 14, 15, 16});
  const ints map{6, 0, 4};
  ints out(2);
  const auto mapped = dpl::make_permutation_iterator(data.begin(), map.begin());
  dpl::copy(on_device(), mapped + 1, mapped + 3, out.rbegin());
  expect_same(out, {14, 10});

  const auto every_third = dpl::make_permutation_iterator(data.begin(), tripled{});
  dpl::fill(on_device(), every_third + 1, every_third + 3, 0);
  expect_same(data.read(), {10, 11, 12, 0, 14, 15, 0});
}

TEST(Iterators, LengthsAreChecked) {
  const device_array<int> few(on_device().queue(), 10, 1);
  const ints many(11);
  EXPECT_TRUE(throws(sycl::errc::invalid, {"dpl::copy", "11 elements", "room for 10"},
                     [&] { dpl::copy(on_device(), many.begin(), many.end(), few.begin()); }));
  EXPECT_TRUE(throws(sycl::errc::invalid, {"dpl::copy", "11 elements before"},
                     [&] { dpl::copy(on_device(), many.end(), many.begin(), few.begin()); }));
  expect_same(few.read(), ints(10, 1));
}

} // namespace
} // namespace falx::test
