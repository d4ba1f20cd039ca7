// The floating-point mode of a thread: its rounding, its traps, and whether it flushes subnormal numbers.
#pragma once

#include <cfenv>

namespace falx::detail::cpu {

/// Gives the thread the default mode for as long as it lives. A thread otherwise has the mode of the one that made it,
/// so results would depend on which thread ran an item.
class default_float_mode {
public:
  default_float_mode() {
    fegetmode(&m_outer);
    fesetmode(FE_DFL_MODE);
  }
  default_float_mode(const default_float_mode&) = delete;
  default_float_mode& operator=(const default_float_mode&) = delete;
  ~default_float_mode() { fesetmode(&m_outer); }

private:
  femode_t m_outer{};
};

} // namespace falx::detail::cpu
