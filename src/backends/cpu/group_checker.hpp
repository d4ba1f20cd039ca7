// Watches the work-groups that one thread runs in checked mode. Each finding is thrown as an errc::kernel.
#pragma once

#include "backends/cpu/rendezvous.hpp"
#include "check/race_detector.hpp"
#include "check/source_lines.hpp"

namespace falx::detail::cpu {

class group_checker final : public collective_observer {
public:
  check::race_detector& races() { return m_races; }

  /// `item` is about to run the kernel, called from `frame`.
  void start(std::uint32_t item, const void* frame) {
    m_outermost[item] = frame;
    m_rounds[item] = 0;
  }

  /// A hash of the rounds that the loops around the item's next barrier are in. The compiler's pass keeps it.
  std::uint64_t& rounds(std::uint32_t item) { return m_rounds[item]; }

  /// `item` is about to wait, in the function of libfalx whose frame is `frame`.
  void arrive(std::uint32_t item, const void* frame) { m_places[item] = check::call_chain(frame, m_outermost[item]); }

  void access(std::uint32_t item, const void* memory, std::size_t bytes, check::access_kind kind, std::uintptr_t code);

  void on_collective(const collective& held) override;
  std::string place_of(std::uint32_t item) const override;

private:
  check::race_detector m_races;
  std::array<const void*, largest_work_group> m_outermost{};
  std::array<check::call_chain, largest_work_group> m_places;
  std::array<std::uint64_t, largest_work_group> m_rounds{};
};

} // namespace falx::detail::cpu
