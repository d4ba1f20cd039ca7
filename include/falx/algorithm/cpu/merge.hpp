// Merging on the CPU.
#pragma once

#include <falx/algorithm/cpu/workers.hpp>
#include <falx/algorithm/elements.hpp>

#include <algorithm>
#include <cstddef>
#include <utility>

namespace falx::detail::cpu {

/// left[left, left_end) and right[right, right_end) go to out[out] on.
struct merge_part {
  std::size_t left;
  std::size_t left_end;
  std::size_t right;
  std::size_t right_end;
  std::size_t out;
};

/// Cuts `whole` into parts for the workers, and only then runs them. `right_first` is as for algo::merge_split().
void merge_in_parts(workers team, merge_part whole, callback<bool(std::size_t, std::size_t)> right_first,
                    callback<void(merge_part)> run);

/// Works from both ends at once, because each step waits for the one before. Returns what is left in the middle.
template <class T, class Left, class Right, class Out, class Less>
merge_part merge_ends(const Left& left, const Right& right, const Out& out, const Less& less, const merge_part whole) {
  merge_part rest = whole;
  std::size_t out_end = whole.out + (whole.left_end - whole.left) + (whole.right_end - whole.right);
  while (const std::size_t steps = std::min(rest.left_end - rest.left, rest.right_end - rest.right)) {
    for (std::size_t step = 0; step < steps; ++step) {
      T first[] = {static_cast<T>(algo::get_at(left, rest.left)), static_cast<T>(algo::get_at(right, rest.right))};
      const bool from_right = static_cast<bool>(less(first[1], first[0]));
      algo::put_at(out, rest.out++, from_right ? first[1] : first[0]);
      rest.left += from_right ? 0 : 1;
      rest.right += from_right ? 1 : 0;

      T last[] = {static_cast<T>(algo::get_at(left, rest.left_end - 1)),
                  static_cast<T>(algo::get_at(right, rest.right_end - 1))};
      const bool from_left = static_cast<bool>(less(last[1], last[0]));
      algo::put_at(out, --out_end, from_left ? last[0] : last[1]);
      rest.left_end -= from_left ? 1 : 0;
      rest.right_end -= from_left ? 0 : 1;
    }
    // The ends can cross only if `less` is no order, as with NaNs. Starting again then loses no element.
    if (rest.left > rest.left_end || rest.right > rest.right_end) return whole;
  }
  return rest;
}

template <class T, class Left, class Right, class Out, class Less>
void merge_serially(const Left left, const Right right, const Out out, const Less less, merge_part part) {
  if constexpr (algo::Small<T> && std::is_pointer_v<Out>) part = cpu::merge_ends<T>(left, right, out, less, part);
  while (part.left < part.left_end && part.right < part.right_end) {
    auto&& a = algo::get_at(left, part.left);
    auto&& b = algo::get_at(right, part.right);
    if (less(b, a)) {
      algo::put_at(out, part.out++, std::forward<decltype(b)>(b));
      ++part.right;
    } else {
      algo::put_at(out, part.out++, std::forward<decltype(a)>(a));
      ++part.left;
    }
  }
  while (part.left < part.left_end) algo::put_at(out, part.out++, algo::get_at(left, part.left++));
  while (part.right < part.right_end) algo::put_at(out, part.out++, algo::get_at(right, part.right++));
}

template <class T, class Left, class Right, class Out, class Less>
void merge(workers team, merge_part whole, const Left& left, const Right& right, const Out& out, const Less& less) {
  const auto right_first = [&](std::size_t i, std::size_t j) {
    auto&& a = algo::get_at(left, i);
    auto&& b = algo::get_at(right, j);
    return static_cast<bool>(less(b, a));
  };
  cpu::merge_in_parts(team, whole, right_first,
                      [&](merge_part part) { cpu::merge_serially<T>(left, right, out, less, part); });
}

} // namespace falx::detail::cpu
