// What the collectives may assume of an operator. Any other is only taken to be associative.
#pragma once

#include <falx/core/config.hpp>
#include <falx/core/functional.hpp>

#include <concepts>
#include <cstddef>
#include <type_traits>

namespace falx::detail {

/// Falx states the identities of number types only. A user's sycl::known_identity says nothing of commutativity.
template <class Op, class T>
concept AnyOrderWithIdentity = requires { identity<operation_of<Op, T>, T>::value; };

/// The identity. Adding +0 would turn a -0 into +0.
template <class Op, class T> FALX_DETAIL_INLINE T neutral() {
  if constexpr (std::floating_point<T> && operation_of<Op, T> == operation::plus)
    return -T{};
  else
    return identity<operation_of<Op, T>, T>::value;
}

/// One of SYCL's function objects on numbers, whose operands may come in any order.
template <class Op, class T>
concept AnyOrder =
    AnyOrderWithIdentity<Op, T> || (std::is_arithmetic_v<T> && operation_of<Op, T> != operation::unknown);

/// Swapping the operands changes no bit of the result. That is not so for the minimum of two zeros, nor for a complex
/// product made of fused multiply-adds.
template <class Op, class T>
concept Symmetric = AnyOrder<Op, T> && (std::integral<T> || operation_of<Op, T> == operation::plus ||
                                        (std::floating_point<T> && operation_of<Op, T> == operation::multiplies));

/// `op(left, right)` as a `T`: the transparent function objects promote small integers.
template <class T, class Op> FALX_DETAIL_INLINE T combine_in_order(Op& op, const T& left, const T& right) {
  return static_cast<T>(op(left, right));
}

template <class Iterator> FALX_DETAIL_INLINE decltype(auto) element(const Iterator& first, std::size_t index) {
  return first[static_cast<std::ptrdiff_t>(index)];
}

/// A value-initialised `T`, or zero bytes if it has no default constructor.
template <class T> FALX_DETAIL_INLINE T blank() {
  struct zeros {
    unsigned char bytes[sizeof(T)];
  };
  if constexpr (std::is_default_constructible_v<T>)
    return T();
  else
    return __builtin_bit_cast(T, zeros{});
}

/// The result of an exclusive scan that has no initial value.
template <class T> struct scanned {
  T before; ///< of the members of lower rank; unspecified for rank 0
  T total;  ///< of all members
};

} // namespace falx::detail
