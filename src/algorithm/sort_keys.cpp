// Sorts numbers with Highway's vqsort, one part on each thread.
#include <falx/algorithm/cpu/quick_sort.hpp>

#include "algorithm/partition_keys.hpp"

#include <falx/algorithm/cpu/loops.hpp>

#include <hwy/contrib/sort/vqsort.h>

#include <functional>
#include <limits>

namespace falx::detail::cpu {
namespace {

template <class Integer, class Less, class Order>
void sort_integers(workers team, Integer* keys, std::size_t count, sort_focus focus) {
  const auto partition_part = [](Integer* first, std::size_t n, Integer pivot, bool or_equal) {
    using bits = std::make_signed_t<Integer>;
    // Flipping these bits turns the order into that of ascending signed numbers.
    constexpr auto flip =
        static_cast<bits>((std::is_signed_v<Integer> ? 0 : std::numeric_limits<bits>::min()) ^ (Less{}(0, 1) ? 0 : -1));
    const auto bound = static_cast<bits>(static_cast<bits>(pivot) ^ flip);
    if (or_equal && bound == std::numeric_limits<bits>::max()) return n;
    return partition_keys(reinterpret_cast<bits*>(first), n, flip, static_cast<bits>(bound + (or_equal ? 1 : 0)));
  };
  sort_in_parts(team, keys, count, focus, 1, Less{}, partition_part, [](Integer* first, std::size_t n) {
    const hwy::Sorter sorter;
    sorter(first, n, Order{});
  });
}

template <class Integer>
void sort_integers(workers team, void* keys, std::size_t count, sort_order order, sort_focus focus) {
  if (order == sort_order::ascending)
    sort_integers<Integer, std::less<>, hwy::SortAscending>(team, static_cast<Integer*>(keys), count, focus);
  else
    sort_integers<Integer, std::greater<>, hwy::SortDescending>(team, static_cast<Integer*>(keys), count, focus);
}

/// Turns floats into signed integers of the same order, and back. vqsort itself cannot take a NaN.
template <class Signed> void flip_negatives(workers team, void* keys, std::size_t count) {
  for_each(team, count, 16384, [bits = static_cast<Signed*>(keys)](std::size_t i) {
    bits[i] = static_cast<Signed>(bits[i] ^ (bits[i] < 0 ? std::numeric_limits<Signed>::max() : 0));
  });
}

template <class Signed>
void sort_as(workers team, void* keys, std::size_t count, key_kind kind, sort_order order, sort_focus focus) {
  if (kind == key_kind::unsigned_integer)
    return sort_integers<std::make_unsigned_t<Signed>>(team, keys, count, order, focus);
  if (kind == key_kind::floating_point) flip_negatives<Signed>(team, keys, count);
  sort_integers<Signed>(team, keys, count, order, focus);
  if (kind == key_kind::floating_point) flip_negatives<Signed>(team, keys, count);
}

} // namespace

void sort_keys(workers team, void* keys, std::size_t count, std::size_t key_bytes, key_kind kind, sort_order order,
               sort_focus focus) {
  switch (key_bytes) {
  case 2: return sort_as<std::int16_t>(team, keys, count, kind, order, focus);
  case 4: return sort_as<std::int32_t>(team, keys, count, kind, order, focus);
  default: return sort_as<std::int64_t>(team, keys, count, kind, order, focus);
  }
}

} // namespace falx::detail::cpu
