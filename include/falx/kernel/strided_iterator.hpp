// The iterator of a view whose rows are apart.
#pragma once

#include <falx/core/id.hpp>

#include <compare>
#include <cstddef>
#include <iterator>
#include <type_traits>

namespace falx::detail {

/// A box of elements in a row-major array.
template <int Dimensions> struct strided_layout {
  sycl::range<Dimensions> extent; ///< of the box
  sycl::range<Dimensions> whole;  ///< of the array

  /// Elements from the first of the box to the one at `index`.
  constexpr std::size_t offset_of(const sycl::id<Dimensions>& index) const noexcept { return linearize(index, whole); }

  constexpr bool is_contiguous() const noexcept {
    return extent.size() == 0 || offset_of(sycl::id<Dimensions>(extent) - 1) == extent.size() - 1;
  }
};

/// Visits the box in row-major order.
template <class T, int Dimensions> class strided_iterator {
public:
  using iterator_category = std::random_access_iterator_tag;
  using value_type = std::remove_const_t<T>;
  using difference_type = std::ptrdiff_t;
  using pointer = T*;
  using reference = T&;

  strided_iterator() = default;
  strided_iterator(T* first, const strided_layout<Dimensions>& layout, difference_type place = 0) noexcept
      : m_first(first), m_layout(layout), m_place(place), m_contiguous(layout.is_contiguous()) {}

  template <class U>
    requires(std::is_same_v<U, const T> && !std::is_const_v<T>)
  operator strided_iterator<U, Dimensions>() const noexcept {
    return {m_first, m_layout, m_place};
  }

  T* operator->() const noexcept {
    if (m_contiguous) return m_first + m_place;
    return m_first + m_layout.offset_of(delinearize(static_cast<std::size_t>(m_place), m_layout.extent));
  }
  T& operator*() const noexcept { return *operator->(); }
  T& operator[](difference_type n) const noexcept { return *(*this + n); }

  strided_iterator& operator+=(difference_type n) noexcept {
    m_place += n;
    return *this;
  }
  strided_iterator& operator-=(difference_type n) noexcept { return *this += -n; }
  strided_iterator& operator++() noexcept { return *this += 1; }
  strided_iterator& operator--() noexcept { return *this -= 1; }
  strided_iterator operator++(int) noexcept { return ++*this - 1; }
  strided_iterator operator--(int) noexcept { return --*this + 1; }

  friend strided_iterator operator+(strided_iterator it, difference_type n) noexcept { return it += n; }
  friend strided_iterator operator+(difference_type n, strided_iterator it) noexcept { return it += n; }
  friend strided_iterator operator-(strided_iterator it, difference_type n) noexcept { return it -= n; }
  friend difference_type operator-(const strided_iterator& lhs, const strided_iterator& rhs) noexcept {
    return lhs.m_place - rhs.m_place;
  }
  friend bool operator==(const strided_iterator& lhs, const strided_iterator& rhs) noexcept {
    return lhs.m_place == rhs.m_place;
  }
  friend auto operator<=>(const strided_iterator& lhs, const strided_iterator& rhs) noexcept {
    return lhs.m_place <=> rhs.m_place;
  }

private:
  T* m_first = nullptr;
  strided_layout<Dimensions> m_layout;
  difference_type m_place = 0;
  bool m_contiguous = true;
};

} // namespace falx::detail
