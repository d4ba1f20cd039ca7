// The shape of the tile that a work-group takes, and how it follows from the size of an element.
#pragma once

#include <falx/core/config.hpp>
#include <falx/core/id.hpp>

#include <cstddef>
#include <cstdint>

namespace falx::detail::gpu {

struct tile_shape {
  unsigned threads;         ///< whole warps; for the merges a power of two
  unsigned items;           ///< for each thread
  unsigned groups_per_unit; ///< limits the registers of a thread
  unsigned batch;           ///< the loads that a thread has in flight

  [[nodiscard]] constexpr unsigned warps() const { return threads / sub_group_size; }
  [[nodiscard]] constexpr unsigned slice() const { return items * sub_group_size; }
  [[nodiscard]] constexpr unsigned size() const { return items * threads; }
  [[nodiscard]] constexpr std::size_t tiles(std::size_t count) const { return ceil_div(count, size()); }
};

/// How many elements of `bytes` fit in `room`, but at least 1 and at most `most`.
constexpr unsigned fitting(std::size_t bytes, std::size_t room, unsigned most) {
  return bytes >= room ? 1 : (room / bytes < most ? static_cast<unsigned>(room / bytes) : most);
}

/// Lanes whose runs have an odd length never meet in a bank of local memory.
constexpr unsigned odd(unsigned items) { return (items - 1) | 1U; }

/// The tile for elements of up to so many bytes.
struct tile_rule {
  std::size_t up_to_bytes = SIZE_MAX;
  unsigned threads = 0;             ///< or fewer, if the tile would not fit in the local memory that every GPU has
  std::size_t bytes_per_thread = 0; ///< an element counts as one register at least
  unsigned groups_per_unit = 1;
  unsigned batches = 1; ///< how many waits for memory a thread's loads take
};

/// By ascending size of the element. The last is for any size.
using tile_rules = tile_rule[4];

enum class run_length : std::uint8_t { any, odd };

constexpr tile_shape shape_for(const tile_rules& rules, std::size_t bytes, run_length length = run_length::any) {
  constexpr std::size_t local_bytes = std::size_t{60} << 10U;
  const tile_rule* rule = rules;
  while (bytes > rule->up_to_bytes) ++rule;
  const unsigned most = fitting(bytes, rule->bytes_per_thread, static_cast<unsigned>(rule->bytes_per_thread / 4));
  const unsigned items = length == run_length::odd ? odd(most) : most;
  unsigned threads = rule->threads;
  while (threads > sub_group_size && bytes * items * threads > local_bytes) threads /= 2;
  return {threads, items, rule->groups_per_unit, (items + rule->batches - 1) / rule->batches};
}

} // namespace falx::detail::gpu
