// The dot product of the four bytes of two words, added to a third.
#pragma once

#include <falx/core/config.hpp>

#include <array>
#include <bit>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace falx::detail::target {

template <class Word>
using bytes_of = std::array<std::conditional_t<std::is_signed_v<Word>, std::int8_t, std::uint8_t>, 4>;

/// The bytes of a signed word are signed. The sum wraps around.
template <std::integral A, std::integral B>
  requires(sizeof(A) == 4 && sizeof(B) == 4)
FALX_DETAIL_INLINE std::int32_t dot_bytes(A a, B b, std::int32_t sum) {
#if FALX_DETAIL_GPU_PASS
  if constexpr (std::is_signed_v<A> && std::is_signed_v<B>)
    asm("dp4a.s32.s32 %0, %1, %2, %0;" : "+r"(sum) : "r"(a), "r"(b));
  else if constexpr (std::is_signed_v<A>)
    asm("dp4a.s32.u32 %0, %1, %2, %0;" : "+r"(sum) : "r"(a), "r"(b));
  else if constexpr (std::is_signed_v<B>)
    asm("dp4a.u32.s32 %0, %1, %2, %0;" : "+r"(sum) : "r"(a), "r"(b));
  else
    asm("dp4a.u32.u32 %0, %1, %2, %0;" : "+r"(sum) : "r"(a), "r"(b));
  return sum;
#else
  const auto left = std::bit_cast<bytes_of<A>>(a);
  const auto right = std::bit_cast<bytes_of<B>>(b);
  int products = 0;
  for (std::size_t i = 0; i < 4; ++i) products += left[i] * right[i];
  return static_cast<std::int32_t>(static_cast<std::uint32_t>(sum) + static_cast<std::uint32_t>(products));
#endif
}

} // namespace falx::detail::target
