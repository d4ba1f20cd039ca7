// Scan on the CPU, in one pass over memory: a thread sums a block, takes its turn to learn what came before, and scans
// the block while it is still in the cache.
#pragma once

#include <falx/algorithm/cpu/fold.hpp>
#include <falx/algorithm/cpu/workers.hpp>
#include <falx/algorithm/elements.hpp>
#include <falx/algorithm/pattern.hpp>
#include <falx/kernel/collectives/operators.hpp>

#include <algorithm>
#include <cstddef>
#include <memory>
#include <optional>
#include <type_traits>
#include <utility>

namespace falx::detail::cpu {

/// Several blocks for each worker, none larger than a core's second-level cache holds with ease.
template <class T> blocks scan_blocks(workers team, std::size_t count) {
  constexpr std::size_t least = 4096;
  constexpr std::size_t most = std::max<std::size_t>((256 << 10) / sizeof(T) / least, 1);
  return {count,
          team.size() == 1 ? count : least * std::clamp<std::size_t>(count / (4 * least * team.size()), 1, most)};
}

/// The elements in[begin, begin + count), each read once. Unlike a std::vector it is filled by a loop that vectorises.
template <class T> class held_block {
public:
  template <class In>
  held_block(const In in, std::size_t begin, std::size_t count)
      : m_first(std::allocator<T>().allocate(count)), m_count(count) {
    T* const first = m_first;
    for (std::size_t i = 0; i < count; ++i) std::construct_at(first + i, static_cast<T>(algo::get_at(in, begin + i)));
  }
  held_block(const held_block&) = delete;
  held_block& operator=(const held_block&) = delete;
  ~held_block() {
    std::destroy_n(m_first, m_count);
    std::allocator<T>().deallocate(m_first, m_count);
  }

  [[nodiscard]] T* data() const { return m_first; }

private:
  T* m_first;
  std::size_t m_count;
};

template <class T, scan_kind Kind, class In, class Out, class Op>
void scan_serially(const In in, const Out out, const Op op, std::size_t begin, std::size_t end, T total) {
  for (std::size_t i = begin; i < end; ++i) {
    T next = static_cast<T>(algo::get_at(in, i));
    if constexpr (Kind == scan_kind::exclusive) algo::put_at(out, i, std::as_const(total));
    cpu::accumulate<T>(total, op, std::move(next));
    if constexpr (Kind == scan_kind::inclusive) algo::put_at(out, i, std::as_const(total));
  }
}

template <class T, scan_kind Kind, class In, class Out, class Op>
void scan(workers team, std::size_t count, const In& in, const Out& out, const Op& op, std::optional<T> carry) {
  const blocks parts = cpu::scan_blocks<T>(team, count);
  relay turns;
  // `to_sum` and `to_scan` both give the elements of the block.
  const auto scan_block = [&](std::size_t block, const auto& to_sum, const auto& to_scan) {
    std::size_t begin = parts.begin(block);
    const std::size_t end = parts.end(block);
    std::optional<T> sum;
    if (end != count) sum.emplace(cpu::fold<T, AnyOrder<Op, T>>(to_sum, begin, end, op));
    turns.await(block);
    std::optional<T> before = carry;
    if (sum) cpu::accumulate<T>(carry, op, std::move(*sum));
    turns.pass();

    if (!before) {
      before.emplace(static_cast<T>(algo::get_at(to_scan, begin)));
      algo::put_at(out, begin++, std::as_const(*before));
    }
    cpu::scan_serially<T, Kind>(to_scan, out, op, begin, end, std::move(*before));
  };
  team.each(parts.number(), [&](std::size_t block) {
    // Only an array is known to give the same elements twice. Any other source may move from them.
    if constexpr (!std::is_pointer_v<In>) {
      if (parts.end(block) != count) {
        const std::size_t begin = parts.begin(block);
        held_block<T> held(in, begin, parts.size);
        return scan_block(
            block, [first = held.data(), begin](std::size_t i) -> const T& { return first[i - begin]; },
            [first = held.data(), begin](std::size_t i) -> T&& { return std::move(first[i - begin]); });
      }
    }
    scan_block(block, in, in);
  });
}

} // namespace falx::detail::cpu
