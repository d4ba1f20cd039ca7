// sycl_ext_oneapi_matrix: the functions of joint_matrix. All of a sub-group calls each, with the same arguments.
#pragma once

#include <falx/core/multi_ptr.hpp>
#include <falx/ext/matrix/joint_matrix.hpp>
#include <falx/ext/matrix/product.hpp>
#include <falx/ext/matrix/transfer.hpp>
#include <falx/ext/prefetch/prefetch.hpp>
#include <falx/kernel/kernel_error.hpp>

#include <bit>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <type_traits>

#define SYCL_EXT_ONEAPI_MATRIX 1

namespace falx::detail::matrices {

template <class Pointee, class T>
concept StorageOf = std::same_as<std::remove_const_t<Pointee>, stored_t<T>>;

/// Where values leave a matrix. With fewer lanes, a part of it is missing.
FALX_DETAIL_INLINE void expect_all_lanes(const sycl::sub_group& group) {
  if (group.get_local_linear_range() != lanes) [[unlikely]]
    kernel_error("joint_matrix needs sub-groups of 32 items; make the work-group a multiple of 32, and ask for no "
                 "other size of sub-group");
}

} // namespace falx::detail::matrices

namespace sycl::ext::oneapi::experimental::matrix {

template <class Group, class T, use Use, std::size_t Rows, std::size_t Cols, layout Layout,
          std::convertible_to<falx::detail::matrices::stored_t<T>> Value>
FALX_DETAIL_INLINE void joint_matrix_fill(Group, joint_matrix<Group, T, Use, Rows, Cols, Layout>& matrix, Value value) {
  falx::detail::matrices::internals::tiles_of(matrix).generate([value](std::uint32_t, std::uint32_t) { return value; });
}

template <class Group, class T, use Use, std::size_t Rows, std::size_t Cols, layout Layout,
          falx::detail::matrices::StorageOf<T> Pointee, access::address_space Space, access::decorated IsDecorated>
  requires(Layout != layout::dynamic)
FALX_DETAIL_INLINE void joint_matrix_load(Group group, joint_matrix<Group, T, Use, Rows, Cols, Layout>& matrix,
                                          multi_ptr<Pointee, Space, IsDecorated> from, std::size_t stride) {
  namespace detail = falx::detail::matrices;
  constexpr bool by_columns = (Layout == layout::col_major) != (Use == use::b);
  detail::load<by_columns, Space == access::address_space::local_space, Use == use::a>(
      group.get_local_linear_id(), detail::internals::tiles_of(matrix), from.get(), stride);
}

template <class Group, class T, std::size_t Rows, std::size_t Cols, falx::detail::matrices::StorageOf<T> Pointee,
          access::address_space Space, access::decorated IsDecorated>
FALX_DETAIL_INLINE void joint_matrix_load(Group group, joint_matrix<Group, T, use::accumulator, Rows, Cols>& matrix,
                                          multi_ptr<Pointee, Space, IsDecorated> from, std::size_t stride,
                                          layout order) {
  namespace detail = falx::detail::matrices;
  constexpr bool is_local = Space == access::address_space::local_space;
  auto& own = detail::internals::tiles_of(matrix);
  if (order == layout::col_major)
    detail::load<true, is_local>(group.get_local_linear_id(), own, from.get(), stride);
  else
    detail::load<false, is_local>(group.get_local_linear_id(), own, from.get(), stride);
}

template <class Group, class T, std::size_t Rows, std::size_t Cols, access::address_space Space,
          access::decorated IsDecorated>
FALX_DETAIL_INLINE void joint_matrix_store(Group group,
                                           const joint_matrix<Group, T, use::accumulator, Rows, Cols>& matrix,
                                           multi_ptr<falx::detail::matrices::stored_t<T>, Space, IsDecorated> to,
                                           std::size_t stride, layout order) {
  namespace detail = falx::detail::matrices;
  detail::expect_all_lanes(group);
  if (order == layout::col_major)
    detail::store<true>(group.get_local_linear_id(), detail::internals::tiles_of(matrix), to.get(), stride);
  else
    detail::store<false>(group.get_local_linear_id(), detail::internals::tiles_of(matrix), to.get(), stride);
}

/// Between different uses or sizes of element it may take shuffles, but not from an accumulator to a 16-bit `use::a`.
template <class Group, class From, class To, std::size_t Rows, std::size_t Cols, use FromUse, use ToUse,
          layout FromLayout, layout ToLayout>
FALX_DETAIL_INLINE void joint_matrix_copy(Group group,
                                          const joint_matrix<Group, From, FromUse, Rows, Cols, FromLayout>& from,
                                          joint_matrix<Group, To, ToUse, Rows, Cols, ToLayout>& to) {
  namespace detail = falx::detail::matrices;
  detail::convert<(FromUse == use::b) != (ToUse == use::b)>(group, detail::internals::tiles_of(from),
                                                            detail::internals::tiles_of(to));
}

/// result = left * right + start. `result` may be `start`.
template <class Group, class A, class B, class C, class D, std::size_t M, std::size_t K, std::size_t N, layout LayoutA,
          layout LayoutB>
FALX_DETAIL_INLINE void joint_matrix_mad(Group group, joint_matrix<Group, D, use::accumulator, M, N>& result,
                                         const joint_matrix<Group, A, use::a, M, K, LayoutA>& left,
                                         const joint_matrix<Group, B, use::b, K, N, LayoutB>& right,
                                         const joint_matrix<Group, C, use::accumulator, M, N>& start) {
  namespace detail = falx::detail::matrices;
  static_assert(detail::Multipliable<A, B, C, D>,
                "joint_matrix_mad: operands of half give half or float, of bfloat16 or tf32 float, of 8-bit integers "
                "int32_t, and of double double");
  using sum = std::conditional_t<std::same_as<C, D>, C, float>;
  joint_matrix<Group, sum, use::accumulator, M, N> sums;
  joint_matrix_copy(group, start, sums);
  detail::multiply<detail::kind_of<A, B, sum>()>(group, detail::internals::tiles_of(sums),
                                                 detail::internals::tiles_of(left), detail::internals::tiles_of(right));
  joint_matrix_copy(group, sums, result);
}

/// Calls `function` once for each element, in one of the sub-group's items.
template <class Group, class T, use Use, std::size_t Rows, std::size_t Cols, layout Layout,
          std::invocable<falx::detail::matrices::stored_t<T>&> Function>
FALX_DETAIL_INLINE void joint_matrix_apply(Group group, joint_matrix<Group, T, Use, Rows, Cols, Layout>& matrix,
                                           Function&& function) { // NOLINT(*-missing-std-forward): called many times
  falx::detail::matrices::expect_all_lanes(group);
  auto& own = falx::detail::matrices::internals::tiles_of(matrix);
  own.generate([&](std::uint32_t tile, std::uint32_t i) {
    auto element = own.get(tile)[i];
    function(element);
    return element;
  });
}

/// The same with the elements at one place of two accumulators.
template <class Group, class T, class U, std::size_t Rows, std::size_t Cols,
          std::invocable<falx::detail::matrices::stored_t<T>&, falx::detail::matrices::stored_t<U>&> Function>
FALX_DETAIL_INLINE void joint_matrix_apply(Group group, joint_matrix<Group, T, use::accumulator, Rows, Cols>& first,
                                           joint_matrix<Group, U, use::accumulator, Rows, Cols>& second,
                                           Function&& function) { // NOLINT(*-missing-std-forward): called many times
  falx::detail::matrices::expect_all_lanes(group);
  auto& one = falx::detail::matrices::internals::tiles_of(first);
  auto& other = falx::detail::matrices::internals::tiles_of(second);
  other.generate([&](std::uint32_t tile, std::uint32_t i) {
    auto ones = one.get(tile);
    auto element = other.get(tile)[i];
    function(ones[i], element);
    one.set(tile, ones);
    return element;
  });
}

template <std::size_t Rows, std::size_t Cols, class Group, class T,
          falx::detail::prefetching::Hints Properties = empty_properties_t>
void joint_matrix_prefetch(Group group, T* first, std::size_t stride, layout order, Properties hints = {}) {
  const bool by_columns = order == layout::col_major;
  for (std::size_t i = group.get_local_linear_id(); i < (by_columns ? Cols : Rows); i += group.get_local_linear_range())
    experimental::prefetch(first + (i * stride), by_columns ? Rows : Cols, hints);
}

/// To nearest, ties to even.
inline float round_to_tf32(float x) {
  constexpr std::uint32_t kept = falx::detail::matrices::tf32_bits;
  const auto bits = std::bit_cast<std::uint32_t>(x);
  const bool is_nan = (bits & 0x7FFF'FFFFU) > 0x7F80'0000U;
  return std::bit_cast<float>((is_nan ? bits | 0x40'0000U : bits + (~kept >> 1U) + ((bits >> 13U) & 1U)) & kept);
}

} // namespace sycl::ext::oneapi::experimental::matrix
