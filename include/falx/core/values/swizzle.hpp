// The view that a swizzle of a vec returns.
#pragma once

#include <falx/core/values/vec_interface.hpp>

#include <bit>
#include <cstdint>
#include <type_traits>

namespace falx::detail {

/// The elements `Indices` of a vec. It can be assigned if `Element` is not const and no index repeats.
template <class Element, int... Indices>
class swizzle_view
    : public vec_interface<swizzle_view<Element, Indices...>, std::remove_const_t<Element>, sizeof...(Indices)> {
  static constexpr int m_size = sizeof...(Indices);
  static constexpr bool m_writable = !std::is_const_v<Element> && std::popcount(((1U << Indices) | ...)) == m_size;
  using value = sycl::vec<std::remove_const_t<Element>, m_size>;

public:
  constexpr explicit swizzle_view(Element* elements) : m_elements(elements) {}
  swizzle_view(const swizzle_view&) = default;
  ~swizzle_view() = default;

  constexpr Element& operator[](int position) const { return m_elements[index(position)]; }

  // Assignment writes through the view, and reads all of its operand first: the two may overlap.
  constexpr const swizzle_view& operator=(const swizzle_view& other) const
    requires m_writable
  {
    return write(other);
  }

  template <class X>
    requires(m_writable && !std::is_same_v<X, swizzle_view> && OperandOf<X, value>)
  constexpr const swizzle_view& operator=(const X& other) const {
    return write(value(as_operand<value>(other)));
  }

  constexpr const swizzle_view& operator=(const value& other) const
    requires m_writable
  {
    return write(other);
  }

private:
  template <class, class, int> friend class vec_interface;

  /// The indices are packed in one constant, because a table indexed at run time would have to live in memory.
  /// The undefined fourth position of three is the third.
  static constexpr int index(int position) {
    constexpr std::uint64_t packed = [] {
      std::uint64_t nibbles = 0;
      ((nibbles = (nibbles << 4U) | Indices), ...);
      return nibbles;
    }();
    const int from_end = position < m_size ? m_size - 1 - position : 0;
    return static_cast<int>((packed >> (4 * from_end)) & 0xfU);
  }

  template <int... Positions> [[nodiscard]] constexpr auto select(selection<Positions...> /*positions*/) const {
    return swizzle_view<Element, index(Positions)...>(m_elements);
  }

  constexpr const swizzle_view& write(const value copy) const {
    int position = 0;
    ((m_elements[Indices] = copy[position++]), ...);
    return *this;
  }

  Element* m_elements;
};

} // namespace falx::detail
