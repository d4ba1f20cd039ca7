#include "fixture.hpp"

namespace falx::test {
namespace {

TYPED_TEST(algorithms, FindAnElement) {
  this->for_each_size([&](const auto& exec, const ints& v) {
    auto data = this->make(v);
    for (const int wanted : {this->one_of(v), v.empty() ? 0 : v.back(), -1}) {
      const auto first = std::find(v.begin(), v.end(), wanted) - v.begin();
      const auto behind = std::find(v.rbegin(), v.rend(), wanted) - v.rbegin();
      expect_same(dpl::find(exec, data.begin(), data.end(), wanted) - data.begin(), first);
      expect_same(dpl::ranges::find(exec, data, wanted) - data.begin(), first);
      expect_same(dpl::ranges::contains(exec, data, wanted), first != std::ssize(v));
      expect_same(std::ssize(dpl::ranges::find_last(exec, data, wanted)), first == std::ssize(v) ? 0 : behind + 1);
    }
    for (const below test : {below{0}, below{2}, below{9999}, below{10001}}) {
      expect_same(dpl::ranges::find_if(exec, data, test) - data.begin(),
                  std::find_if(v.begin(), v.end(), test) - v.begin());
      expect_same(dpl::ranges::find_if_not(exec, data, test) - data.begin(),
                  std::find_if_not(v.begin(), v.end(), test) - v.begin());
      const bool any = std::any_of(v.begin(), v.end(), test);
      const bool all = std::all_of(v.begin(), v.end(), test);
      expect_same(dpl::none_of(exec, data.begin(), data.end(), test), !any);
      expect_same(dpl::ranges::none_of(exec, data, test), !any);
      expect_same(dpl::all_of(exec, data.begin(), data.end(), test), all);
      expect_same(dpl::ranges::all_of(exec, data, test), all);
      expect_same(dpl::ranges::find_last_if_not(exec, data, test).empty(), all);
    }
  });
}

TYPED_TEST(algorithms, FindASequence) {
  this->for_each_size([&](const auto& exec, const ints& v) {
    auto data = this->make(v);
    const coarse_equal same;
    const auto at = this->place_in(v);
    const auto tail = std::min<std::ptrdiff_t>(3, std::ssize(v));
    for (const ints& w : {as_ints(v.begin() + at, v.begin() + std::min(at + 5, std::ssize(v))),
                          as_ints(v.end() - tail, v.end()), ints{-99}, ints{}}) {
      auto word = this->make(w);
      const auto first = std::ranges::search(v, w, same);
      const auto found = dpl::ranges::search(exec, data, word, same);
      expect_same(found.begin() - data.begin(), first.begin() - v.begin());
      expect_same(std::ssize(found), std::ssize(first));
      expect_same(dpl::ranges::contains_subrange(exec, data, word, same), w.empty() || !first.empty());
      expect_same(dpl::ranges::find_end(exec, data, word, same).begin() - data.begin(),
                  std::find_end(v.begin(), v.end(), w.begin(), w.end(), same) - v.begin());
      expect_same(dpl::ranges::find_first_of(exec, data, word, same) - data.begin(),
                  std::find_first_of(v.begin(), v.end(), w.begin(), w.end(), same) - v.begin());
      const bool fits = w.size() <= v.size();
      expect_same(dpl::ranges::starts_with(exec, data, word, same),
                  fits && std::equal(w.begin(), w.end(), v.begin(), same));
      expect_same(dpl::ranges::ends_with(exec, data, word, same),
                  fits && std::equal(w.rbegin(), w.rend(), v.rbegin(), same));
    }
    for (const std::ptrdiff_t count : {0, 1, 3, 9}) {
      const int wanted = this->one_of(v);
      expect_same(dpl::ranges::search_n(exec, data, count, wanted, same).begin() - data.begin(),
                  std::search_n(v.begin(), v.end(), count, wanted, same) - v.begin());
    }
    expect_same(dpl::ranges::adjacent_find(exec, data, same) - data.begin(),
                std::adjacent_find(v.begin(), v.end(), same) - v.begin());
  });
}

TYPED_TEST(algorithms, CompareSequences) {
  this->for_each_size([&](const auto& exec, const ints& a) {
    auto x = this->make(a);
    const coarse_equal same;
    for (const int change : {0, 16, -32}) {
      ints b = a;
      if (!b.empty()) b[this->up_to(b.size() - 1)] += change;
      if (this->up_to(1) == 0) b.resize(this->up_to(b.size() + 1));
      auto y = this->make(b);
      const auto prefix = std::mismatch(a.begin(), a.end(), b.begin(), b.end(), same).first - a.begin();
      const bool equal = std::equal(a.begin(), a.end(), b.begin(), b.end(), same);
      expect_same(dpl::mismatch(exec, x.begin(), x.end(), y.begin(), y.end(), same).second - y.begin(), prefix);
      expect_same(dpl::ranges::mismatch(exec, x, y, same).in2 - y.begin(), prefix);
      expect_same(dpl::equal(exec, x.begin(), x.end(), y.begin(), y.end(), same), equal);
      expect_same(dpl::ranges::equal(exec, x, y, same), equal);
      if (b.size() >= a.size()) {
        expect_same(dpl::mismatch(exec, x.begin(), x.end(), y.begin(), same).first - x.begin(), prefix);
        expect_same(dpl::equal(exec, x.begin(), x.end(), y.begin(), same), prefix == std::ssize(a));
      }
      expect_same(dpl::lexicographical_compare(exec, x.begin(), x.end(), y.begin(), y.end(), coarse_less{}),
                  std::ranges::lexicographical_compare(a, b, coarse_less{}));
      expect_same(dpl::ranges::lexicographical_compare(exec, y, x, coarse_less{}),
                  std::ranges::lexicographical_compare(b, a, coarse_less{}));
    }
  });
}

TYPED_TEST(algorithms, TestTheOrder) {
  this->for_each_size([&](const auto& exec, ints v) {
    const coarse_less less;
    for (const auto k : {this->place_in(v), std::ssize(v)}) {
      std::make_heap(v.begin(), v.begin() + k, less);
      auto data = this->make(v);
      expect_same(dpl::ranges::is_heap_until(exec, data, less) - data.begin(),
                  std::is_heap_until(v.begin(), v.end(), less) - v.begin());
      expect_same(dpl::is_heap(exec, data.begin(), data.end(), less), std::is_heap(v.begin(), v.end(), less));
      expect_same(dpl::ranges::is_heap(exec, data, less), std::is_heap(v.begin(), v.end(), less));

      std::sort_heap(v.begin(), v.begin() + k, less);
      data = this->make(v);
      expect_same(dpl::ranges::is_sorted_until(exec, data, less) - data.begin(),
                  std::is_sorted_until(v.begin(), v.end(), less) - v.begin());
      expect_same(dpl::is_sorted(exec, data.begin(), data.end(), less), std::is_sorted(v.begin(), v.end(), less));
      expect_same(dpl::ranges::is_sorted(exec, data, less), std::is_sorted(v.begin(), v.end(), less));
      expect_same(dpl::ranges::is_partitioned(exec, data, below{32}),
                  std::is_partitioned(v.begin(), v.end(), below{32}));
    }
  });
}

TYPED_TEST(algorithms, BinarySearches) {
  this->for_each_size([&](const auto& exec, const ints& queries) {
    ints v = this->random(this->up_to(queries.size()));
    std::sort(v.begin(), v.end());
    auto data = this->make(v);
    auto asked = this->make(queries);
    const coarse_less less;
    ints lower(queries.size());
    ints upper = lower;
    ints present = lower;
    dpl::lower_bound(exec, data.begin(), data.end(), asked.begin(), asked.end(), lower.begin(), less);
    dpl::upper_bound(exec, data.begin(), data.end(), asked.begin(), asked.end(), upper.begin(), less);
    const auto end =
        dpl::binary_search(exec, data.begin(), data.end(), asked.begin(), asked.end(), present.begin(), less);
    expect_same(end - present.begin(), std::ssize(queries));
    for (std::size_t i = 0; i < queries.size() && !this->HasFailure(); ++i) {
      const auto [low, high] = std::equal_range(v.begin(), v.end(), queries[i], less);
      expect_same(lower[i], low - v.begin());
      expect_same(upper[i], high - v.begin());
      expect_same(present[i], low != high);
    }
  });
}

} // namespace
} // namespace falx::test
