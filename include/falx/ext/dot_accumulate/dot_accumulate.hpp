// sycl_ext_oneapi_dot_accumulate: the dot product of four pairs of bytes, added to an integer.
#pragma once

#include <falx/core/values/vec.hpp>
#include <falx/target/dot_bytes.hpp>

#include <bit>
#include <concepts>
#include <cstdint>
#include <type_traits>

#define SYCL_EXT_ONEAPI_DOT_ACCUMULATE 1

namespace falx::detail {

template <class T>
concept ByteInteger = Integer<T> && sizeof(T) == 1;

template <ByteInteger T> using four_packed_t = std::conditional_t<std::is_signed_v<T>, std::int32_t, std::uint32_t>;

} // namespace falx::detail

namespace sycl::ext::oneapi {

// A signed word holds four signed bytes.
inline std::int32_t dot_acc(std::int32_t a, std::int32_t b, std::int32_t sum) {
  return falx::detail::target::dot_bytes(a, b, sum);
}
inline std::int32_t dot_acc(std::int32_t a, std::uint32_t b, std::int32_t sum) {
  return falx::detail::target::dot_bytes(a, b, sum);
}
inline std::int32_t dot_acc(std::uint32_t a, std::int32_t b, std::int32_t sum) {
  return falx::detail::target::dot_bytes(a, b, sum);
}
inline std::int32_t dot_acc(std::uint32_t a, std::uint32_t b, std::int32_t sum) {
  return falx::detail::target::dot_bytes(a, b, sum);
}

template <falx::detail::ByteInteger A, falx::detail::ByteInteger B>
std::int32_t dot_acc(vec<A, 4> a, vec<B, 4> b, std::int32_t sum) {
  return falx::detail::target::dot_bytes(std::bit_cast<falx::detail::four_packed_t<A>>(a),
                                         std::bit_cast<falx::detail::four_packed_t<B>>(b), sum);
}

} // namespace sycl::ext::oneapi
