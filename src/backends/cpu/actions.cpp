#include "backends/cpu/actions.hpp"

#include "backends/cpu/graph.hpp"
#include "backends/cpu/kernel_scope.hpp"
#include "runtime/checked_mode.hpp"

#include <falx/core/id.hpp>
#include <falx/runtime/memory.hpp>

#include <algorithm>
#include <cstring>

namespace falx::detail::cpu {
namespace {

/// Copying this much takes longer than waking a thread.
constexpr std::size_t least_shared_bytes = std::size_t{1} << 19U;

/// Fine, so that a thread gets the part of an array that a kernel would give it.
std::size_t grain_for(std::size_t bytes) { return bytes <= least_shared_bytes ? bytes : std::size_t{1} << 15U; }

void run_all_tasks(const thread_team& team, const kernel_launch& launch, scratch_memory scratch) {
  const auto& work = std::get<cpu_work>(launch.work);
  if (const auto seed = work.any_order ? check::seed() : std::nullopt) {
    const check::shuffled_order order(work.count, *seed);
    return team.parallel_for(work.count, work.grain, [&](std::size_t begin, std::size_t end) {
      for (std::size_t place = begin; place < end; ++place)
        run_tasks_of(launch, order[place], order[place] + 1, scratch);
    });
  }
  team.parallel_for(work.count, work.grain,
                    [&](std::size_t begin, std::size_t end) { run_tasks_of(launch, begin, end, scratch); });
}

void perform(const thread_team& team, const kernel_launch& launch) {
  std::shared_ptr<std::byte> uninitialized;
  std::shared_ptr<std::byte> zeroed;
  if (launch.scratch.uninitialized > 0) uninitialized = allocate_temporary(cpu_device(), launch.scratch.uninitialized);
  if (launch.scratch.zeroed > 0) {
    zeroed = allocate_temporary(cpu_device(), launch.scratch.zeroed);
    std::memset(zeroed.get(), 0, launch.scratch.zeroed);
  }
  const scratch_memory scratch{uninitialized.get(), zeroed.get()};
  for (const kernel_launch* step = &launch; step != nullptr; step = step->follow_up.get()) {
    run_all_tasks(team, *step, scratch);
    run_finish_of(*step, scratch);
  }
}

void perform(const thread_team& team, const copy_action& copy) {
  const auto row_at = [&](copy_action::pitch pitch, std::size_t row) {
    return row / copy.rows * pitch.plane + row % copy.rows * pitch.row;
  };
  const std::size_t all_bytes = copy.planes * copy.rows * copy.row_bytes;
  team.parallel_for(all_bytes, grain_for(all_bytes), [&](std::size_t begin, std::size_t end) {
    while (begin < end) {
      const std::size_t row = begin / copy.row_bytes;
      const std::size_t column = begin % copy.row_bytes;
      const std::size_t bytes = std::min(copy.row_bytes - column, end - begin);
      std::memmove(static_cast<std::byte*>(copy.to) + row_at(copy.to_pitch, row) + column,
                   static_cast<const std::byte*>(copy.from) + row_at(copy.from_pitch, row) + column, bytes);
      begin += bytes;
    }
  });
}

void fill_row(const thread_team& team, const fill_action& fill, std::byte* row) {
  const std::size_t width = fill.pattern.size();
  const bool is_one_byte =
      std::ranges::equal(fill.pattern.begin() + 1, fill.pattern.end(), fill.pattern.begin(), fill.pattern.end() - 1);
  const std::size_t cached_bytes = ceil_div(16384, width) * width;
  team.parallel_for(fill.count, ceil_div(grain_for(fill.count * width), width),
                    [&](std::size_t begin, std::size_t end) {
                      std::byte* part = row + begin * width;
                      const std::size_t bytes = (end - begin) * width;
                      if (is_one_byte) {
                        std::memset(part, std::to_integer<int>(fill.pattern[0]), bytes);
                        return;
                      }
                      std::memcpy(part, fill.pattern.data(), width);
                      for (std::size_t done = width; done < bytes;) {
                        const std::size_t more = std::min({done, cached_bytes, bytes - done});
                        std::memcpy(part + done, part, more);
                        done += more;
                      }
                    });
}

void perform(const thread_team& team, const fill_action& fill) {
  const std::size_t row_bytes = fill.count * fill.pattern.size();
  if (row_bytes == 0 || fill.rows == 0) return;
  auto* const first = static_cast<std::byte*>(fill.to);
  fill_row(team, fill, first);
  if (fill.rows > 1)
    perform(team, copy_action{first + fill.pitch, first, row_bytes, fill.rows - 1, 1, {fill.pitch}, {0}});
}

void perform(const thread_team& team, const graph_action& replay) { run(team, *replay.graph); }

} // namespace

void run(const thread_team& team, const action& work) {
  std::visit(
      [&](const auto& each) {
        if constexpr (requires { perform(team, each); }) perform(team, each);
      },
      work);
}

} // namespace falx::detail::cpu
