// What the predefined sorters do. A radix sorter is one of these with an order on bits.
#pragma once

#include <falx/core/config.hpp>
#include <falx/core/properties.hpp>
#include <falx/core/span.hpp>
#include <falx/core/values/elementwise.hpp>
#include <falx/ext/group_sort/merging.hpp>
#include <falx/ext/group_sort/scratch.hpp>

#include <bit>
#include <bitset>
#include <climits>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <limits>
#include <tuple>
#include <type_traits>

namespace sycl::ext::oneapi::experimental {

enum class sorting_order { ascending, descending };
enum class group_algorithm_data_placement { blocked, striped };

struct input_data_placement_key : falx::detail::static_property_key {
  template <group_algorithm_data_placement Placement>
  using value_t =
      property_value<input_data_placement_key, std::integral_constant<group_algorithm_data_placement, Placement>>;
};

struct output_data_placement_key : falx::detail::static_property_key {
  template <group_algorithm_data_placement Placement>
  using value_t =
      property_value<output_data_placement_key, std::integral_constant<group_algorithm_data_placement, Placement>>;
};

template <group_algorithm_data_placement Placement>
inline constexpr input_data_placement_key::value_t<Placement> input_data_placement;
template <group_algorithm_data_placement Placement>
inline constexpr output_data_placement_key::value_t<Placement> output_data_placement;

} // namespace sycl::ext::oneapi::experimental

