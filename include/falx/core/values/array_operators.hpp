// The operators of vec, swizzles and marray. Each exists wherever the element type has it.
#pragma once

#include <falx/core/functional.hpp>
#include <falx/core/values/elementwise.hpp>

#include <functional>
#include <type_traits>

namespace falx::detail {

/// `Other` is a real number, or an marray of them, beside the marray of complex numbers `Array`.
template <class Other, class Array>
concept RealBeside = requires(element_t<Array> z) { z.imag(); } &&
                     (std::is_same_v<Other, typename element_t<Array>::value_type> ||
                      SameValue<Other, rebind_t<Array, typename element_t<Array>::value_type>>);

/// `Other` can stand beside the array `Array`: it is such an array, or one value for all elements.
template <class Other, class Array>
concept OperandOf = NonScalar<Array> && (SameValue<Other, Array> || RealBeside<Other, Array> ||
                                         std::is_convertible_v<const Other&, element_t<Array>>);

/// The array type in which `A op B` is computed.
template <class A, class B>
  requires OperandOf<B, A> || OperandOf<A, B>
using operands_t = value_t<std::conditional_t<OperandOf<B, A>, A, B>>;

/// An operand as `elementwise` takes it.
template <class Array, class X> FALX_DETAIL_INLINE constexpr decltype(auto) as_operand(const X& x) {
  if constexpr (SameValue<X, Array> || RealBeside<X, Array>) {
    return (x);
  } else {
    return static_cast<element_t<Array>>(x);
  }
}

/// What `x = value` must go through: the array itself where `X` is derived from one, since `X` hides its assignments.
template <class X, class Value = value_t<std::remove_cv_t<X>>>
using assigned_t = std::conditional_t<std::is_base_of_v<Value, X> && !std::is_const_v<X>, Value, X>;

template <class X>
concept WritableArray = NonScalar<std::remove_cvref_t<X>> &&
                        std::is_assignable_v<assigned_t<std::remove_reference_t<X>>&, value_t<std::remove_cvref_t<X>>>;

/// Argument-dependent lookup reaches this namespace through `base`, so other types never meet these templates.
namespace array_operators {

/// The parameter keeps the empty bases of nested arrays distinct, so that they take no space.
template <class Array> struct base {};

#define FALX_DETAIL_BINARY(op, Result, apply)                                                                          \
  template <class A, class B, class Array = operands_t<A, B>>                                                          \
    requires requires(const element_t<Array>& x) { x op x; }                                                           \
  constexpr Result operator op(const A& a, const B& b) {                                                               \
    return apply([](const auto& x, const auto& y) { return x op y; }, as_operand<Array>(a), as_operand<Array>(b));     \
  }
// The default of `B` is the type of a braced list, as in `colour += {r, g, b, a}`.
#define FALX_DETAIL_ARITHMETIC(op)                                                                                     \
  FALX_DETAIL_BINARY(op, Array, elementwise<Array>)                                                                    \
  template <WritableArray A, OperandOf<std::remove_cvref_t<A>> B = value_t<std::remove_cvref_t<A>>>                    \
    requires requires(A a, const B& b) { a op b; }                                                                     \
  constexpr A& operator op## = (A && a, const B& b) {                                                                  \
    static_cast<assigned_t<std::remove_reference_t<A>>&>(a) = a op b;                                                  \
    return a;                                                                                                          \
  }
#define FALX_DETAIL_TEST(op) FALX_DETAIL_BINARY(op, mask_t<Array>, elementwise_test<Array>)
#define FALX_DETAIL_UNARY(op, Result, apply)                                                                           \
  template <NonScalar A>                                                                                               \
    requires requires(const element_t<A>& x) { op x; }                                                                 \
  constexpr Result operator op(const A& a) {                                                                           \
    using promoted = std::conditional_t<std::is_same_v<element_t<A>, bool>, int, element_t<A>>;                        \
    return apply([](const promoted& x) { return op x; }, a);                                                           \
  }
#define FALX_DETAIL_STEP(op)                                                                                           \
  template <WritableArray A>                                                                                           \
    requires requires(element_t<std::remove_cvref_t<A>> x) { op x; }                                                   \
  constexpr A& operator op(A&& a) {                                                                                    \
    for (std::size_t i = 0; i < a.size(); ++i) op element_at(a, i);                                                    \
    return a;                                                                                                          \
  }                                                                                                                    \
  template <WritableArray A>                                                                                           \
    requires requires(A a) { op a; }                                                                                   \
  constexpr value_t<std::remove_cvref_t<A>> operator op(A&& a, int) {                                                  \
    value_t<std::remove_cvref_t<A>> old = a;                                                                           \
    op a;                                                                                                              \
    return old;                                                                                                        \
  }

// clang-format off
FALX_DETAIL_ARITHMETIC(+) FALX_DETAIL_ARITHMETIC(-) FALX_DETAIL_ARITHMETIC(*) FALX_DETAIL_ARITHMETIC(/)
FALX_DETAIL_ARITHMETIC(%) FALX_DETAIL_ARITHMETIC(&) FALX_DETAIL_ARITHMETIC(|) FALX_DETAIL_ARITHMETIC(^)
FALX_DETAIL_ARITHMETIC(<<) FALX_DETAIL_ARITHMETIC(>>)
FALX_DETAIL_TEST(==) FALX_DETAIL_TEST(!=) FALX_DETAIL_TEST(<) FALX_DETAIL_TEST(>) FALX_DETAIL_TEST(<=)
FALX_DETAIL_TEST(>=) FALX_DETAIL_TEST(&&) FALX_DETAIL_TEST(||)
FALX_DETAIL_UNARY(+, value_t<A>, elementwise<value_t<A>>)
FALX_DETAIL_UNARY(-, value_t<A>, elementwise<value_t<A>>)
FALX_DETAIL_UNARY(~, value_t<A>, elementwise<value_t<A>>)
FALX_DETAIL_UNARY(!, mask_t<A>, elementwise_test<A>)
FALX_DETAIL_STEP(++) FALX_DETAIL_STEP(--)
// clang-format on

#undef FALX_DETAIL_BINARY
#undef FALX_DETAIL_ARITHMETIC
#undef FALX_DETAIL_TEST
#undef FALX_DETAIL_UNARY
#undef FALX_DETAIL_STEP

    /// What sycl::minimum and sycl::maximum call.
    template <NonScalar A>
    constexpr A elementwise_min(const A& a, const A& b) {
  return elementwise<A>(FALX_DETAIL_LIFT(detail::smaller), a, b);
}
template <NonScalar A> constexpr A elementwise_max(const A& a, const A& b) {
  return elementwise<A>(FALX_DETAIL_LIFT(detail::larger), a, b);
}

} // namespace array_operators
} // namespace falx::detail
