// The known identities of half, vec and marray, and the logical function objects of the arrays.
#pragma once

#include <falx/core/functional.hpp>
#include <falx/core/values/elementwise.hpp>
#include <falx/core/values/half.hpp>
#include <falx/core/values/marray.hpp>
#include <falx/core/values/vec.hpp>

#include <functional>
#include <limits>

namespace falx::detail {

template <operation Kind, class T>
concept KnownIdentity = requires { identity<Kind, T>::value; };

/// Float's identity, held within the range of `Narrow` where it is finite.
template <operation Kind, class Narrow> struct narrow_float_identity {
  static constexpr Narrow value = [] {
    constexpr float wide = identity<Kind, float>::value;
    if (wide == std::numeric_limits<float>::max()) return std::numeric_limits<Narrow>::max();
    return wide == std::numeric_limits<float>::lowest() ? std::numeric_limits<Narrow>::lowest() : Narrow(wide);
  }();
};

template <operation Kind>
  requires KnownIdentity<Kind, float>
struct identity<Kind, sycl::half> : narrow_float_identity<Kind, sycl::half> {};

template <operation Kind, class T, int N>
  requires KnownIdentity<Kind, T>
struct identity<Kind, sycl::vec<T, N>> {
  static constexpr sycl::vec<T, N> value{identity<Kind, T>::value};
};

template <operation Kind, class T, std::size_t N>
  requires KnownIdentity<Kind, T>
struct identity<Kind, sycl::marray<T, N>> {
  static constexpr sycl::marray<T, N> value{identity<Kind, T>::value};
};

/// A logical function object whose result has the type of its operands, as reductions and scans need. True is 1.
template <class Logical, class Array> struct elementwise_logical {
  constexpr Array operator()(const Array& x, const Array& y) const { return elementwise<Array>(Logical{}, x, y); }
};

} // namespace falx::detail

template <class T, int N>
struct std::logical_and<sycl::vec<T, N>> : falx::detail::elementwise_logical<std::logical_and<>, sycl::vec<T, N>> {};
template <class T, int N>
struct std::logical_or<sycl::vec<T, N>> : falx::detail::elementwise_logical<std::logical_or<>, sycl::vec<T, N>> {};
template <class T, std::size_t N>
struct std::logical_and<sycl::marray<T, N>>
    : falx::detail::elementwise_logical<std::logical_and<>, sycl::marray<T, N>> {};
template <class T, std::size_t N>
struct std::logical_or<sycl::marray<T, N>> : falx::detail::elementwise_logical<std::logical_or<>, sycl::marray<T, N>> {
};
