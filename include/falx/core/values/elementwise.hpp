// One view of scalars, vec, swizzles and marray, and the loop that applies a scalar function to any of them.
#pragma once

#include <falx/core/config.hpp>
#include <falx/core/values/half.hpp>

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace sycl {
template <class DataT, int NumElements> class vec;
template <class DataT, std::size_t NumElements> class marray;
} // namespace sycl

namespace falx::detail {

template <class Element, int... Indices> class swizzle_view;

enum class shape_kind : std::uint8_t { scalar, vec, marray };

template <class T> struct scalar_shape {
  using element = T;
  template <class U> using with = U;
  static constexpr std::size_t size = 1;
  static constexpr shape_kind kind = shape_kind::scalar;
};

template <class T, int N> struct vec_shape {
  using element = T;
  template <class U> using with = sycl::vec<U, N>;
  static constexpr std::size_t size = N;
  static constexpr shape_kind kind = shape_kind::vec;
};

template <class T, std::size_t N> struct marray_shape {
  using element = T;
  template <class U> using with = sycl::marray<U, N>;
  static constexpr std::size_t size = N;
  static constexpr shape_kind kind = shape_kind::marray;
};

// Overloads, not specialisations, so that a class derived from vec or marray counts as its base.
template <class X> scalar_shape<std::remove_cv_t<X>> shape_of(...);
template <class X, class T, int N> vec_shape<T, N> shape_of(const sycl::vec<T, N>*);
template <class X, class T, std::size_t N> marray_shape<T, N> shape_of(const sycl::marray<T, N>*);
template <class X, class T, int... Indices>
vec_shape<std::remove_const_t<T>, sizeof...(Indices)> shape_of(const swizzle_view<T, Indices...>*);

/// `element`, `size`, `kind`, and `with<U>`: the type of the same shape that holds `U`. A swizzle counts as a vec.
template <class X> struct shape : decltype(detail::shape_of<X>(std::add_pointer_t<X>{})) {};

template <class X> using element_t = typename shape<X>::element;
template <class X, class U> using rebind_t = typename shape<X>::template with<U>;
/// `X` itself, or the vec that a swizzle stands for.
template <class X> using value_t = rebind_t<X, element_t<X>>;

template <class X>
concept NonScalar = (shape<X>::kind != shape_kind::scalar);
template <class X>
concept VecOrSwizzle = (shape<X>::kind == shape_kind::vec);
template <class X>
concept Marray = (shape<X>::kind == shape_kind::marray);
/// `X` has the shape and the element type of `Like`.
template <class X, class Like>
concept SameValue = std::is_same_v<value_t<X>, value_t<Like>>;

template <class T>
concept Floating = std::is_same_v<T, float> || std::is_same_v<T, double> || std::is_same_v<T, sycl::half>;
template <class T>
concept Integer = std::is_integral_v<T> && !std::is_same_v<T, bool> && sizeof(T) <= sizeof(std::uint64_t);
template <class X>
concept GenFloat = Floating<element_t<X>>;
template <class X>
concept GenInteger = Integer<element_t<X>>;
template <class X>
concept FloatArray = NonScalar<X> && GenFloat<X>;
template <class X>
concept IntegerArray = NonScalar<X> && GenInteger<X>;

/// The signed integer of `Bytes` bytes.
template <std::size_t Bytes>
using sized_int_t = std::conditional_t<
    Bytes == 1, std::int8_t,
    std::conditional_t<Bytes == 2, std::int16_t, std::conditional_t<Bytes == 4, std::int32_t, std::int64_t>>>;
template <std::size_t Bytes> using sized_uint_t = std::make_unsigned_t<sized_int_t<Bytes>>;

/// What a comparison of two `X` gives: bool, an marray of bool, or a vec of signed integers of the element's size.
template <class X>
using mask_t = rebind_t<X, std::conditional_t<VecOrSwizzle<X>, sized_int_t<sizeof(element_t<X>)>, bool>>;

/// Element `i` of `x`. A scalar stands for all elements.
template <class X> FALX_DETAIL_INLINE constexpr decltype(auto) element_at(X& x, [[maybe_unused]] std::size_t i) {
  if constexpr (VecOrSwizzle<X>) {
    return x[static_cast<int>(i)];
  } else if constexpr (Marray<X>) {
    return x[i];
  } else {
    return (x);
  }
}

/// The `Result` whose element i is `f` of element i of each argument.
template <class Result, class F, class... Xs> FALX_DETAIL_INLINE constexpr Result elementwise(F f, const Xs&... xs) {
  Result result{};
  for (std::size_t i = 0; i < shape<Result>::size; ++i)
    element_at(result, i) = static_cast<element_t<Result>>(f(element_at(xs, i)...));
  return result;
}

/// An argument of a vec or marray constructor: an array of the same kind and element, or one element.
template <class Part, class Whole>
concept Subarray = shape<Part>::kind == shape<Whole>::kind && std::is_same_v<element_t<Part>, element_t<Whole>>;
template <class Part, class Whole>
concept ArrayPart = Subarray<Part, Whole> || std::is_convertible_v<const Part&, element_t<Whole>>;
template <class Whole, class... Parts>
concept MadeOf = (ArrayPart<Parts, Whole> && ...) &&
                 ((Subarray<Parts, Whole> ? shape<Parts>::size : 1) + ... + 0) == shape<Whole>::size;

/// Writes the elements of `parts`, one after another, to `out`.
template <class Whole, class... Parts> constexpr void concatenate(element_t<Whole>* out, const Parts&... parts) {
  const auto append = [&out]<class Part>(const Part& part) {
    if constexpr (Subarray<Part, Whole>) {
      for (std::size_t i = 0; i < shape<Part>::size; ++i) *out++ = element_at(part, i);
    } else {
      *out++ = static_cast<element_t<Whole>>(part);
    }
  };
  (append(parts), ...);
}

/// Applies the predicate `f` to arguments of the shape of `Array`. True is -1 in a vec.
template <class Array, class F, class... Xs> constexpr mask_t<Array> elementwise_test(F f, const Xs&... xs) {
  return elementwise<mask_t<Array>>([f](const auto&... e) { return f(e...) ? -1 : 0; }, xs...);
}

} // namespace falx::detail

/// The overload set `name` as a function object.
#define FALX_DETAIL_LIFT(name) [](const auto&... elements) { return name(elements...); }
