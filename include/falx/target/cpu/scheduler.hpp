// What libfalx does for the work-groups of the CPU: it walks a grid, and suspends the items that wait for others.
#pragma once

#include <falx/core/memory_model.hpp>
#include <falx/runtime/kernel.hpp>

#include <cstddef>
#include <cstdint>

namespace falx::detail::cpu {

/// More than the `max_work_group_size` that every device has, since programs for other CPU devices ask for it.
inline constexpr unsigned largest_work_group = 8192;

inline constexpr std::size_t local_memory_limit = std::size_t{256} << 10U;

/// A work-group's place in its grid. Axis 0 is SYCL's last dimension; a missing axis has the range 1.
struct group_place {
  std::size_t group[3];
  std::size_t group_range[3];
  std::size_t local_range[3];
  std::size_t offset[3];
};

// No kernel stores values of these types, so the compiler can keep them in registers in a loop over the items.
enum class item_number : std::uint32_t {};
enum class range_item_number : std::size_t {};
enum class item_order : std::uint32_t {
  in_a_loop, ///< no item of the work-group has had to wait
  scheduled  ///< libfalx chooses the next item
};
struct local_arena;

/// The work-item that a thread is running.
struct running_item {
  item_number number; ///< the local linear id
  item_order order;
  local_arena* local_memory;
  group_place place;
  range_item_number range_item; ///< the linear id, in a kernel over a range
  const void* entry_frame;      ///< the thread's stack below this belongs to the running kernel
};

[[gnu::tls_model("initial-exec")]] extern constinit thread_local running_item this_item;

/// A grid with its types erased.
struct grid_program {
  /// Runs `this_item`, and then the items after it for as long as their order is `in_a_loop`.
  void (*run_items)(const void* body, scratch_memory scratch);
  const void* body;
  const char* signature;
  group_place place; ///< of the first work-group
  std::size_t local_bytes;
  std::uint32_t sub_group_size;
  bool checked; ///< every item is scheduled
};

/// Runs the work-groups with linear ids [begin, end), in that order, on the calling thread.
/// Throws errc::kernel if the items of one wait for each other in vain.
void run_groups(const grid_program& program, std::size_t begin, std::size_t end, scratch_memory scratch);

enum class team_kind : std::uint8_t { work_group, sub_group, lanes };

/// Rewrites the `count` contributions at `values`.
using fold_function = void (*)(void* fold, void* values, std::uint32_t count);

// The passes recognise calls of the next three, and read their parameters by position.
// In the first two, `mask` counts only for team_kind::lanes. See work_item for their contracts.
void wait_for_team(team_kind kind, std::uint64_t mask) noexcept;
void exchange_in_team(team_kind kind, std::uint64_t mask, void* value, std::size_t size, std::size_t alignment,
                      fold_function function, void* fold, std::uint32_t pick) noexcept;

std::uint64_t gather_lanes(const void* site) noexcept;

/// That of the running kernel; the usual one outside a work-group. Within a kernel the passes make it a constant.
[[gnu::const]] std::uint32_t running_sub_group_size() noexcept;

/// The same uninitialised memory for every call with this `key` in a work-group.
[[gnu::const, gnu::returns_nonnull]] void* keyed_local_memory(const void* key, std::size_t size,
                                                              std::size_t alignment) noexcept;

/// Treats subnormal numbers as zero for the rest of the running kernel's tasks, as -ffast-math does on the host.
void flush_subnormals() noexcept;

/// Where `address` lies, as the calling work-item sees it.
[[gnu::pure]] sycl::access::address_space space_of(const void* address) noexcept;

} // namespace falx::detail::cpu
