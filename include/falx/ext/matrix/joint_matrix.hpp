// The class of sycl_ext_oneapi_matrix, and the types of its elements.
#pragma once

#include <falx/ext/bfloat16/bfloat16.hpp>
#include <falx/ext/matrix/tiles.hpp>

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace sycl::ext::oneapi::experimental::matrix {

enum class use { a, b, accumulator };
enum class layout { row_major, col_major, dynamic };

namespace precision {
class tf32;
} // namespace precision

} // namespace sycl::ext::oneapi::experimental::matrix

namespace falx::detail::matrices {

namespace api = sycl::ext::oneapi::experimental::matrix;

template <class T> using stored_t = std::conditional_t<std::same_as<T, api::precision::tf32>, float, T>;

template <class T, api::use Use>
inline constexpr std::uint32_t run_length =
    Use == api::use::accumulator ? 2 : (sizeof(stored_t<T>) < 4 ? 4 / sizeof(stored_t<T>) : 1);

template <class T>
concept Byte = std::same_as<T, std::int8_t> || std::same_as<T, std::uint8_t>;

template <class T>
concept HalfOrFloat = std::same_as<T, sycl::half> || std::same_as<T, float>;

template <class A, class B, class C, class D>
concept Multipliable = (Byte<A> && Byte<B> && std::same_as<C, std::int32_t> && std::same_as<D, C>) ||
                       (std::same_as<A, sycl::half> && std::same_as<B, A> && HalfOrFloat<C> && HalfOrFloat<D>) ||
                       ((std::same_as<A, sycl::ext::oneapi::bfloat16> || std::same_as<A, api::precision::tf32>) &&
                        std::same_as<B, A> && std::same_as<C, float> && std::same_as<D, C>) ||
                       (std::same_as<A, double> && std::same_as<B, A> && std::same_as<C, A> && std::same_as<D, A>);

template <class A, class B, class Sum> constexpr product_kind kind_of() {
  using enum product_kind;
  if (!std::same_as<A, B>) return other;
  if (std::same_as<A, sycl::half>) return std::same_as<Sum, A> ? half : half_to_float;
  if (std::same_as<A, sycl::ext::oneapi::bfloat16>) return bfloat16;
  if (Byte<A>) return std::same_as<A, std::int8_t> ? int8 : uint8;
  return std::same_as<A, double> ? float64 : tf32;
}

struct internals {
  FALX_DETAIL_INLINE static auto& tiles_of(auto& matrix) { return matrix.m_tiles; }
};

} // namespace falx::detail::matrices

namespace sycl::ext::oneapi::experimental::matrix {

/// A small matrix in the registers of a sub-group of 32. Its elements have no values at first.
template <class Group, class T, use Use, std::size_t Rows, std::size_t Cols, layout Layout = layout::dynamic>
struct joint_matrix {
  static_assert(std::same_as<Group, sub_group>, "joint_matrix: the group must be sycl::sub_group");
  static_assert((Use == use::accumulator) == (Layout == layout::dynamic),
                "joint_matrix: an accumulator has layout::dynamic, and an operand row_major or col_major");

private:
  friend falx::detail::matrices::internals;

  falx::detail::matrices::tiles<falx::detail::matrices::stored_t<T>, Use == use::b ? Cols : Rows,
                                Use == use::b ? Rows : Cols, falx::detail::matrices::run_length<T, Use>>
      m_tiles;
};

} // namespace sycl::ext::oneapi::experimental::matrix