namespace falx::detail::group_sorting {

namespace experimental = sycl::ext::oneapi::experimental;

template <class T>
concept Properties = experimental::is_property_list_v<T>;

template <class List, class Key> constexpr bool is_striped() {
  if constexpr (List::template has_property<Key>())
    return List::template get_property<Key>() ==
           typename Key::template value_t<experimental::group_algorithm_data_placement::striped>{};
  else
    return false;
}

/// The order in which a stable radix sort on the bits of `mask` leaves numbers.
template <class T, experimental::sorting_order Order> class bit_order {
  static_assert(std::numeric_limits<T>::is_specialized && sizeof(T) <= sizeof(std::uint64_t),
                "a radix sorter takes numbers of up to 64 bits");
  using bits = sized_uint_t<sizeof(T)>;

public:
  using mask_type = std::bitset<sizeof(T) * CHAR_BIT>;

  explicit bit_order(const mask_type& mask) : m_mask(static_cast<bits>(mask.to_ullong())) {}

  FALX_DETAIL_INLINE bool operator()(T a, T b) const {
    return Order == experimental::sorting_order::ascending ? rank(a) < rank(b) : rank(b) < rank(a);
  }

private:
  [[nodiscard]] FALX_DETAIL_INLINE bits rank(T x) const {
    constexpr auto sign = static_cast<bits>(bits{std::numeric_limits<T>::is_signed} << (8 * sizeof(T) - 1));
    const auto word = std::bit_cast<bits>(x);
    const bool is_backwards = !std::numeric_limits<T>::is_integer && (word & sign) != 0;
    return static_cast<bits>((is_backwards ? ~word : word ^ sign) & m_mask);
  }

  bits m_mask;
};

template <class Less> class range_sorter {
public:
  range_sorter(sycl::span<std::byte> scratch, Less less) : m_scratch(scratch), m_less(less) {}

  template <Sorts G, class It> FALX_DETAIL_INLINE void operator()(G group, It first, It last) {
    using T = std::remove_cv_t<std::iter_value_t<It>>;
    const auto count = static_cast<std::size_t>(last - first);
    check_same(group, count, "the length of joint_sort's range");
    const place_in_launch place = group_sorting::place_of(group);
    const scratch_array<T> room(m_scratch);
    const std::size_t part = room.size / place.groups;
    if (count > part && (count > room.size || m_scratch.size() % 2 == 1))
      return group_sorting::network_sort<T>(group, first, count, m_less);

    T* const spare = room.first + (count <= part ? place.group * part : 0);
    if (!group_sorting::merge_sort(group, first, spare, count, m_less)) return;
    for (std::size_t i = group.get_local_linear_id(); i < count; i += group.get_local_linear_range())
      element(first, i) = spare[i];
    sycl::group_barrier(group);
  }

private:
  sycl::span<std::byte> m_scratch;
  Less m_less;
};

/// Sorts the `Count` entries of each work-item. `get(i)` gives the caller's entry i, and `set(i, entry)` replaces it.
template <class Entry, std::size_t Count, class List, class Less>
FALX_DETAIL_INLINE void sort_entries(const Sorts auto& group, sycl::span<std::byte> scratch, Less less, auto get,
                                     auto set) {
  static_assert(Count != sycl::dynamic_extent, "a group sorts spans only if their type has their length");
  const auto rank = static_cast<std::uint32_t>(group.get_local_linear_id());
  const auto size = static_cast<std::uint32_t>(group.get_local_linear_range());
  const auto count = static_cast<std::uint32_t>(size * Count);
  const place_in_launch place = group_sorting::place_of(group);
  const scratch_array<Entry> room(scratch);
  check_that(room.size >= std::size_t{2} * count,
             "the scratch memory of a group's sort must be as large as its sorter's memory_required() says");
  Entry* const data = room.first + (room.size >= 2 * Count * place.items ? 2 * Count * place.item : 0);
  const auto index = [&](bool striped, std::size_t i) { return striped ? (i * size) + rank : (rank * Count) + i; };

  sycl::group_barrier(group);
  for (std::size_t i = 0; i < Count; ++i)
    group_sorting::put<Entry>(data, index(is_striped<List, experimental::input_data_placement_key>(), i), get(i));
  const Entry* const sorted = group_sorting::merge_sort(group, data, data + count, count, less) ? data + count : data;
  for (std::size_t i = 0; i < Count; ++i)
    set(i, sorted[index(is_striped<List, experimental::output_data_placement_key>(), i)]);
  sycl::group_barrier(group);
}

template <class T, class Less, std::size_t Count> class key_sorter {
public:
  key_sorter(sycl::span<std::byte> scratch, Less less) : m_scratch(scratch), m_less(less) {}

  template <Sorts G> FALX_DETAIL_INLINE T operator()(G group, T value) {
    sort<experimental::empty_properties_t>(group, sycl::span<T, 1>(__builtin_addressof(value), 1));
    return value;
  }

  template <Sorts G, Properties List> FALX_DETAIL_INLINE void operator()(G group, sycl::span<T, Count> values, List) {
    sort<List>(group, values);
  }

  static constexpr std::size_t memory_required(sycl::memory_scope scope, std::size_t range_size) {
    return bytes_for<T>(scope, 2 * Count * range_size);
  }

private:
  template <class List, std::size_t N> FALX_DETAIL_INLINE void sort(const Sorts auto& group, sycl::span<T, N> values) {
    group_sorting::sort_entries<T, N, List>(
        group, m_scratch, m_less, [&](std::size_t i) { return values[i]; },
        [&](std::size_t i, const T& x) { values[i] = x; });
  }

  sycl::span<std::byte> m_scratch;
  Less m_less;
};

template <class T, class U, class Less, std::size_t Count> class key_value_sorter {
  struct entry {
    T key;
    U value;
  };

public:
  key_value_sorter(sycl::span<std::byte> scratch, Less less) : m_scratch(scratch), m_less(less) {}

  template <Sorts G> FALX_DETAIL_INLINE std::tuple<T, U> operator()(G group, T key, U value) {
    sort<1, experimental::empty_properties_t>(group, __builtin_addressof(key), __builtin_addressof(value));
    return {key, value};
  }

  template <Sorts G, Properties List>
  FALX_DETAIL_INLINE void operator()(G group, sycl::span<T, Count> keys, sycl::span<U, Count> values, List) {
    sort<Count, List>(group, keys.data(), values.data());
  }

  static constexpr std::size_t memory_required(sycl::memory_scope scope, std::size_t range_size) {
    return bytes_for<entry>(scope, 2 * Count * range_size);
  }

private:
  template <std::size_t N, class List> FALX_DETAIL_INLINE void sort(const Sorts auto& group, T* keys, U* values) {
    group_sorting::sort_entries<entry, N, List>(
        group, m_scratch, [this](entry& a, entry& b) { return m_less(a.key, b.key); },
        [&](std::size_t i) { return entry{keys[i], values[i]}; },
        [&](std::size_t i, const entry& sorted) {
          keys[i] = sorted.key;
          values[i] = sorted.value;
        });
  }

  sycl::span<std::byte> m_scratch;
  Less m_less;
};

} // namespace falx::detail::group_sorting
