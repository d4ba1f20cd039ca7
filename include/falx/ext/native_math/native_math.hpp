// sycl_ext_oneapi_native_math: a coarse tanh, and a coarse exp2 of half.
#pragma once

#include <falx/core/values/elementwise.hpp>
#include <falx/target/math.hpp>

#include <concepts>

#define SYCL_EXT_ONEAPI_NATIVE_MATH 1

namespace sycl::ext::oneapi::experimental::native {

template <falx::detail::GenFloat X>
  requires(sizeof(falx::detail::element_t<X>) <= sizeof(float))
falx::detail::value_t<X> tanh(const X& x) {
  return falx::detail::elementwise<falx::detail::value_t<X>>(
      [](float element) { return falx::detail::math::native::tanh(element); }, x);
}

template <falx::detail::GenFloat X>
  requires std::same_as<falx::detail::element_t<X>, half>
falx::detail::value_t<X> exp2(const X& x) {
  return falx::detail::elementwise<falx::detail::value_t<X>>(
      [](float element) { return falx::detail::math::native::exp2(element); }, x);
}

} // namespace sycl::ext::oneapi::experimental::native
