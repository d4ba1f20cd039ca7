// From machine addresses to lines of the user's source. Lines in the headers of Falx and of C++ are passed over.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

namespace falx::detail::check {

/// "file:line" for the call that returns to `address`, then for the calls that it was inlined into. Empty if unknown.
const std::vector<std::string>& lines_at(std::uintptr_t address);

/// The innermost line that leads to this call. Empty if unknown.
std::string calling_line();

/// The calls that are in progress in a work-item.
class call_chain {
public:
  call_chain() = default;

  /// Follows the frame pointers, which checked code has, from `frame` up to `outermost`.
  call_chain(const void* frame, const void* outermost);

  /// Innermost first.
  std::vector<std::string> lines() const;

  /// Whether both come by the same lines. The optimiser may have copied a call, so addresses alone do not tell.
  bool same_place(const call_chain& other) const;

private:
  std::array<std::uintptr_t, 24> m_returns{}; ///< ends at the first 0
};

} // namespace falx::detail::check
