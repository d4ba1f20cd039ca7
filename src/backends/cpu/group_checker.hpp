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
  void start(std::uint32_t item, const void* frame) { m_outermost[item] = frame; }

  /// `item` is about to wait, in the function of libfalx whose frame is `frame`.
  void arrive(std::uint32_t item, const void* frame) { m_places[item] = check::call_chain(frame, m_outermost[item]); }

  void access(std::uint32_t item, const void* memory, std::size_t bytes, bool is_write, std::uintptr_t code);

  void on_collective(const collective& held) override;
  std::string place_of(std::uint32_t item) const override;

private:
  check::race_detector m_races;
  std::array<const void*, max_work_group_size> m_outermost{};
  std::array<check::call_chain, max_work_group_size> m_places;
};

} // namespace falx::detail::cpu
