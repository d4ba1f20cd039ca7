// The switches of checked mode.
#pragma once

#include <cstdint>
#include <optional>

namespace falx::detail::check {

/// Whether some file of the program was built with --falx-check.
bool is_enabled();

/// FALX_CHECK_SEED, if it is set. Throws if it is malformed.
std::optional<std::uint64_t> seed();

/// An order of [0, count) that the seed chooses.
class shuffled_order {
public:
  shuffled_order(std::uint64_t count, std::uint64_t seed);

  std::uint64_t operator[](std::uint64_t place) const {
    return static_cast<std::uint64_t>(((__uint128_t{place} * m_step) + m_first) % m_count);
  }

private:
  std::uint64_t m_count;
  std::uint64_t m_first;
  std::uint64_t m_step;
};

} // namespace falx::detail::check
