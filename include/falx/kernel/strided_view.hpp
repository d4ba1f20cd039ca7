// What all accessors are: a box of elements in a row-major array.
#pragma once

#include <falx/core/config.hpp>
#include <falx/kernel/bounds_check.hpp>
#include <falx/kernel/item.hpp>
#include <falx/kernel/strided_iterator.hpp>

#include <concepts>
#include <cstddef>
#include <iterator>
#include <limits>
#include <type_traits>
#include <utility>

namespace falx::detail {

/// Knows where the first element of a view is. It may have a `row_length<T>(n)` that gives `n` with hints.
template <class T>
concept ViewOrigin = requires(const T& origin) {
  { origin.get() } -> std::convertible_to<const volatile void*>;
};

/// The access policy that gives plain references. A policy turns the address of an element into what a subscript gives.
struct direct_access {
  template <class T> FALX_DETAIL_INLINE static T& at(T* element) noexcept { return *element; }
};

/// The result of `view[i]` while subscripts are still missing.
template <class View, int Given> class partial_subscript {
public:
  FALX_DETAIL_INLINE partial_subscript(const View& view, const typename View::index_type& index) noexcept
      : m_view(view), m_index(index) {}

  FALX_DETAIL_INLINE decltype(auto) operator[](std::size_t next) const {
    auto index = m_index;
    index[Given] = next;
    if constexpr (Given + 1 == View::index_type::dimensions)
      return m_view[index];
    else
      return partial_subscript<View, Given + 1>(m_view, index);
  }

private:
  View m_view;
  typename View::index_type m_index;
};

/// A view of no dimensions has one element, and converts to it.
template <class T, int Dimensions, ViewOrigin Origin, class Access = direct_access> class strided_view {
  static_assert(Dimensions >= 0 && Dimensions <= 3, "an accessor has 0, 1, 2 or 3 dimensions");

protected:
  static constexpr int rank = Dimensions == 0 ? 1 : Dimensions;
  using subscript_result = decltype(Access::at(std::declval<T*>()));

public:
  using value_type = T;
  using reference = T&;
  using const_reference = const T&;
  using iterator = std::conditional_t<rank == 1, T*, strided_iterator<T, rank>>;
  using const_iterator = std::conditional_t<rank == 1, const T*, strided_iterator<const T, rank>>;
  using reverse_iterator = std::reverse_iterator<iterator>;
  using const_reverse_iterator = std::reverse_iterator<const_iterator>;
  using difference_type = std::ptrdiff_t;
  using size_type = std::size_t;
  using index_type = sycl::id<rank>;

  strided_view() = default;
  strided_view(const Origin& origin, const strided_layout<rank>& layout) noexcept
      : m_origin(origin), m_layout(layout) {}

  size_type size() const noexcept { return m_layout.extent.size(); }
  size_type byte_size() const noexcept { return size() * sizeof(T); }
  size_type max_size() const noexcept { return std::numeric_limits<difference_type>::max() / sizeof(T); }
  bool empty() const noexcept { return size() == 0; }
  sycl::range<rank> get_range() const noexcept { return m_layout.extent; }

  // The names of SYCL 1.2.1.
  size_type get_count() const noexcept { return size(); }
  size_type get_size() const noexcept { return byte_size(); }

  FALX_DETAIL_INLINE subscript_result operator[](index_type index) const
    requires(Dimensions > 0)
  {
    if constexpr (checked) check_bounds<rank>(index, m_layout.extent);
    if constexpr (rank > 1 && requires { Origin::template row_length<T>(0); }) {
      strided_layout<rank> layout = m_layout;
      layout.whole[rank - 1] = Origin::template row_length<T>(layout.whole[rank - 1]);
      return Access::at(first() + layout.offset_of(index));
    } else {
      return Access::at(first() + m_layout.offset_of(index));
    }
  }

  /// A template, so that it does not compete with the conversion from an item to an id.
  template <class Index>
    requires(Dimensions > 1 && std::convertible_to<const Index&, std::size_t>)
  FALX_DETAIL_INLINE partial_subscript<strided_view, 1> operator[](const Index& outermost) const {
    index_type index;
    index[0] = static_cast<std::size_t>(outermost);
    return {*this, index};
  }
  template <class Index>
    requires(Dimensions == 1 && std::convertible_to<const Index&, std::size_t>)
  FALX_DETAIL_INLINE subscript_result operator[](const Index& index) const {
    return (*this)[index_type(static_cast<std::size_t>(index))];
  }

  FALX_DETAIL_INLINE operator subscript_result() const
    requires(Dimensions == 0)
  {
    if constexpr (checked) check_bounds<rank>(index_type(), m_layout.extent);
    return Access::at(first());
  }

  iterator begin() const noexcept {
    if constexpr (rank == 1)
      return first();
    else
      return {first(), m_layout};
  }
  iterator end() const noexcept { return begin() + static_cast<difference_type>(size()); }
  const_iterator cbegin() const noexcept { return begin(); }
  const_iterator cend() const noexcept { return end(); }
  reverse_iterator rbegin() const noexcept { return reverse_iterator(end()); }
  reverse_iterator rend() const noexcept { return reverse_iterator(begin()); }
  const_reverse_iterator crbegin() const noexcept { return const_reverse_iterator(cend()); }
  const_reverse_iterator crend() const noexcept { return const_reverse_iterator(cbegin()); }

  // For library code, which may build another view of the same elements.
  friend const Origin& origin_of(const strided_view& view) noexcept { return view.m_origin; }
  friend const strided_layout<rank>& layout_of(const strided_view& view) noexcept { return view.m_layout; }

protected:
  FALX_DETAIL_INLINE T* first() const noexcept { return static_cast<T*>(m_origin.get()); }

private:
  Origin m_origin;
  strided_layout<rank> m_layout;
};

} // namespace falx::detail
