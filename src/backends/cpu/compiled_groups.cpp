#include "backends/cpu/compiled_groups.hpp"

#include "backends/cpu/aligned_buffer.hpp"
#include "backends/cpu/lane_values.hpp"
#include "runtime/per_thread.hpp"

#include <falx/core/exception.hpp>
#include <falx/target/cpu/pass_protocol.hpp>

#include <algorithm>
#include <bit>
#include <cassert>

namespace falx::detail::cpu {
namespace {

aligned_buffer& workspace() { return per_thread<aligned_buffer, struct for_groups>(); }

/// Closes the gaps among `count` values, folds them, and gives each rank the result of the next one that is present.
template <class IsPresent>
void fold_present(std::uint32_t count, IsPresent is_present, void* values, std::size_t size, fold_function function,
                  void* fold) {
  const auto at = [&](std::uint32_t rank) { return static_cast<std::byte*>(values) + (rank * size); };
  std::uint32_t present = 0;
  for (std::uint32_t rank = 0; rank < count; ++rank)
    if (is_present(rank)) copy_value(at(present++), at(rank), size);
  function(fold, values, present);
  for (std::uint32_t rank = count; rank > present;) {
    if (is_present(--rank)) --present;
    copy_value(at(rank), at(present), size);
  }
}

} // namespace

bool is_in_workspace(const void* address) { return workspace().contains(address); }

// NOLINTBEGIN(*-reserved-identifier)

void* __falx_cpu_workspace(std::size_t bytes) { return workspace().reserve(bytes, workspace_alignment); }

std::uint32_t __falx_cpu_next_region(const std::uint8_t* regions, std::uint32_t items, const char* signature) {
  // no_region is the highest value, and the lowest once 1 is added.
  std::uint8_t lowest = no_region;
  std::uint8_t highest = 0;
  std::uint8_t highest_live = 0;
  for (std::uint32_t item = 0; item < items; ++item) {
    lowest = std::min(lowest, regions[item]);
    highest = std::max(highest, regions[item]);
    highest_live = std::max(highest_live, static_cast<std::uint8_t>(regions[item] + 1));
  }
  if (lowest != no_region && highest_live != lowest + 1) {
    const auto item_at = [&](int region) { return std::find(regions, regions + items, region) - regions; };
    fail(sycl::errc::kernel,
         "kernel %s: items %td and %td of a work-group wait at different barriers: all items of a group must reach the "
         "same barriers and collectives, in the same order",
         kernel_name(signature).c_str(), item_at(lowest), item_at(highest_live - 1));
  }
  return lowest | (highest == no_region ? some_have_returned : 0);
}

void __falx_cpu_fold_items(const std::uint8_t* regions, std::uint32_t items, void* values, std::size_t size,
                           fold_function function, void* fold) {
  fold_present(items, [=](std::uint32_t item) { return regions[item] != no_region; }, values, size, function, fold);
}

void __falx_cpu_fold_lanes(std::uint64_t active, void* values, std::size_t size, fold_function function, void* fold) {
  assert(active != 0);
  const auto count = static_cast<std::uint32_t>(std::bit_width(active));
  if (active == lanes_below(count)) return function(fold, values, count);
  fold_present(count, [=](std::uint32_t lane) { return (active >> lane & 1U) != 0; }, values, size, function, fold);
}

void __falx_cpu_exchange_lanes(std::uint64_t active, const std::uint64_t* masks, void* const* values, std::size_t size,
                               std::size_t alignment, fold_function function, void* const* folds,
                               const std::uint32_t* picks) {
  auto& buffer = per_thread<aligned_buffer, struct for_lanes>();
  std::byte* const by_rank = buffer.reserve(size * largest_sub_group, alignment);
  while (active != 0) {
    const auto leader = static_cast<std::uint32_t>(std::countr_zero(active));
    const std::uint64_t team = masks[leader] | lane_bit(leader);
    std::uint64_t ranks = 0;
    std::uint32_t rank = 0;
    for_each_lane(team, [&](std::uint32_t lane) {
      if ((active >> lane & 1U) != 0) {
        copy_value(by_rank + (rank * size), values[lane], size);
        ranks |= lane_bit(rank);
      }
      ++rank;
    });
    __falx_cpu_fold_lanes(ranks, by_rank, size, function, folds[leader]);
    for_each_lane(team & active, [&](std::uint32_t lane) {
      copy_value(values[lane], by_rank + (picks[lane] % largest_sub_group * size), size);
    });
    active &= ~team;
  }
}

// NOLINTEND(*-reserved-identifier)

} // namespace falx::detail::cpu
