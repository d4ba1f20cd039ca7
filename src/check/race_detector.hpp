// Finds two accesses to a byte of local memory, one of them a write and one not atomic, that no barrier or collective
// orders.
#pragma once

#include <falx/core/config.hpp>
#include <falx/target/cpu/scheduler.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

namespace falx::detail::check {

struct access_kind {
  bool is_write = false;
  bool is_atomic = false;
};

/// A work-group barrier starts a new phase. Within a phase, each sub-group keeps vector clocks over its lanes.
class race_detector {
public:
  struct access {
    std::uintptr_t code = 0; ///< the address after the instruction
    std::uint64_t phase = 0; ///< 0 for no access
    std::uint32_t tick = 0;
    std::uint16_t item = 0;
    access_kind kind;
  };

  struct race {
    access earlier;
    access later;
    std::size_t offset; ///< in the watched block
  };

  /// Forgets all memory, before a kernel whose sub-groups have `width` items.
  void reset(std::uint32_t width) {
    m_blocks.clear();
    m_width = width;
  }
  void watch(const void* memory, std::size_t bytes);

  /// All items have passed a barrier, or a new work-group begins.
  void next_phase();

  /// These items of one sub-group have passed a barrier or collective.
  void synchronize(std::span<const std::uint16_t> items);

  /// Items may be ordering themselves with fences or atomics, which this does not model: be quiet until the next phase.
  void give_up_phase() { m_is_quiet = true; }

  std::optional<race> note(std::uint32_t item, const void* memory, std::size_t bytes, access_kind kind,
                           std::uintptr_t code);

private:
  /// Two accesses of each kind. That is enough: a later item differs from one of them.
  using history = std::array<std::array<access, 2>, 4>;

  struct block {
    std::uintptr_t start;
    std::vector<history> bytes;
  };

  /// For each lane of an item's sub-group: its accesses with a lower tick come before that item's next.
  using clock = std::array<std::uint32_t, largest_sub_group>;

  bool is_unordered(const access& earlier, std::uint32_t item) const;

  std::vector<block> m_blocks;
  std::vector<clock> m_clocks = std::vector<clock>(cpu::largest_work_group);
  std::uint32_t m_width = sub_group_size;
  std::uint64_t m_phase = 1;
  bool m_is_quiet = false;
};

} // namespace falx::detail::check
