// The set operations on the CPU, in one pass over memory: a thread lists the outputs of its part of the inputs, takes
// its turn to learn where they go, and copies them while they are still in the cache.
#pragma once

#include <falx/algorithm/balanced_path.hpp>
#include <falx/algorithm/cpu/workers.hpp>
#include <falx/algorithm/elements.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <vector>

namespace falx::detail::cpu {

inline constexpr std::size_t set_block = 8192;

/// Returns the number of outputs.
template <set_kind Kind, class Left, class Right, class Out, class Less>
std::size_t set_operation(workers team, std::size_t left_count, const Left& left, std::size_t right_count,
                          const Right& right, const Out& out, const Less& less) {
  const auto in_order = [&less](auto&& x, auto&& y) { return static_cast<bool>(less(x, y)); };
  const auto left_first = [&](std::size_t l, std::size_t r) {
    return in_order(algo::get_at(left, l), algo::get_at(right, r));
  };
  const auto right_first = [&](std::size_t l, std::size_t r) {
    return in_order(algo::get_at(right, r), algo::get_at(left, l));
  };

  // All cuts come first, since the output may move from the elements.
  const blocks parts{left_count + right_count, set_block};
  std::vector<set_cut<std::size_t>> cuts(parts.number() + 1);
  team.split(parts.number(), 64, [&](std::size_t first, std::size_t last) {
    for (std::size_t block = first; block < last; ++block) {
      const std::size_t from_left = algo::merge_split(left_count, right_count, parts.end(block), right_first);
      cuts[block + 1] =
          detail::balance<std::size_t>({from_left, parts.end(block) - from_left}, right_count, left_first, right_first);
    }
  });

  std::size_t total = 0;
  relay turns;
  team.each(parts.number(), [&](std::size_t block) {
    constexpr std::size_t most = set_block + 1;
    static_assert(most <= std::numeric_limits<std::uint16_t>::max());
    // An inconsistent order, as of NaNs, may give cuts that cross.
    const set_cut<std::size_t> first = cuts[block];
    const std::size_t lefts = std::clamp(cuts[block + 1].left, first.left, first.left + most) - first.left;
    const std::size_t rights = std::clamp(cuts[block + 1].right, first.right, first.right + most - lefts) - first.right;

    std::uint16_t chosen[most]; // those of the right count from `lefts`
    std::size_t number = 0;
    std::size_t l = 0;
    std::size_t r = 0;
    const auto step = [&](bool takes_left, bool takes_right) {
      chosen[number] = static_cast<std::uint16_t>(takes_left ? l : lefts + r);
      number += keeps(Kind, takes_left, takes_right) ? 1 : 0;
      l += takes_left ? 1 : 0;
      r += takes_right ? 1 : 0;
    };
    while (l < lefts && r < rights) {
      const bool takes_left = !right_first(first.left + l, first.right + r);
      const bool right_is_no_later = !left_first(first.left + l, first.right + r);
      step(takes_left, right_is_no_later || !takes_left);
    }
    while (l < lefts) step(true, false);
    while (r < rights) step(false, true);

    turns.await(block);
    const std::size_t before = total;
    total += number;
    turns.pass();

    for (std::size_t i = 0; i < number; ++i) {
      if (chosen[i] < lefts)
        algo::put_at(out, before + i, algo::get_at(left, first.left + chosen[i]));
      else if constexpr (takes_from_both(Kind))
        algo::put_at(out, before + i, algo::get_at(right, first.right + chosen[i] - lefts));
    }
  });
  return total;
}

} // namespace falx::detail::cpu
