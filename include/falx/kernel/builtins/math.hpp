// The math functions, with their native and half-precision versions.
#pragma once

#include <falx/core/values/elementwise.hpp>
#include <falx/core/values/half.hpp>
#include <falx/core/values/ieee.hpp>
#include <falx/kernel/builtins/define.hpp>
#include <falx/kernel/builtins/formulas.hpp>
#include <falx/target/math.hpp>

#include <bit>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <type_traits>

namespace falx::detail {

template <class Pointer> using output_t = std::remove_reference_t<decltype(*std::declval<Pointer>())>;

/// A plain pointer or a multi_ptr through which a `T` can be written.
template <class Pointer, class T>
concept PointerTo = std::is_same_v<output_t<Pointer>, T>;

/// Applies `f(elements..., Second*)`, which has two results, and writes the second ones to `*out`.
template <class Result, class Pointer, class F, class... Xs> Result with_output(Pointer out, F f, const Xs&... xs) {
  using second = element_t<output_t<Pointer>>;
  Result result{};
  output_t<Pointer> seconds{};
  for (std::size_t i = 0; i < shape<Result>::size; ++i) {
    compute_t<second> value{};
    element_at(result, i) = f(compute_t<element_t<Result>>{element_at(xs, i)}..., &value);
    element_at(seconds, i) = value;
  }
  *out = seconds;
  return result;
}

template <class Code>
using float_of_code_t =
    std::conditional_t<sizeof(Code) == 2, sycl::half, std::conditional_t<sizeof(Code) == 4, float, double>>;

inline sycl::half next_half(sycl::half x, sycl::half toward) {
  if (!(x < toward || x > toward)) return ieee::is_nan(static_cast<float>(x)) ? x : toward;
  constexpr sycl::half least = std::numeric_limits<sycl::half>::denorm_min();
  if (x == 0) return toward > 0 ? least : -least;
  auto bits = std::bit_cast<std::uint16_t>(x);
  return std::bit_cast<sycl::half>((x < toward) == (x > 0) ? ++bits : --bits);
}

} // namespace falx::detail

namespace sycl {

#define FALX_DETAIL_UNARY(name) FALX_DETAIL_FLOAT_BUILTIN(1, name, falx::detail::math::name)
#define FALX_DETAIL_BINARY(name) FALX_DETAIL_FLOAT_BUILTIN(2, name, falx::detail::math::name)
// clang-format off
FALX_DETAIL_LIBM_UNARY(FALX_DETAIL_UNARY) FALX_DETAIL_EXACT_UNARY(FALX_DETAIL_UNARY)
FALX_DETAIL_UNARY(acospi) FALX_DETAIL_UNARY(asinpi) FALX_DETAIL_UNARY(atanpi) FALX_DETAIL_UNARY(cbrt)
FALX_DETAIL_UNARY(cospi) FALX_DETAIL_UNARY(log) FALX_DETAIL_UNARY(rsqrt) FALX_DETAIL_UNARY(sinpi) FALX_DETAIL_UNARY(tanpi)
FALX_DETAIL_LIBM_BINARY(FALX_DETAIL_BINARY) FALX_DETAIL_EXACT_BINARY(FALX_DETAIL_BINARY)
FALX_DETAIL_BINARY(atan2pi) FALX_DETAIL_BINARY(maxmag) FALX_DETAIL_BINARY(minmag) FALX_DETAIL_BINARY(powr)
FALX_DETAIL_FLOAT_BUILTIN(1, lgamma, falx::detail::math::log_gamma)
FALX_DETAIL_FLOAT_BUILTIN(3, mad, falx::detail::math::mad)
FALX_DETAIL_ARRAY_WITH_SCALAR(FloatArray, fmax)
FALX_DETAIL_ARRAY_WITH_SCALAR(FloatArray, fmin)
// clang-format on
#undef FALX_DETAIL_UNARY
#undef FALX_DETAIL_BINARY

