// sycl_ext_oneapi_group_sort: the predefined sorters, and the functions that call a sorter.
#pragma once

#include <falx/api/fwd.hpp>
#include <falx/ext/group_sort/sorter_bases.hpp>
#include <falx/ext/groups/scratchpad.hpp>

#include <concepts>
#include <cstddef>
#include <functional>
#include <tuple>

#define SYCL_EXT_ONEAPI_GROUP_SORT 2

namespace falx::detail::group_sorting {

template <class T>
concept Helper = requires(const T& helper) {
  { helper.get_group() } -> Sorts;
  { helper.get_memory() } -> std::convertible_to<sycl::span<std::byte>>;
};

template <class T> inline constexpr bool is_span = false;
template <class T, std::size_t N> inline constexpr bool is_span<sycl::span<T, N>> = true;

template <class T>
concept Value = !is_span<T>;

template <class T>
concept Comparison = !Properties<T>;

/// Adds the form of memory_required() that takes a device, on which no size depends.
template <class Sorter> struct on_any_device : Sorter {
  using Sorter::memory_required;
  using Sorter::Sorter;

  static std::size_t memory_required(const sycl::device&, sycl::memory_scope scope, std::size_t range_size) {
    return Sorter::memory_required(scope, range_size);
  }
};

} // namespace falx::detail::group_sorting

namespace sycl::ext::oneapi::experimental {

namespace falx_sorting = ::falx::detail::group_sorting;

namespace default_sorters {

template <class Compare = std::less<>> class joint_sorter : public falx_sorting::range_sorter<Compare> {
public:
  template <std::size_t Extent>
  joint_sorter(span<std::byte, Extent> scratch, Compare comp = {}) : joint_sorter::range_sorter(scratch, comp) {}

  template <class T> static constexpr std::size_t memory_required(memory_scope scope, std::size_t range_size) {
    return falx_sorting::bytes_for<T>(scope, range_size);
  }
  template <class T> static std::size_t memory_required(const device&, memory_scope scope, std::size_t range_size) {
    return memory_required<T>(scope, range_size);
  }
};

template <class T, class Compare = std::less<>, std::size_t ElementsPerWorkItem = 1>
class group_sorter : public falx_sorting::on_any_device<falx_sorting::key_sorter<T, Compare, ElementsPerWorkItem>> {
public:
  template <std::size_t Extent>
  group_sorter(span<std::byte, Extent> scratch, Compare comp = {}) : group_sorter::on_any_device(scratch, comp) {}
};

template <class T, class U, class Compare = std::less<>, std::size_t ElementsPerWorkItem = 1>
class group_key_value_sorter
    : public falx_sorting::on_any_device<falx_sorting::key_value_sorter<T, U, Compare, ElementsPerWorkItem>> {
public:
  template <std::size_t Extent>
  group_key_value_sorter(span<std::byte, Extent> scratch, Compare comp = {})
      : group_key_value_sorter::on_any_device(scratch, comp) {}
};

} // namespace default_sorters

/// These give the order of a radix sort, by merging: `BitsPerPass` has no effect.
namespace radix_sorters {

template <class T, sorting_order Order = sorting_order::ascending, unsigned BitsPerPass = 4>
class joint_sorter : public falx_sorting::range_sorter<falx_sorting::bit_order<T, Order>> {
  using order = falx_sorting::bit_order<T, Order>;

public:
  template <std::size_t Extent>
  joint_sorter(span<std::byte, Extent> scratch, typename order::mask_type mask = ~0ULL)
      : joint_sorter::range_sorter(scratch, order(mask)) {}

