// sycl_ext_oneapi_group_load_store: a group moves consecutive elements between memory and its work-items.
#pragma once

#include <falx/core/config.hpp>
#include <falx/core/properties.hpp>
#include <falx/core/span.hpp>
#include <falx/core/values/vec.hpp>
#include <falx/kernel/groups/group_functions.hpp>

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <memory>
#include <type_traits>

#define SYCL_EXT_ONEAPI_GROUP_LOAD_STORE 1

namespace sycl::ext::oneapi::experimental {

enum class data_placement_enum { blocked, striped };

struct data_placement_key : falx::detail::static_property_key {
  template <data_placement_enum Placement>
  using value_t = property_value<data_placement_key, std::integral_constant<data_placement_enum, Placement>>;
};
template <data_placement_enum Placement> inline constexpr data_placement_key::value_t<Placement> data_placement;
inline constexpr data_placement_key::value_t<data_placement_enum::blocked> data_placement_blocked;
inline constexpr data_placement_key::value_t<data_placement_enum::striped> data_placement_striped;

struct contiguous_memory_key : falx::detail::static_property_key {
  using value_t = property_value<contiguous_memory_key>;
};
inline constexpr contiguous_memory_key::value_t contiguous_memory;

struct full_group_key : falx::detail::static_property_key {
  using value_t = property_value<full_group_key>;
};
inline constexpr full_group_key::value_t full_group;

struct alignment_key : falx::detail::static_property_key {
  template <int Bytes> using value_t = property_value<alignment_key, std::integral_constant<int, Bytes>>;
};
template <int Bytes> inline constexpr alignment_key::value_t<Bytes> alignment;

} // namespace sycl::ext::oneapi::experimental

namespace falx::detail::group_transfer {

namespace experimental = sycl::ext::oneapi::experimental;

template <class T>
concept Properties = experimental::is_property_list_v<T>;

template <class T>
concept Element = std::is_trivially_copyable_v<T> && std::is_default_constructible_v<T>;

template <class It> using value_of = std::remove_cv_t<std::iter_value_t<It>>;

template <class From, class To>
concept Moves = Element<std::remove_const_t<From>> && Element<To> && std::is_convertible_v<From, To>;

template <class List, class Key> constexpr auto value_or(auto otherwise) {
  if constexpr (List::template has_property<Key>())
    return []<class Constant>(experimental::property_value<Key, Constant>) {
      return Constant::value;
    }(List::template get_property<Key>());
  else
    return otherwise;
}

/// Calls `move(element of the sequence, i)` for each of the caller's `Count` elements. Where those lie side by side
/// and are aligned, it calls `move_all(address)` instead, with an address that the compiler knows to be.
template <std::size_t Count, class List, class It>
FALX_DETAIL_INLINE void transfer(const Group auto& group, It first, auto move, auto move_all) {
  static_assert(Count != sycl::dynamic_extent, "a group loads and stores a span only if its type has its length");
  static_assert(!List::template has_property<experimental::alignment_key>() || std::is_pointer_v<It>,
                "the alignment property of a group's load or store needs a pointer");
  constexpr auto blocked = experimental::data_placement_enum::blocked;
  constexpr bool is_blocked = value_or<List, experimental::data_placement_key>(blocked) == blocked;
  const std::size_t rank = group.get_local_linear_id();
  const std::size_t size = group.get_local_linear_range();
  const auto one_by_one = [&] {
    for (std::size_t i = 0; i < Count; ++i)
      move(first[static_cast<std::ptrdiff_t>(is_blocked ? (rank * Count) + i : (i * size) + rank)], i);
  };

  constexpr std::size_t bytes = Count * sizeof(value_of<It>);
  constexpr std::size_t access = std::min<std::size_t>(bytes & (~bytes + 1), 16);
  constexpr bool is_array =
      std::contiguous_iterator<It> || List::template has_property<experimental::contiguous_memory_key>();
  sycl::group_barrier(group);
  if constexpr (is_blocked && is_array && access > alignof(value_of<It>) &&
                std::is_lvalue_reference_v<decltype(*first)>) {
    auto* const array = std::addressof(*first);
    if (value_or<List, experimental::alignment_key>(1) % access == 0 ||
        reinterpret_cast<std::uintptr_t>(array) % access == 0)
      move_all(std::assume_aligned<access>(array + (rank * Count)));
    else
      one_by_one();
  } else {
    one_by_one();
  }
  sycl::group_barrier(group);
}

/// `out[i]` takes the caller's element i.
template <std::size_t Count, class List, class It>
FALX_DETAIL_INLINE void load(const Group auto& group, It first, auto&& out) {
  using wanted = std::remove_cvref_t<decltype(out[0])>;
  const auto move = [&](const value_of<It>& x, std::size_t i) { out[i] = static_cast<wanted>(x); };
  group_transfer::transfer<Count, List>(group, first, move, [&](const void* from) {
    value_of<It> all[Count];
    __builtin_memcpy(static_cast<void*>(all), from, sizeof all);
    for (std::size_t i = 0; i < Count; ++i) move(all[i], i);
  });
}

template <std::size_t Count, class List, class It>
FALX_DETAIL_INLINE void store(const Group auto& group, const auto& in, It first) {
  const auto move = [&](auto&& x, std::size_t i) { x = static_cast<value_of<It>>(in[i]); };
  group_transfer::transfer<Count, List>(group, first, move, [&](void* to) {
    value_of<It> all[Count];
    for (std::size_t i = 0; i < Count; ++i) move(all[i], i);
    __builtin_memcpy(to, all, sizeof all);
  });
}

} // namespace falx::detail::group_transfer

