// SYCL's function objects and their identities.
#pragma once

#include <concepts>
#include <functional>
#include <limits>
#include <type_traits>
#include <utility>

namespace falx::detail {

/// A type such as vec or marray, whose comparisons give one answer per element. It opts in with the hidden friends
/// `elementwise_min(a, b)` and `elementwise_max(a, b)`.
template <class T>
concept ElementwiseOrdered = requires(const T& x) { elementwise_min(x, x); };

template <class T> constexpr T smaller(const T& x, const T& y) {
  if constexpr (ElementwiseOrdered<T>)
    return elementwise_min(x, y);
  else
    return y < x ? y : x;
}

template <class T> constexpr T larger(const T& x, const T& y) {
  if constexpr (ElementwiseOrdered<T>)
    return elementwise_max(x, y);
  else
    return x < y ? y : x;
}

} // namespace falx::detail

namespace sycl {

// The same types as the standard library's, so that either spelling takes every fast path.
using std::bit_and;
using std::bit_or;
using std::bit_xor;
using std::logical_and;
using std::logical_or;
using std::multiplies;
using std::plus;

template <class T = void> struct minimum {
  constexpr T operator()(const T& x, const T& y) const { return falx::detail::smaller(x, y); }
};

template <> struct minimum<void> {
  using is_transparent = void;
  template <class T, class U> constexpr std::common_type_t<T, U> operator()(const T& x, const U& y) const {
    return falx::detail::smaller<std::common_type_t<T, U>>(x, y);
  }
};

template <class T = void> struct maximum {
  constexpr T operator()(const T& x, const T& y) const { return falx::detail::larger(x, y); }
};

template <> struct maximum<void> {
  using is_transparent = void;
  template <class T, class U> constexpr std::common_type_t<T, U> operator()(const T& x, const U& y) const {
    return falx::detail::larger<std::common_type_t<T, U>>(x, y);
  }
};

namespace ext::oneapi {
using sycl::bit_and;
using sycl::bit_or;
using sycl::bit_xor;
using sycl::logical_and;
using sycl::logical_or;
using sycl::maximum;
using sycl::minimum;
using sycl::multiplies;
using sycl::plus;
} // namespace ext::oneapi

} // namespace sycl

namespace falx::detail {

/// The operators that Falx knows to be associative and commutative.
enum class operation { unknown, plus, multiplies, bit_and, bit_or, bit_xor, logical_and, logical_or, minimum, maximum };

template <class Op, template <class> class Family, class T>
concept OperatorOf = std::same_as<Op, Family<void>> || std::same_as<Op, Family<T>>;

/// Which of SYCL's function objects `Op` is, when applied to `T`. Commutativity follows only for numeric `T`.
template <class Op, class T>
inline constexpr operation operation_of = [] {
  using op = std::remove_cvref_t<Op>;
  using value = std::remove_cv_t<T>;
  if (OperatorOf<op, sycl::plus, value>) return operation::plus;
  if (OperatorOf<op, sycl::multiplies, value>) return operation::multiplies;
  if (OperatorOf<op, sycl::bit_and, value>) return operation::bit_and;
  if (OperatorOf<op, sycl::bit_or, value>) return operation::bit_or;
  if (OperatorOf<op, sycl::bit_xor, value>) return operation::bit_xor;
  if (OperatorOf<op, sycl::logical_and, value>) return operation::logical_and;
  if (OperatorOf<op, sycl::logical_or, value>) return operation::logical_or;
  if (OperatorOf<op, sycl::minimum, value>) return operation::minimum;
  if (OperatorOf<op, sycl::maximum, value>) return operation::maximum;
  return operation::unknown;
}();

/// Has a static constexpr member `value` where `Kind` has an identity in `T`. Other numeric types specialise it.
template <operation Kind, class T> struct identity {};

template <operation Kind, class T>
concept ArithmeticIdentity =
    std::is_arithmetic_v<T> &&
    (Kind == operation::plus || Kind == operation::multiplies || Kind == operation::minimum ||
     Kind == operation::maximum ||
     (std::integral<T> && (Kind == operation::bit_and || Kind == operation::bit_or || Kind == operation::bit_xor)) ||
     (std::same_as<T, bool> && (Kind == operation::logical_and || Kind == operation::logical_or)));

template <operation Kind, class T>
  requires ArithmeticIdentity<Kind, T>
struct identity<Kind, T> {
  static constexpr T value = [] {
    using limits = std::numeric_limits<T>;
    // A program built with -ffinite-math-only may not hold an infinity.
    constexpr bool infinite = limits::has_infinity && __FINITE_MATH_ONLY__ == 0;
    if constexpr (Kind == operation::minimum && infinite)
      return limits::infinity();
    else if constexpr (Kind == operation::minimum)
      return limits::max();
    else if constexpr (Kind == operation::maximum && infinite)
      return -limits::infinity();
    else if constexpr (Kind == operation::maximum)
      return limits::lowest();
    else if constexpr (Kind == operation::bit_and)
      return static_cast<T>(-1);
    else
      return static_cast<T>(Kind == operation::multiplies || Kind == operation::logical_and);
  }();
};

} // namespace falx::detail

namespace sycl {

template <class BinaryOperation, class AccumulatorT>
struct known_identity : falx::detail::identity<falx::detail::operation_of<BinaryOperation, AccumulatorT>,
                                               std::remove_cv_t<AccumulatorT>> {};

template <class BinaryOperation, class AccumulatorT>
inline constexpr AccumulatorT known_identity_v = known_identity<BinaryOperation, AccumulatorT>::value;

template <class BinaryOperation, class AccumulatorT> struct has_known_identity : std::bool_constant < requires {
  known_identity<BinaryOperation, AccumulatorT>::value;
}>{};

template <class BinaryOperation, class AccumulatorT>
inline constexpr bool has_known_identity_v = has_known_identity<BinaryOperation, AccumulatorT>::value;

} // namespace sycl