    // For these two, float arithmetic does not give half's answer.
    FALX_DETAIL_SCALAR_3(float, fma, falx::detail::math::fma)
        FALX_DETAIL_SCALAR_3(double, fma, falx::detail::math::fma) template <class = void>
        half fma(half a, half b, half c) {
  return falx::detail::math::fma(a, b, c);
}
FALX_DETAIL_ARRAY_3(FloatArray, ::sycl, fma)

FALX_DETAIL_SCALAR_2(float, nextafter, falx::detail::math::nextafter)
FALX_DETAIL_SCALAR_2(double, nextafter, falx::detail::math::nextafter)
template <std::same_as<half> = half> half nextafter(half x, half y) { return falx::detail::next_half(x, y); }
FALX_DETAIL_ARRAY_2(FloatArray, ::sycl, nextafter)

#define FALX_DETAIL_SCALAR_WITH_INT(T, name)                                                                           \
  template <std::same_as<T> = T> T name(T x, int n) {                                                                  \
    return falx::detail::math::name(falx::detail::compute_t<T>{x}, n);                                                 \
  }
#define FALX_DETAIL_WITH_INT(name)                                                                                     \
  FALX_DETAIL_FOR_FLOATS(FALX_DETAIL_SCALAR_WITH_INT, name)                                                            \
  template <falx::detail::FloatArray X, class N>                                                                       \
    requires falx::detail::SameValue<N, falx::detail::rebind_t<X, int>> || std::integral<N>                            \
  falx::detail::value_t<X> name(const X& x, const N& n) {                                                              \
    return falx::detail::elementwise<falx::detail::value_t<X>>(FALX_DETAIL_LIFT(::sycl::name), x, n);                  \
  }
FALX_DETAIL_WITH_INT(ldexp)
FALX_DETAIL_WITH_INT(pown)
FALX_DETAIL_WITH_INT(rootn)
#undef FALX_DETAIL_SCALAR_WITH_INT
#undef FALX_DETAIL_WITH_INT

#define FALX_DETAIL_ILOGB(T, ...)                                                                                      \
  template <std::same_as<T> = T> int ilogb(T x) { return falx::detail::math::ilogb(falx::detail::compute_t<T>{x}); }
FALX_DETAIL_FOR_FLOATS(FALX_DETAIL_ILOGB, )
#undef FALX_DETAIL_ILOGB

template <falx::detail::FloatArray X> falx::detail::rebind_t<X, int> ilogb(const X& x) {
  return falx::detail::elementwise<falx::detail::rebind_t<X, int>>(FALX_DETAIL_LIFT(::sycl::ilogb), x);
}

template <falx::detail::GenInteger X, class Code = falx::detail::element_t<X>>
  requires(std::is_unsigned_v<Code> && sizeof(Code) > 1)
auto nan(X nancode) {
  using result = falx::detail::float_of_code_t<Code>;
  const auto with_code = [](Code code) {
    constexpr auto quiet = std::bit_cast<Code>(std::numeric_limits<result>::quiet_NaN());
    return std::bit_cast<result>(static_cast<Code>(quiet | (code & (std::numeric_limits<Code>::max() >> 1U))));
  };
  return falx::detail::elementwise<falx::detail::rebind_t<X, result>>(with_code, nancode);
}

// For what only converts to a code.
template <class = void> half nan(std::uint16_t nancode) { return sycl::nan<std::uint16_t, std::uint16_t>(nancode); }
template <class = void> float nan(std::uint32_t nancode) { return sycl::nan<std::uint32_t, std::uint32_t>(nancode); }
template <class = void> double nan(std::uint64_t nancode) { return sycl::nan<std::uint64_t, std::uint64_t>(nancode); }

// The functions with a second result. Where that has the type of the first, the pointer chooses the overload.

template <class Pointer, falx::detail::GenFloat X = falx::detail::output_t<Pointer>>
X fract(const std::type_identity_t<X>& x, Pointer iptr) {
  return falx::detail::with_output<X>(iptr, FALX_DETAIL_LIFT(falx::detail::math::fract<falx::detail::element_t<X>>), x);
}

template <class Pointer, falx::detail::GenFloat X = falx::detail::output_t<Pointer>>
X modf(const std::type_identity_t<X>& x, Pointer iptr) {
  return falx::detail::with_output<X>(iptr, FALX_DETAIL_LIFT(falx::detail::math::modf), x);
}

template <class Pointer, falx::detail::GenFloat X = falx::detail::output_t<Pointer>>
X sincos(const std::type_identity_t<X>& x, Pointer cosval) {
  const auto sine_and_cosine = []<class T>(T angle, T* cosine) {
    T sine = 0;
    falx::detail::math::sincos(angle, &sine, cosine);
    return sine;
  };
  return falx::detail::with_output<X>(cosval, sine_and_cosine, x);
}

template <falx::detail::GenFloat X, falx::detail::PointerTo<falx::detail::rebind_t<X, int>> Pointer>
falx::detail::value_t<X> frexp(X x, Pointer exp) {
  return falx::detail::with_output<falx::detail::value_t<X>>(exp, FALX_DETAIL_LIFT(falx::detail::math::frexp), x);
}

template <falx::detail::GenFloat X, falx::detail::PointerTo<falx::detail::rebind_t<X, int>> Pointer>
falx::detail::value_t<X> lgamma_r(X x, Pointer signp) {
  return falx::detail::with_output<falx::detail::value_t<X>>(signp, FALX_DETAIL_LIFT(falx::detail::math::lgamma_r), x);
}

template <falx::detail::GenFloat X, falx::detail::PointerTo<falx::detail::rebind_t<X, int>> Pointer>
falx::detail::value_t<X> remquo(X x, const falx::detail::value_t<X>& y, Pointer quo) {
  return falx::detail::with_output<falx::detail::value_t<X>>(quo, FALX_DETAIL_LIFT(falx::detail::math::remquo), x, y);
}

// The same with the specification's template parameters, for calls that spell them out. No other call finds these.
#define FALX_DETAIL_SPELT_FOR_ARRAYS(name)                                                                             \
  template <falx::detail::FloatArray X, falx::detail::PointerTo<falx::detail::value_t<X>> Pointer>                     \
  falx::detail::value_t<X> name(const X& x, std::type_identity_t<Pointer> second) {                                    \
    return ::sycl::name(x, second);                                                                                    \
  }
#define FALX_DETAIL_SPELT_FOR_SCALARS(name)                                                                            \
  template <falx::detail::PointerTo<int> Pointer, falx::detail::Floating X>                                            \
  X name(X x, std::type_identity_t<Pointer> second) {                                                                  \
    return ::sycl::name(x, second);                                                                                    \
  }
FALX_DETAIL_SPELT_FOR_ARRAYS(fract)
FALX_DETAIL_SPELT_FOR_ARRAYS(modf)
FALX_DETAIL_SPELT_FOR_ARRAYS(sincos)
FALX_DETAIL_SPELT_FOR_SCALARS(frexp)
FALX_DETAIL_SPELT_FOR_SCALARS(lgamma_r)
#undef FALX_DETAIL_SPELT_FOR_ARRAYS
#undef FALX_DETAIL_SPELT_FOR_SCALARS

template <falx::detail::PointerTo<int> Pointer, falx::detail::Floating X>
X remquo(X x, std::type_identity_t<X> y, std::type_identity_t<Pointer> quo) {
  return sycl::remquo(x, y, quo);
}

template <falx::detail::FloatArray X, falx::detail::SameValue<X> Y,
          falx::detail::PointerTo<falx::detail::rebind_t<X, int>> Pointer>
falx::detail::value_t<X> remquo(const X& x, const Y& y, std::type_identity_t<Pointer> quo) {
  return sycl::remquo(x, y, quo);
}

// Both coarse families take float alone. The half-precision one gives full precision.
#define FALX_DETAIL_COARSE(arity, name, precise)                                                                       \
  namespace native {                                                                                                   \
  FALX_DETAIL_SCALAR_##arity(float, name, falx::detail::math::native::name) FALX_DETAIL_ARRAY_                         \
      ##arity(SingleArray, ::sycl::native, name)                                                                       \
  }                                                                                                                    \
  namespace half_precision {                                                                                           \
  FALX_DETAIL_SCALAR_##arity(float, name, precise) FALX_DETAIL_ARRAY_                                                  \
      ##arity(SingleArray, ::sycl::half_precision, name)                                                               \
  }
#define FALX_DETAIL_UNARY(name) FALX_DETAIL_COARSE(1, name, falx::detail::math::name)
// clang-format off
FALX_DETAIL_UNARY(cos) FALX_DETAIL_UNARY(exp) FALX_DETAIL_UNARY(exp2) FALX_DETAIL_UNARY(exp10) FALX_DETAIL_UNARY(log)
FALX_DETAIL_UNARY(log2) FALX_DETAIL_UNARY(log10) FALX_DETAIL_UNARY(rsqrt) FALX_DETAIL_UNARY(sin)
FALX_DETAIL_UNARY(sqrt) FALX_DETAIL_UNARY(tan)
FALX_DETAIL_COARSE(2, powr, falx::detail::math::powr)
FALX_DETAIL_COARSE(2, divide, falx::detail::math::divide)
FALX_DETAIL_UNARY(recip)
// clang-format on
#undef FALX_DETAIL_UNARY
#undef FALX_DETAIL_COARSE

} // namespace sycl