namespace sycl::ext::oneapi::experimental {

// Each is a barrier for the group, before and after.

template <falx::detail::Group Group, class It, class T,
          falx::detail::group_transfer::Properties List = empty_properties_t>
  requires falx::detail::group_transfer::Moves<falx::detail::group_transfer::value_of<It>, T>
FALX_DETAIL_INLINE void group_load(Group g, It in_iter, T& out, List = {}) {
  falx::detail::group_transfer::load<1, List>(g, in_iter, std::addressof(out));
}

template <falx::detail::Group Group, class It, class T, int N,
          falx::detail::group_transfer::Properties List = empty_properties_t>
  requires falx::detail::group_transfer::Moves<falx::detail::group_transfer::value_of<It>, T>
FALX_DETAIL_INLINE void group_load(Group g, It in_iter, vec<T, N>& out, List = {}) {
  falx::detail::group_transfer::load<N, List>(g, in_iter, out);
}

template <falx::detail::Group Group, class It, class T, std::size_t N,
          falx::detail::group_transfer::Properties List = empty_properties_t>
  requires falx::detail::group_transfer::Moves<falx::detail::group_transfer::value_of<It>, T>
FALX_DETAIL_INLINE void group_load(Group g, It in_iter, span<T, N> out, List = {}) {
  falx::detail::group_transfer::load<N, List>(g, in_iter, out);
}

template <falx::detail::Group Group, class T, class It,
          falx::detail::group_transfer::Properties List = empty_properties_t>
  requires falx::detail::group_transfer::Moves<T, falx::detail::group_transfer::value_of<It>>
FALX_DETAIL_INLINE void group_store(Group g, const T& in, It out_iter, List = {}) {
  falx::detail::group_transfer::store<1, List>(g, std::addressof(in), out_iter);
}

template <falx::detail::Group Group, class T, int N, class It,
          falx::detail::group_transfer::Properties List = empty_properties_t>
  requires falx::detail::group_transfer::Moves<T, falx::detail::group_transfer::value_of<It>>
FALX_DETAIL_INLINE void group_store(Group g, const vec<T, N>& in, It out_iter, List = {}) {
  falx::detail::group_transfer::store<N, List>(g, in, out_iter);
}

template <falx::detail::Group Group, class It, class T, std::size_t N,
          falx::detail::group_transfer::Properties List = empty_properties_t>
  requires falx::detail::group_transfer::Moves<T, falx::detail::group_transfer::value_of<It>>
FALX_DETAIL_INLINE void group_store(Group g, span<T, N> in, It out_iter, List = {}) {
  falx::detail::group_transfer::store<N, List>(g, in, out_iter);
}

} // namespace sycl::ext::oneapi::experimental
