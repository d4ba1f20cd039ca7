// Cuts two sorted sequences into parts that a set operation can treat apart, after Baxter's balanced path.
//
// The k-th of the equivalent elements in one sequence is the partner of the k-th in the other. A merge takes all of the
// left's first, so a cut of the merge may part elements from their partners.
#pragma once

#include <falx/algorithm/pattern.hpp>
#include <falx/core/config.hpp>

namespace falx::detail {

/// How many elements of each sequence lie before the cut.
template <class Index> struct set_cut {
  Index left;
  Index right;
};

/// Whether a step that takes an element of the left, one of the right, two partners or nothing gives an output.
constexpr bool keeps(set_kind kind, bool takes_left, bool takes_right) {
  switch (kind) {
  case set_kind::either: return takes_left || takes_right;
  case set_kind::both: return takes_left && takes_right;
  case set_kind::first_only: return takes_left && !takes_right;
  case set_kind::one_only: return takes_left != takes_right;
  }
  return false;
}

/// The first k in [0, most) for which `holds` is false, or `most`. The time grows with the logarithm of the result.
template <class Index, class Holds> FALX_DETAIL_INLINE Index gallop(Index most, Holds holds) {
  Index low = 0;
  Index high = most;
  while (low < high) {
    const Index half = (high - low) / 2;
    const Index probe = low + (low < half ? low : half);
    if (holds(probe))
      low = probe + 1;
    else
      high = probe;
  }
  return low;
}

/// Moves a cut of the merge so that it parts no partners. As many elements lie before it, or one more.
/// `left_first(l, r)` says whether left[l] precedes right[r], and `right_first(l, r)` whether right[r] precedes
/// left[l].
template <class Index, class LeftFirst, class RightFirst>
FALX_DETAIL_INLINE set_cut<Index> balance(set_cut<Index> cut, Index right_count, LeftFirst left_first,
                                          RightFirst right_first) {
  const Index l = cut.left;
  const Index r = cut.right;
  if (l == 0 || r == right_count || left_first(l - 1, r)) return cut;
  // left[l - 1] and right[r] are equivalent. Each stands for its run, so no two elements of one sequence are compared.
  const Index left_before = 1 + detail::gallop<Index>(l - 1, [&](Index k) { return !left_first(l - 2 - k, r); });
  const Index right_before = detail::gallop<Index>(r, [&](Index k) { return !right_first(l - 1, r - 1 - k); });
  if (right_before >= left_before) return cut;
  const Index unpaired = left_before - right_before;
  const Index wanted = (unpaired + 1) / 2;
  const Index more = detail::gallop<Index>(wanted < right_count - r ? wanted : right_count - r,
                                           [&](Index k) { return !left_first(l - 1, r + k); });
  return {l - (more < unpaired / 2 ? more : unpaired / 2), r + more};
}

} // namespace falx::detail
