// Compaction on the CPU, in one pass over memory: a thread lists what it keeps of a block without a branch, takes its
// turn to learn where that goes, and copies it while it is still in the cache.
#pragma once

#include <falx/algorithm/cpu/workers.hpp>
#include <falx/algorithm/elements.hpp>
#include <falx/algorithm/pattern.hpp>

#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace falx::detail::cpu {

inline constexpr std::size_t compact_block = 8192;

template <class Sink> inline constexpr bool is_wanted = !std::is_same_v<Sink, discard_sink>;

template <class In, class Out>
void gather(const In in, std::size_t from, const std::uint16_t* offsets, std::size_t count, const Out out,
            std::size_t to) {
  for (std::size_t i = 0; i < count; ++i) algo::put_at(out, to + i, algo::get_at(in, from + offsets[i]));
}

/// Returns the number kept.
template <class In, class Keep, class Kept, class Rejected>
std::size_t compact(workers team, std::size_t count, const In& in, const Keep& keep, const Kept& kept,
                    const Rejected& rejected) {
  const blocks parts{count, compact_block};
  std::size_t total = 0;
  relay turns;
  team.each(parts.number(), [&](std::size_t block) {
    const std::size_t begin = parts.begin(block);
    const std::size_t size = parts.end(block) - begin;
    std::uint16_t chosen[compact_block];
    [[maybe_unused]] std::uint16_t others[is_wanted<Rejected> ? compact_block : 1];
    std::size_t number = 0;
    for (std::size_t i = 0; i < size; ++i) {
      auto&& element = algo::get_at(in, begin + i);
      chosen[number] = static_cast<std::uint16_t>(i);
      if constexpr (is_wanted<Rejected>) others[i - number] = static_cast<std::uint16_t>(i);
      number += keep(begin + i, element) ? 1 : 0;
    }

    turns.await(block);
    const std::size_t before = total;
    total += number;
    turns.pass();

    cpu::gather(in, begin, chosen, number, kept, before);
    if constexpr (is_wanted<Rejected>) cpu::gather(in, begin, others, size - number, rejected, begin - before);
  });
  return total;
}

} // namespace falx::detail::cpu
