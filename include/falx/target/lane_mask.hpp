// A set of the lanes of one sub-group.
#pragma once

#include <falx/core/config.hpp>

#include <bit>
#include <cstdint>
#include <type_traits>

namespace falx::detail {

class lane_mask {
public:
  /// Lane i is bit i. It has room for the target's largest sub-group.
  using word = std::conditional_t<offload_pass, std::uint32_t, std::uint64_t>;
  static constexpr std::uint32_t width = 8 * sizeof(word);

  lane_mask() = default;
  FALX_DETAIL_INLINE constexpr explicit lane_mask(word bits) : m_bits(bits) {}

  FALX_DETAIL_INLINE static constexpr lane_mask all() { return lane_mask(~word{}); }
  FALX_DETAIL_INLINE static constexpr lane_mask only(std::uint32_t lane) { return lane_mask(word{1} << lane); }
  FALX_DETAIL_INLINE static constexpr lane_mask below(std::uint32_t lane) { return lane_mask((word{1} << lane) - 1); }
  FALX_DETAIL_INLINE static constexpr lane_mask above(std::uint32_t lane) { return lane_mask(~word{1} << lane); }

  /// `count` lanes from `start` on. Unlike below(), it can give them all, and cannot give none.
  FALX_DETAIL_INLINE static constexpr lane_mask run(std::uint32_t start, std::uint32_t count) {
    return lane_mask(~word{} >> (width - count) << start);
  }

  [[nodiscard]] FALX_DETAIL_INLINE constexpr word bits() const { return m_bits; }
  [[nodiscard]] FALX_DETAIL_INLINE constexpr bool empty() const { return m_bits == 0; }
  [[nodiscard]] FALX_DETAIL_INLINE constexpr std::uint32_t count() const {
    return static_cast<std::uint32_t>(std::popcount(m_bits));
  }

  /// `lane` may be any number.
  [[nodiscard]] FALX_DETAIL_INLINE constexpr bool contains(std::uint32_t lane) const {
    return lane < width && ((m_bits >> lane) & 1U) != 0;
  }

  /// How many of the lanes are below `lane`.
  [[nodiscard]] FALX_DETAIL_INLINE constexpr std::uint32_t rank(std::uint32_t lane) const {
    return (*this & below(lane)).count();
  }

  // These need a mask that is not empty, which spares the test that std::countr_zero makes.
  [[nodiscard]] FALX_DETAIL_INLINE constexpr std::uint32_t lowest() const {
    return static_cast<std::uint32_t>(width == 32 ? __builtin_ctz(low_half()) : __builtin_ctzll(m_bits));
  }
  [[nodiscard]] FALX_DETAIL_INLINE constexpr std::uint32_t highest() const {
    return width - 1 - static_cast<std::uint32_t>(width == 32 ? __builtin_clz(low_half()) : __builtin_clzll(m_bits));
  }

  /// The lane whose rank is `wanted`, in a sub-group of `lanes`.
  [[nodiscard]] FALX_DETAIL_INLINE constexpr std::uint32_t nth(std::uint32_t wanted, std::uint32_t lanes) const {
    if (__builtin_constant_p(wanted) != 0 && wanted == 0) return lowest();
    std::uint32_t lane = 0;
    for (std::uint32_t step = lanes / 2; step != 0; step /= 2)
      if (rank(lane + step) <= wanted) lane += step;
    return lane;
  }

  FALX_DETAIL_INLINE friend constexpr lane_mask operator&(lane_mask a, lane_mask b) {
    return lane_mask(a.m_bits & b.m_bits);
  }
  FALX_DETAIL_INLINE friend constexpr lane_mask operator|(lane_mask a, lane_mask b) {
    return lane_mask(a.m_bits | b.m_bits);
  }
  FALX_DETAIL_INLINE constexpr lane_mask operator~() const { return lane_mask(~m_bits); }
  FALX_DETAIL_INLINE friend constexpr bool operator==(lane_mask a, lane_mask b) { return a.m_bits == b.m_bits; }

private:
  [[nodiscard]] FALX_DETAIL_INLINE constexpr unsigned low_half() const { return static_cast<unsigned>(m_bits); }

  word m_bits = 0;
};

/// Where a lane finds the source of a shuffle: so many lanes above or below itself, or at its number xor some bits.
enum class lane_step : std::uint8_t { above, below, flipped };

} // namespace falx::detail
