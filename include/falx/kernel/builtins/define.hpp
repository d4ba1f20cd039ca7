// Turns a scalar function into a SYCL built-in for float, double and half, and for vec, swizzles and marray of them.
//
// The scalar overloads take their arguments by implicit conversion, as the specification's do, yet are templates.
// So under `using namespace sycl` a call that C's or std's function of the same name also fits is not ambiguous.
// The parameter also serves programs from SYCL 1.2.1, which choose an overload as in `sycl::pow<double>(2, n)`.
#pragma once

#include <falx/core/values/elementwise.hpp>
#include <falx/core/values/half.hpp>

#include <concepts>
#include <type_traits>

namespace falx::detail {

/// The type in which functions of `T` are computed.
template <class T> using compute_t = std::conditional_t<sizeof(T) < sizeof(float), float, T>;

template <class X>
concept SingleArray = NonScalar<X> && std::is_same_v<element_t<X>, float>;

} // namespace falx::detail

#define FALX_DETAIL_FOR_FLOATS(X, ...) X(float, __VA_ARGS__) X(double, __VA_ARGS__) X(::sycl::half, __VA_ARGS__)

#define FALX_DETAIL_SCALAR_1(T, name, function)                                                                        \
  template <std::same_as<T> = T> T name(T x) { return function(falx::detail::compute_t<T>{x}); }
#define FALX_DETAIL_SCALAR_2(T, name, function)                                                                        \
  template <std::same_as<T> = T> T name(T x, T y) {                                                                    \
    return function(falx::detail::compute_t<T>{x}, falx::detail::compute_t<T>{y});                                     \
  }
#define FALX_DETAIL_SCALAR_3(T, name, function)                                                                        \
  template <std::same_as<T> = T> T name(T x, T y, T z) {                                                               \
    return function(falx::detail::compute_t<T>{x}, falx::detail::compute_t<T>{y}, falx::detail::compute_t<T>{z});      \
  }

/// The element-wise overloads of the scalar function `space::name`, for arrays that satisfy `Array`.
#define FALX_DETAIL_ARRAY_1(Array, space, name)                                                                        \
  template <falx::detail::Array X> falx::detail::value_t<X> name(const X& x) {                                         \
    return falx::detail::elementwise<falx::detail::value_t<X>>(FALX_DETAIL_LIFT(space::name), x);                      \
  }
#define FALX_DETAIL_ARRAY_2(Array, space, name)                                                                        \
  template <falx::detail::Array X, falx::detail::SameValue<X> Y>                                                       \
  falx::detail::value_t<X> name(const X& x, const Y& y) {                                                              \
    return falx::detail::elementwise<falx::detail::value_t<X>>(FALX_DETAIL_LIFT(space::name), x, y);                   \
  }
#define FALX_DETAIL_ARRAY_3(Array, space, name)                                                                        \
  template <falx::detail::Array X, falx::detail::SameValue<X> Y, falx::detail::SameValue<X> Z>                         \
  falx::detail::value_t<X> name(const X& x, const Y& y, const Z& z) {                                                  \
    return falx::detail::elementwise<falx::detail::value_t<X>>(FALX_DETAIL_LIFT(space::name), x, y, z);                \
  }
/// The overload whose second argument is one scalar for all elements.
#define FALX_DETAIL_ARRAY_WITH_SCALAR(Array, name)                                                                     \
  template <falx::detail::Array X> falx::detail::value_t<X> name(const X& x, falx::detail::element_t<X> y) {           \
    return falx::detail::elementwise<falx::detail::value_t<X>>(FALX_DETAIL_LIFT(::sycl::name), x, y);                  \
  }

/// All overloads of `sycl::name`, a function of `arity` floating-point arguments that `function` computes.
#define FALX_DETAIL_FLOAT_BUILTIN(arity, name, function)                                                               \
  FALX_DETAIL_FOR_FLOATS(FALX_DETAIL_SCALAR_##arity, name, function)                                                   \
  FALX_DETAIL_ARRAY_##arity(FloatArray, ::sycl, name)
