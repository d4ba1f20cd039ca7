// Every choice of method and size that a reduction makes. docs/reductions.md tells users the same.
// Whatever rounding depends on follows from the types, the launch and the GPU's size, and never from timing, addresses
// or the number of CPU threads.
#pragma once

#include <falx/core/config.hpp>
#include <falx/core/range.hpp>
#include <falx/reduction/cells.hpp>
#include <falx/runtime/device.hpp>

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace falx::detail::strategy {

/// Consecutive items or work-groups, cut into `count` pieces of `length`, of which the last may be shorter.
/// There is always one piece, so that an empty launch still stores its result.
struct partition {
  std::size_t count;
  std::size_t length;
};

/// At most `pieces`, each a multiple of `step`.
inline partition cut(std::size_t units, std::size_t pieces, std::size_t step = 1) {
  if (units == 0) return {1, step};
  const std::size_t length = ceil_div(ceil_div(units, pieces), step) * step;
  return {ceil_div(units, length), length};
}

/// The most copies of `bytes` that a launch keeps, though one is allowed whatever its size.
constexpr std::size_t affordable(std::size_t bytes) {
  constexpr std::size_t scratch_limit = std::size_t{256} << 20U;
  return std::max<std::size_t>(1, scratch_limit / std::max<std::size_t>(1, bytes));
}

/// How many values one accumulator takes before they move on to a total. With 16, a sum of non-negative floats is
/// within 15 roundings of the truth before its last one: 9.6e-7 in all.
inline constexpr unsigned subtotal_length = 16;

// ---- CPU ----

/// The most items of a range kernel that are in flight together, each with its own accumulator.
inline constexpr std::size_t cpu_lanes = 256;

/// Whether the compiler may be able to combine many values of a variable in one vector instruction.
template <class Monoid>
inline constexpr bool vectorisable =
    Monoid::has_identity && sizeof(typename Monoid::total) <= 16 &&
    (Monoid::kind != operation::unknown || std::is_arithmetic_v<typename Monoid::value_type>);

/// A compiler reorders an exact reduction by itself, and keeps it in registers.
template <class Variable>
inline constexpr bool needs_cpu_lanes =
    !Variable::is_span && vectorisable<typename Variable::monoid_type> && !Variable::monoid_type::exact;

/// Whether each of many items may have an accumulator of its own, which only the passes turn into vectors.
template <class Variable>
inline constexpr bool fits_cpu_lanes =
    !Variable::is_span && sizeof(typename Variable::total) <= 24 &&
    std::is_trivially_copy_constructible_v<typename Variable::monoid_type::value_type> &&
    std::is_trivially_destructible_v<typename Variable::monoid_type::value_type>;

/// The accumulators of such a variable in a range kernel: as many as the widest vector has items, and no more. Each
/// then sees many values, so that the branches of a minimum or maximum soon go one way.
inline constexpr std::size_t cpu_rotating_lanes = 32;

/// The consecutive items that a task of `items` runs in one inner loop, one to a lane. A short task uses few lanes,
/// since it has to clear and fold them.
template <class... Variables> std::size_t cpu_strip(std::size_t items) {
  constexpr std::size_t fewest = (needs_cpu_lanes<Variables> || ...) ? 32 : cpu_lanes;
  return std::min(items, std::clamp(std::bit_floor(items / subtotal_length), fewest, cpu_lanes));
}

/// A long task takes strips from its two halves in turn, which keeps more of a core's prefetches in flight. A third
/// stream takes 20% off a sum, minimum and maximum on Zen 3, but doubles its time on Zen 5.
inline std::size_t cpu_stream_length(std::size_t items) {
  constexpr std::size_t streams = 2;
  if (items < 16384) return items;
  return ceil_div(items, streams * cpu_lanes) * cpu_lanes;
}

/// How many tasks share `items`. Each has its own copy of all variables.
template <class... Variables> std::size_t cpu_tasks(const device& cpu, std::size_t items) {
  constexpr std::size_t elements = (Variables::extent + ...);
  constexpr std::size_t bytes = ((Variables::extent * sizeof(typename Variables::total)) + ...);
  const std::size_t balanced = std::clamp<std::size_t>(items >> 16U, 256, 1024);
  // Folding the lanes of a struct takes as long as some hundred items do.
  if (((fits_cpu_lanes<Variables> && !vectorisable<typename Variables::monoid_type>) && ...))
    return std::clamp<std::size_t>(items >> 12U, 64, balanced);
  if (!(Variables::is_span || ...)) return std::min(balanced, affordable(bytes));
  // A copy of a span has to be cleared and folded, which should be a small part of its task.
  const std::size_t worthwhile = items / 64 / std::max<std::size_t>(1, elements);
  const std::size_t fewest = (Variables::monoid_type::exact && ...) ? cpu.compute_units : 16;
  return std::min({std::max(std::min(balanced, worthwhile), fewest), affordable(bytes)});
}

// ---- GPU ----

enum class gpu_method : std::uint8_t {
  atomic,        ///< a scalar: shuffles within a work-group, then one atomic instruction for each
  shuffle,       ///< a scalar: shuffles within a work-group; the last group to end folds the groups' results
  tree,          ///< a large scalar: the same with a tree in memory, where shuffles would need too many registers
  shared_cells,  ///< a span that work-items update atomically
  private_cells, ///< a span with one copy for each GPU thread, folded in a fixed order
};

template <class Variable> using cell_of = cell_for<typename Variable::monoid_type>;
template <class Variable> inline constexpr std::size_t cell_bytes = Variable::extent * sizeof(cell_of<Variable>);

template <class Monoid> inline constexpr bool too_large_to_shuffle = sizeof(typename Monoid::total) > 64;

template <class Variable>
inline constexpr gpu_method method_of = [] {
  using monoid_type = typename Variable::monoid_type;
  if (Variable::is_span) {
    const bool small = Variable::extent * sizeof(typename monoid_type::value_type) <= 512;
    const bool ordered = !monoid_type::exact && (small || Variable::deterministic);
    return ordered ? gpu_method::private_cells : gpu_method::shared_cells;
  }
  if (monoid_type::exact && cell_of<Variable>::native) return gpu_method::atomic;
  return too_large_to_shuffle<monoid_type> ? gpu_method::tree : gpu_method::shuffle;
}();

/// The local memory that a kernel's spans may take. Every GPU has it, and five such groups fit a Hopper multiprocessor.
inline constexpr std::size_t gpu_local_bytes = std::size_t{40} << 10U;

/// What is left of that beside `used` bytes of local accessors.
constexpr std::size_t spare_local_bytes(std::size_t used) { return gpu_local_bytes - std::min(used, gpu_local_bytes); }

/// Each span's part of `bytes`, less what aligning it may cost.
template <class... Variables> constexpr std::size_t local_share(std::size_t bytes) {
  constexpr std::size_t spans = std::max<std::size_t>(1, (std::size_t{Variables::is_span} + ...));
  return std::max<std::size_t>(bytes / spans, 128) - 128;
}

/// How many copies of a span a work-group of `threads` keeps in `share` bytes of local memory. With 0 it works on
/// global memory. Shared cells are repeated so that the lanes of a sub-group seldom meet at a bank.
template <class Variable> constexpr std::uint32_t local_copies(std::uint32_t threads, std::size_t share) {
  constexpr std::size_t bytes = cell_bytes<Variable>;
  if (method_of<Variable> == gpu_method::private_cells) return bytes * threads <= share ? threads : 0;
  std::uint32_t copies = sub_group_size;
  while (copies > 1 && bytes * copies > std::min<std::size_t>(share, 8192)) copies /= 2;
  return bytes <= share ? copies : 0;
}

/// The size of a range kernel's work-groups. It shrinks if that lets private cells stay in local memory.
template <class... Variables>
inline constexpr std::uint32_t gpu_threads = [] {
  constexpr std::size_t share = local_share<Variables...>(gpu_local_bytes);
  const auto gains = []<class Variable>(std::type_identity<Variable>, std::uint32_t threads) {
    return method_of<Variable> == gpu_method::private_cells && local_copies<Variable>(threads, share) == 0 &&
           local_copies<Variable>(sub_group_size, share) != 0;
  };
  std::uint32_t threads = 256;
  while ((gains(std::type_identity<Variables>{}, threads) || ...)) threads /= 2;
  return threads;
}();

/// Small records with an operator of the user's, as in an arg-max. Combining them takes long enough that memory idles
/// unless more loads are in flight: on an H200, steps of 32 without subtotals took 2.5% off.
template <class... Variables>
inline constexpr bool small_records = ((!Variables::is_span && Variables::monoid_type::kind == operation::unknown &&
                                        std::is_class_v<typename Variables::monoid_type::value_type>) &&
                                       ...) &&
                                      (sizeof(typename Variables::monoid_type::value_type) + ...) <= 16;

/// The items that a thread of a range kernel runs in one unrolled step, which puts their loads in flight together.
template <class... Variables>
inline constexpr unsigned gpu_unroll = [] {
  constexpr std::size_t widest = std::max({sizeof(typename Variables::monoid_type::value_type)...});
  if (small_records<Variables...>) return 32U;
  if (widest > 64) return 1U;
  return widest > 16 ? 4U : subtotal_length;
}();

/// How many of a sub-group's rows of 32 items lie next to each other within a step. On an H100, a sum takes 1.04 times
/// as long with 1. More than 4 gain nothing, and slow down a kernel that also stores.
inline constexpr unsigned gpu_consecutive_rows = 4;

/// Whether the items of a thread share nothing but registers, so that their loads and stores may be interleaved.
template <class... Variables>
inline constexpr bool gpu_may_interleave = (!Variables::is_span && ...) && gpu_unroll<Variables...> != 1;

/// How many are, if they store. On an H100, 8 and 16 were 2% quicker for 2^25 items, and 2% slower for 2^28.
inline constexpr unsigned gpu_interleaved_items = 4;

/// Whether the items of a step add to subtotals, which join the totals when it ends.
template <class... Variables>
inline constexpr bool gpu_subtotals = gpu_unroll<Variables...> != 1 && !small_records<Variables...>;

/// The most work-groups that a launch starts. They come in several waves, which evens out items of unequal cost.
template <class... Variables> std::size_t gpu_groups(const device& gpu, std::size_t threads) {
  constexpr std::size_t waves = 4; // on an H200, a sum takes 1.04 times as long with 1, and 1.05 times with 16
  const std::size_t resident = std::clamp<std::size_t>(gpu.threads_per_unit / threads, 1, 32);
  constexpr std::size_t bytes_per_thread =
      ((method_of<Variables> == gpu_method::private_cells || method_of<Variables> == gpu_method::tree
            ? cell_bytes<Variables>
            : 0) +
       ...);
  return std::min(waves * resident * gpu.compute_units, affordable(bytes_per_thread * threads));
}

/// The items of a range kernel among work-groups. Few items are spread thinly, in case each is dear.
template <class... Variables> partition gpu_range_partition(const device& gpu, std::size_t items) {
  constexpr std::size_t threads = gpu_threads<Variables...>;
  constexpr std::size_t tile = threads * gpu_unroll<Variables...>;
  const std::size_t groups = gpu_groups<Variables...>(gpu, threads);
  const std::size_t units = gpu.compute_units;
  return items >= 2 * units * tile ? cut(items, groups, tile) : cut(items, std::min(groups, 8 * units), threads);
}

/// The work-groups of the kernel that folds spans.
template <class... Variables> std::size_t gpu_fold_groups(const device& gpu, std::size_t threads) {
  const std::size_t useful =
      std::max({ceil_div(Variables::extent, method_of<Variables> == gpu_method::private_cells ? 1 : threads)...});
  return std::clamp<std::size_t>(useful, 1, std::size_t{8} * gpu.compute_units);
}

} // namespace falx::detail::strategy
