// printf for kernels, from the oneAPI extensions.
#pragma once

#include <falx/core/values/convert.hpp>

#include <cstdio>
#include <type_traits>

namespace falx::detail {

template <class T> auto printf_argument(T x) {
  if constexpr (std::is_scalar_v<T>) {
    return x;
  } else {
    static_assert(Inexact<T>, "printf takes numbers and pointers: print a vec element by element, or use sycl::stream");
    return static_cast<double>(x);
  }
}

} // namespace falx::detail

namespace sycl::ext::oneapi::experimental {

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wformat-nonliteral"
#pragma GCC diagnostic ignored "-Wformat-security"

/// C's printf, which also takes half and bfloat16. The GPU's output appears when the host next waits for it.
template <class... Args> int printf(const char* format, Args... args) {
  return std::printf(format, falx::detail::printf_argument(args)...);
}

#pragma GCC diagnostic pop

} // namespace sycl::ext::oneapi::experimental
