// What the host policies take and the device policies do not.
#include "fixture.hpp"

#include <forward_list>
#include <list>
#include <string>

namespace falx::test {
namespace {

using dpl::execution::par;

bool is_odd(int x) { return x % 2 == 1; }

TEST(HostPolicies, ListsAndInserters) {
  std::forward_list<int> in{1, 2, 3, 4, 5};
  std::list<int> odd(3);
  EXPECT_TRUE(std::copy_if(par, in.begin(), in.end(), odd.begin(), is_odd) == odd.end());
  ints sums;
  std::inclusive_scan(par, odd.begin(), odd.end(), std::back_inserter(sums));
  expect_same(sums, {1, 4, 9});
  expect_same(*std::rotate(par, in.begin(), std::next(in.begin(), 2), in.end()), 1);
  expect_same(as_ints(in.begin(), in.end()), {3, 4, 5, 1, 2});
}

TEST(HostPolicies, AScanMovesFromEachElementOnce) {
  const auto words = [] { return std::vector<std::string>(40000, "word"); };
  auto in = words();
  std::vector<std::string> out(in.size());
  dpl::inclusive_scan(par, std::make_move_iterator(in.begin()), std::make_move_iterator(in.end()), out.begin(),
                      [](const std::string&, const std::string& last) { return last; });
  EXPECT_TRUE(out == words());

  in = words();
  ints lengths(in.size());
  dpl::transform_exclusive_scan(
      par, std::make_move_iterator(in.begin()), std::make_move_iterator(in.end()), lengths.begin(), 0, std::plus<>{},
      [](std::string&& word) { return static_cast<int>(std::string(std::move(word)).size()); });
  for (int i = 0; i < std::ssize(lengths); i += 1000) expect_same(lengths[i], 4 * i);
}

TEST(HostPolicies, AMapNeedNotBeConst) {
  const ints values{1, 2, 3, 4, 5};
  const auto even = dpl::make_permutation_iterator(values.begin(), [step = 2](auto i) mutable { return step * i; });
  expect_same(dpl::reduce(par, even, even + 3), 9);
}

TEST(HostPolicies, ElementsAndFunctionsThatCannotBeCopied) {
  std::vector<std::unique_ptr<int>> owners;
  for (int i = 0; i < 30000; ++i) owners.push_back(std::make_unique<int>(i * 7919 % 30000));
  std::stable_sort(par, owners.begin(), owners.end(), [](const auto& a, const auto& b) { return *a < *b; });
  const auto end = std::remove_if(par, owners.begin(), owners.end(),
                                  [least = std::make_unique<int>(29998)](const auto& x) { return *x < *least; });
  ASSERT_EQ(end - owners.begin(), 2);
  expect_same({*owners[0], *owners[1]}, {29998, 29999});
}

TEST(HostPolicies, SequencedKeepsTheStateOfAFunction) {
  ints values(20000);
  std::generate(dpl::execution::seq, values.begin(), values.end(), [next = 0]() mutable { return next++; });
  expect_same(values.back(), 19999);
}

TEST(HostPolicies, PackedBoolsAreWrittenByOneThread) {
  std::vector<bool> flags(100001);
  std::transform(par, dpl::counting_iterator<int>(0), dpl::counting_iterator<int>(100001), flags.begin(), is_odd);
  expect_same(std::count(flags.begin(), flags.end(), true), 50000);
}

TEST(HostPolicies, CallsNest) {
  const ints ones(40000, 1);
  ints lasts(8);
  std::for_each(par, lasts.begin(), lasts.end(), [&](int& last) {
    ints sums(ones.size());
    last = *(std::inclusive_scan(par, ones.begin(), ones.end(), sums.begin()) - 1);
  });
  expect_same(lasts, ints(8, 40000));
}

TEST(HostPolicies, StringsAreSummed) {
  const std::vector<std::string> words(9000, "ab");
  EXPECT_EQ(std::reduce(par, words.begin(), words.end()).size(), 18000U);
}

} // namespace
} // namespace falx::test
