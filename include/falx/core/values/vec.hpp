// sycl::vec.
#pragma once

#include <falx/core/values/swizzle.hpp>
#include <falx/core/values/vec_interface.hpp>

#include <concepts>
#include <cstddef>
#include <type_traits>

namespace sycl {

struct elem {
  static constexpr int x = 0, y = 1, z = 2, w = 3;
  static constexpr int r = 0, g = 1, b = 2, a = 3;
  static constexpr int s0 = 0, s1 = 1, s2 = 2, s3 = 3, s4 = 4, s5 = 5, s6 = 6, s7 = 7, s8 = 8, s9 = 9;
  static constexpr int sA = 10, sB = 11, sC = 12, sD = 13, sE = 14, sF = 15;
};

/// An array aligned to its size, up to 64 bytes, which lets the GPU move 16 bytes with one instruction.
template <class DataT, int NumElements>
class vec : public falx::detail::vec_interface<vec<DataT, NumElements>, DataT, NumElements> {
  static_assert(falx::detail::VecSize<NumElements>,
                "sycl::vec has 1, 2, 3, 4, 8 or 16 elements; sycl::marray takes any number");
  static_assert(falx::detail::Inexact<DataT> || std::is_integral_v<DataT> || std::is_same_v<DataT, std::byte>,
                "sycl::vec holds an arithmetic type, half, bfloat16 or std::byte; sycl::marray takes any number type");

public:
  /// Leaves the elements uninitialised, as for a scalar. `vec{}` is zero.
  vec() = default;

  constexpr explicit(NumElements > 1) vec(const DataT& value) : m_data{} { *this = value; }

  /// A number of another type converts even between braces, as it does among several.
  template <class Number>
    requires(std::is_arithmetic_v<Number> && std::is_arithmetic_v<DataT>)
  constexpr explicit(NumElements > 1) vec(const Number& value) : vec(static_cast<DataT>(value)) {}

  template <class First, class... Rest>
    requires(sizeof...(Rest) > 0 && falx::detail::MadeOf<vec, First, Rest...>)
  constexpr vec(const First& first, const Rest&... rest) : m_data{} {
    falx::detail::concatenate<vec>(m_data, first, rest...);
  }

  template <class Element, int... Indices>
    requires(std::is_same_v<const Element, const DataT> && sizeof...(Indices) == NumElements)
  constexpr vec(const falx::detail::swizzle_view<Element, Indices...>& view) : m_data{} {
    falx::detail::concatenate<vec>(m_data, view);
  }

  template <class T>
    requires std::is_convertible_v<const T&, DataT>
  constexpr vec& operator=(const T& value) {
    const auto element = static_cast<DataT>(value);
    for (int i = 0; i < NumElements; ++i) (*this)[i] = element;
    return *this;
  }

  constexpr DataT& operator[](int index) { return aligned(m_data)[index]; }
  constexpr const DataT& operator[](int index) const { return aligned(m_data)[index]; }

private:
  friend falx::detail::vec_interface<vec, DataT, NumElements>;

  template <int... Indices> constexpr auto select(falx::detail::selection<Indices...> /*indices*/) {
    return falx::detail::swizzle_view<DataT, Indices...>(aligned(m_data));
  }
  template <int... Indices> [[nodiscard]] constexpr auto select(falx::detail::selection<Indices...> /*indices*/) const {
    return falx::detail::swizzle_view<const DataT, Indices...>(aligned(m_data));
  }

  static constexpr int m_capacity = falx::detail::padded_size(NumElements);
  static constexpr std::size_t m_bytes = sizeof(DataT) * m_capacity;
  static constexpr std::size_t m_alignment = m_bytes < 64 ? m_bytes : 64;

  /// A reference to one element forgets the alignment of the whole, which the GPU needs to join loads and stores.
  template <class T> FALX_DETAIL_INLINE static constexpr T* aligned(T* elements) {
    if (!falx::detail::target::joins_aligned_accesses || std::is_constant_evaluated()) return elements;
    return static_cast<T*>(__builtin_assume_aligned(elements, m_alignment));
  }

  alignas(m_alignment) DataT m_data[m_capacity];
};

template <class T, std::same_as<T>... Rest>
  requires(!falx::detail::NonScalar<T>)
vec(T, Rest...) -> vec<T, sizeof...(Rest) + 1>;

} // namespace sycl
