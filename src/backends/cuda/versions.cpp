#include "backends/cuda/versions.hpp"

#include <falx/core/id.hpp>
#include <falx/runtime/memory.hpp>

#include <algorithm>
#include <cstring>

namespace falx::detail::cuda {
namespace {

template <class T> T word_at(const std::byte* object, std::uint32_t place) {
  T word{};
  std::memcpy(static_cast<void*>(&word), object + place, sizeof word);
  return word;
}

/// Enough work-groups must remain to fill the GPU twice and to spread evenly, and few may be half empty.
bool merging_pays(std::size_t merged, const device& where, const gpu_work& work) {
  constexpr std::size_t least_groups_per_unit = 16;
  const std::size_t per_unit = groups_of(work) / (merged * where.compute_units);
  return per_unit >= least_groups_per_unit && per_unit * threads_of(work) >= std::size_t{2} * where.threads_per_unit &&
         (work.groups[0] % merged == 0 || work.groups[0] >= 4 * merged);
}

bool has_distinct_pointers(const kernel_version& version, const std::byte* object) {
  const auto pointer = [&](std::uint32_t place) { return word_at<const std::byte*>(object, place); };
  const auto count = [&](const table<std::uint32_t>& places, const std::byte* address) {
    return std::ranges::count(places, address, pointer);
  };
  const auto is_alone = [&](std::uint32_t place, bool is_written) {
    const std::byte* start = pointer(place);
    if (start == nullptr) return true;
    const std::optional<allocation> memory = find_allocation(start);
    if (!memory || memory->base != start) return false;
    // A pointer to the start of the next allocation may be meant as the end of this one.
    const std::byte* end = start + memory->bytes;
    return count(version.written_pointers, end) == 0 &&
           (!is_written || (count(version.written_pointers, start) == 1 && count(version.read_pointers, start) == 0 &&
                            count(version.read_pointers, end) == 0));
  };
  return std::ranges::all_of(version.written_pointers, [&](std::uint32_t place) { return is_alone(place, true); }) &&
         std::ranges::all_of(version.read_pointers, [&](std::uint32_t place) { return is_alone(place, false); });
}

} // namespace

// Four schedulers share 65,536, in steps of 8 a thread.
unsigned registers_for(std::size_t threads) {
  return static_cast<unsigned>(std::min<std::size_t>(512 / ceil_div(threads, 128), 255)) / 8 * 8;
}

bool runs_at_once(const device& where, const gpu_work& work, unsigned registers) {
  const std::size_t per_unit = ceil_div(groups_of(work), where.compute_units);
  const std::size_t warps = ceil_div(std::size_t{threads_of(work)}, 32);
  return per_unit == 0 || registers <= registers_for(per_unit * warps * 32);
}

bool suits(const kernel_version& version, const device& where, const gpu_work& work, const std::byte* object) {
  // The limit that a program is told for a cooperative launch is that of the original's registers.
  if (work.is_cooperative) return false;
  for (std::size_t axis = 0; axis < 3; ++axis)
    if (work.groups[axis] > max_groups[axis] ||
        (version.is_narrow && work.groups[axis] * work.threads[axis] >= narrow_limit))
      return false;
  constexpr unsigned least_roomy_registers = 40;
  if (version.is_roomy && !runs_at_once(where, work, least_roomy_registers)) return false;
  const auto is_within = [&](const word_range& range) {
    const auto word = word_at<std::uint32_t>(object, range.place);
    return range.least <= word && word <= range.most;
  };
  return (version.merged_groups == 1 || merging_pays(version.merged_groups, where, work)) &&
         std::ranges::all_of(version.words, is_within) && has_distinct_pointers(version, object);
}

} // namespace falx::detail::cuda
