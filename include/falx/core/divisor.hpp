// Division by a number that is fixed for a launch, as a multiplication (Granlund and Montgomery, 1994).
#pragma once

#include <bit>
#include <cstdint>

namespace falx::detail {

class divisor {
public:
  /// A `value` of 0 acts as 1.
  constexpr explicit divisor(std::uint64_t value = 1) noexcept {
    if (value <= 1) return;
    const auto bits = static_cast<unsigned>(std::bit_width(value - 1));
    m_multiplier = static_cast<std::uint64_t>((((wide{1} << bits) - value) << 64U) / value) + 1;
    m_first_shift = 1;
    m_second_shift = bits - 1;
  }

  friend constexpr std::uint64_t operator/(std::uint64_t dividend, const divisor& by) noexcept {
    const auto high = static_cast<std::uint64_t>((wide{dividend} * by.m_multiplier) >> 64U);
    return (high + ((dividend - high) >> by.m_first_shift)) >> by.m_second_shift;
  }

private:
  using wide = __uint128_t;

  std::uint64_t m_multiplier = 1;
  unsigned m_first_shift = 0;
  unsigned m_second_shift = 0;
};

} // namespace falx::detail
