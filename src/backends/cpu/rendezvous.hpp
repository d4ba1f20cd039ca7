// Who waits for whom in one work-group, and who runs next. A state machine that knows nothing of stacks.
#pragma once

#include "backends/cpu/aligned_buffer.hpp"

#include <falx/core/config.hpp>
#include <falx/target/cpu/scheduler.hpp>

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <random>
#include <span>
#include <string>

namespace falx::detail::cpu {

/// What an item waits for. It lives on that item's stack.
struct wait_request {
  team_kind kind = team_kind::work_group;
  std::uint64_t mask = 0;
  bool gathering = false; ///< waits for no one in particular; `mask` gets the lanes that were at `site`
  const void* site = nullptr;

  // An exchange; `size` is 0 for a plain barrier.
  void* value = nullptr;
  std::size_t size = 0;
  std::size_t alignment = 1;
  fold_function function = nullptr;
  void* fold = nullptr;
  std::uint32_t pick = 0;
};

/// A team whose wait is over.
struct collective {
  team_kind kind;
  bool is_barrier;
  std::span<const std::uint16_t> items; ///< those that came, in order
  std::uint32_t team_size;
  std::optional<std::uint32_t> first_absent;
};

class collective_observer {
public:
  /// Called before the items exchange anything. May throw.
  virtual void on_collective(const collective& held) = 0;
  /// The source line where `item` waits, or nothing.
  virtual std::string place_of(std::uint32_t item) const = 0;

protected:
  ~collective_observer() = default;
};

class rendezvous {
public:
  /// For checked mode; null for neither. With `shuffle`, items start and resume in a random order.
  void configure(collective_observer* observer, std::mt19937_64* shuffle) {
    m_observer = observer;
    m_shuffle = shuffle;
  }

  /// For the work-groups that follow.
  void use_sub_groups_of(std::uint32_t width) { m_width = width; }

  /// Items before `first` have returned, and none of the others has started.
  void begin(std::uint32_t size, std::uint32_t first);

  /// Takes the next item to start or resume. There is none when all have returned or wait.
  std::optional<std::uint32_t> next();

  // The two ways in which an item stops running. Each releases the teams that are then complete.
  void wait(std::uint32_t item, wait_request& request);
  void retire(std::uint32_t item);

  bool all_returned() const { return m_live == 0; }

  /// Names the waiting items and what they wait for.
  std::string describe_waiting() const;

private:
  struct sub_group_state {
    std::uint64_t live;      ///< lanes that have not returned
    std::uint64_t waiting;   ///< for anything
    std::uint64_t for_lanes; ///< those of `waiting` that do not wait for the work-group
  };

  // The width is a power of two, and a division would be a large part of a wait.
  std::uint32_t lane_of(std::uint32_t item) const { return item & (m_width - 1); }
  std::uint32_t sub_group_of(std::uint32_t item) const { return item >> std::countr_zero(m_width); }

  void settle_work_group();
  void settle_lane(std::uint32_t item);
  void settle_sub_group(std::uint32_t first);
  void release_lanes(std::uint32_t first, std::uint64_t lanes, std::uint64_t team);
  void release(std::span<std::uint16_t> items, std::span<const std::uint16_t> ranks);
  collective describe_collective(std::span<const std::uint16_t> items) const;
  void exchange(std::span<const std::uint16_t> items, std::span<const std::uint16_t> ranks);

  collective_observer* m_observer = nullptr;
  std::mt19937_64* m_shuffle = nullptr;

  std::uint32_t m_width = sub_group_size;
  std::uint32_t m_size = 0;
  std::uint32_t m_started = 0;
  std::uint32_t m_live = 0;
  std::uint32_t m_at_work_group = 0;
  std::array<sub_group_state, largest_work_group / smallest_sub_group> m_sub_groups{};
  std::array<wait_request*, largest_work_group> m_requests{};

  // A ring of the items that may resume.
  std::array<std::uint16_t, largest_work_group> m_ready{};
  std::uint32_t m_ready_head = 0;
  std::uint32_t m_ready_tail = 0;

  std::array<std::uint16_t, largest_work_group> m_start_order{}; ///< only with m_shuffle
  std::array<std::uint16_t, largest_work_group> m_members{};
  aligned_buffer m_values;
};

} // namespace falx::detail::cpu