  static constexpr std::size_t memory_required(memory_scope scope, std::size_t range_size) {
    return falx_sorting::bytes_for<T>(scope, range_size);
  }
};

template <class T, sorting_order Order = sorting_order::ascending, std::size_t ElementsPerWorkItem = 1,
          unsigned BitsPerPass = 4>
class group_sorter : public falx_sorting::key_sorter<T, falx_sorting::bit_order<T, Order>, ElementsPerWorkItem> {
  using order = falx_sorting::bit_order<T, Order>;

public:
  template <std::size_t Extent>
  group_sorter(span<std::byte, Extent> scratch, typename order::mask_type mask = ~0ULL)
      : group_sorter::key_sorter(scratch, order(mask)) {}
};

template <class T, class U, sorting_order Order = sorting_order::ascending, std::size_t ElementsPerWorkItem = 1,
          unsigned BitsPerPass = 4>
class group_key_value_sorter
    : public falx_sorting::key_value_sorter<T, U, falx_sorting::bit_order<T, Order>, ElementsPerWorkItem> {
  using order = falx_sorting::bit_order<T, Order>;

public:
  template <std::size_t Extent>
  group_key_value_sorter(span<std::byte, Extent> scratch, typename order::mask_type mask = ~0ULL)
      : group_key_value_sorter::key_value_sorter(scratch, order(mask)) {}
};

} // namespace radix_sorters

// With a sorter.

template <falx::detail::Group Group, class Ptr, std::invocable<Group, Ptr, Ptr> Sorter>
FALX_DETAIL_INLINE void joint_sort(Group g, Ptr first, Ptr last, Sorter sorter) {
  sorter(g, first, last);
}

template <falx::detail::Group Group, falx_sorting::Value T, std::invocable<Group, T> Sorter>
FALX_DETAIL_INLINE T sort_over_group(Group g, T value, Sorter sorter) {
  return sorter(g, value);
}

template <falx::detail::Group Group, class T, std::size_t N, class Sorter,
          falx_sorting::Properties List = empty_properties_t>
  requires std::invocable<Sorter, Group, span<T, N>, List>
FALX_DETAIL_INLINE void sort_over_group(Group g, span<T, N> values, Sorter sorter, List list = {}) {
  sorter(g, values, list);
}

template <falx::detail::Group Group, falx_sorting::Value T, class U, std::invocable<Group, T, U> Sorter>
FALX_DETAIL_INLINE std::tuple<T, U> sort_key_value_over_group(Group g, T key, U value, Sorter sorter) {
  return sorter(g, key, value);
}

template <falx::detail::Group Group, class T, class U, std::size_t N, class Sorter,
          falx_sorting::Properties List = empty_properties_t>
  requires std::invocable<Sorter, Group, span<T, N>, span<U, N>, List>
FALX_DETAIL_INLINE void sort_key_value_over_group(Group g, span<T, N> keys, span<U, N> values, Sorter sorter,
                                                  List list = {}) {
  sorter(g, keys, values, list);
}

// With a group helper, and so with the default sorters.

template <falx_sorting::Helper Helper, class Ptr, class Compare = std::less<>>
FALX_DETAIL_INLINE void joint_sort(Helper helper, Ptr first, Ptr last, Compare comp = {}) {
  falx_sorting::range_sorter<Compare>(helper.get_memory(), comp)(helper.get_group(), first, last);
}

template <falx_sorting::Helper Helper, falx_sorting::Value T, class Compare = std::less<>>
FALX_DETAIL_INLINE T sort_over_group(Helper helper, T value, Compare comp = {}) {
  return falx_sorting::key_sorter<T, Compare, 1>(helper.get_memory(), comp)(helper.get_group(), value);
}

template <falx_sorting::Helper Helper, class T, std::size_t N, falx_sorting::Comparison Compare,
          falx_sorting::Properties List = empty_properties_t>
FALX_DETAIL_INLINE void sort_over_group(Helper helper, span<T, N> values, Compare comp, List list = {}) {
  falx_sorting::key_sorter<T, Compare, N>(helper.get_memory(), comp)(helper.get_group(), values, list);
}

template <falx_sorting::Helper Helper, class T, std::size_t N, falx_sorting::Properties List = empty_properties_t>
FALX_DETAIL_INLINE void sort_over_group(Helper helper, span<T, N> values, List list = {}) {
  experimental::sort_over_group(helper, values, std::less<>{}, list);
}

template <falx_sorting::Helper Helper, falx_sorting::Value T, class U, class Compare = std::less<>>
FALX_DETAIL_INLINE std::tuple<T, U> sort_key_value_over_group(Helper helper, T key, U value, Compare comp = {}) {
  return falx_sorting::key_value_sorter<T, U, Compare, 1>(helper.get_memory(), comp)(helper.get_group(), key, value);
}

template <falx_sorting::Helper Helper, class T, class U, std::size_t N, falx_sorting::Comparison Compare,
          falx_sorting::Properties List = empty_properties_t>
FALX_DETAIL_INLINE void sort_key_value_over_group(Helper helper, span<T, N> keys, span<U, N> values, Compare comp,
                                                  List list = {}) {
  falx_sorting::key_value_sorter<T, U, Compare, N>(helper.get_memory(), comp)(helper.get_group(), keys, values, list);
}

template <falx_sorting::Helper Helper, class T, class U, std::size_t N,
          falx_sorting::Properties List = empty_properties_t>
FALX_DETAIL_INLINE void sort_key_value_over_group(Helper helper, span<T, N> keys, span<U, N> values, List list = {}) {
  experimental::sort_key_value_over_group(helper, keys, values, std::less<>{}, list);
}

} // namespace sycl::ext::oneapi::experimental
