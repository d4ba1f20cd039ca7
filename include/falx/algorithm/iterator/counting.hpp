// The iterators that refer to no memory.
#pragma once

#include <falx/algorithm/iterator/facade.hpp>

#include <concepts>
#include <cstddef>
#include <type_traits>

namespace falx::detail::algo {

struct discarded {
  template <class T> constexpr const discarded& operator=(T&&) const { return *this; }
};

} // namespace falx::detail::algo

namespace oneapi::dpl {

/// Its difference_type has 64 bits whatever `Integral` is, so that it can span every value of that type.
template <std::integral Integral>
class counting_iterator : public falx_detail::iterator_facade<counting_iterator<Integral>, Integral, Integral> {
public:
  counting_iterator() = default;
  constexpr explicit counting_iterator(Integral init) : m_value(static_cast<std::size_t>(init)) {}

  constexpr Integral operator[](std::ptrdiff_t n) const {
    return static_cast<Integral>(m_value + static_cast<std::size_t>(n));
  }
  constexpr counting_iterator& operator+=(std::ptrdiff_t n) {
    m_value += static_cast<std::size_t>(n);
    return *this;
  }
  friend constexpr std::ptrdiff_t operator-(const counting_iterator& a, const counting_iterator& b) {
    return static_cast<std::ptrdiff_t>(a.m_value - b.m_value);
  }
  friend std::true_type is_onedpl_indirectly_device_accessible(counting_iterator) { return {}; }

private:
  std::size_t m_value = 0;
};

class discard_iterator
    : public falx_detail::iterator_facade<discard_iterator, falx_detail::discarded, falx_detail::discarded> {
public:
  discard_iterator() = default;
  constexpr explicit discard_iterator(std::ptrdiff_t init) : m_index(init) {}

  constexpr reference operator[](std::ptrdiff_t) const { return {}; }
  constexpr discard_iterator& operator+=(std::ptrdiff_t n) {
    m_index += n;
    return *this;
  }
  friend constexpr std::ptrdiff_t operator-(const discard_iterator& a, const discard_iterator& b) {
    return a.m_index - b.m_index;
  }
  friend std::true_type is_onedpl_indirectly_device_accessible(discard_iterator) { return {}; }

private:
  std::ptrdiff_t m_index = 0;
};

} // namespace oneapi::dpl
