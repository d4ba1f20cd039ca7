// How a tile learns the fold of all tiles before it within one kernel.
//
// As in Merrill and Garland's decoupled look-back, each tile publishes its total and waits only for earlier tiles. But
// the totals form a tree with 32 children to a node, and the last tile under a node publishes that node. A tile folds
// the earlier siblings of each of its ancestors, one warp to a level. So it waits for as many hops as there are levels
// at most, and the grouping of operands depends on the tile's number alone: floating-point results repeat bit for bit.
//
// Where a work-group must not wait for another, the kernel runs in rounds: one for each level, in which the tiles that
// publish a node of it do only that, and then one in which all tiles find everything there.
#pragma once

#include <falx/algorithm/gpu/cell.hpp>
#include <falx/algorithm/gpu/tile.hpp>
#include <falx/algorithm/pattern.hpp>
#include <falx/target/atomics.hpp>
#include <falx/target/failure.hpp>
#include <falx/target/progress.hpp>

#include <bit>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace falx::detail::gpu {

// Work-groups talk through 64-bit words that carry their own "ready" mark, so nothing needs a fence.

FALX_DETAIL_INLINE std::uint64_t peek(std::uint64_t* word) {
  return atomics::load<sycl::access::address_space::global_space>(word, sycl::memory_order::relaxed,
                                                                  sycl::memory_scope::device);
}

FALX_DETAIL_INLINE void post(std::uint64_t* word, std::uint64_t value) {
  atomics::store<sycl::access::address_space::global_space>(word, value, sycl::memory_order::relaxed,
                                                            sycl::memory_scope::device);
}

FALX_DETAIL_INLINE std::uint64_t add_to(std::uint64_t* word, std::uint64_t amount) {
  return atomics::modify<atomics::op::add, sycl::access::address_space::global_space>(
      word, amount, sycl::memory_order::relaxed, sycl::memory_scope::device);
}

inline void submit_clear(pattern_context& context, std::uint64_t* words, std::size_t count) {
  context.submit(fill_action{words, std::vector<std::byte>(sizeof(std::uint32_t)), 2 * count});
}

/// Numbers the work-groups in the order in which they start, so that none waits for one that is not running.
/// The whole group calls it, with `shared` in local memory. It is a barrier.
FALX_DETAIL_INLINE std::size_t take_ticket(const thread_place& me, std::uint64_t* counter, std::size_t& shared) {
  if (me.thread == 0) shared = add_to(counter, 1);
  sync_group();
  return shared;
}

/// A warp's share of the input.
struct warp_turn {
  std::size_t tile;
  std::size_t first;
  unsigned size;
};

/// `T` is the type of the totals.
template <class T, tile_shape Shape> class tile_chain {
  static constexpr unsigned level_bits = 5;
  static constexpr unsigned max_levels = 9;
  static constexpr unsigned last_round = max_levels;
  /// A word of the state carries one register of a cell.
  static constexpr unsigned words = cell<T>::registers;
  static constexpr unsigned parts = words / cell<T>::size;
  static constexpr std::uint64_t ready = std::uint64_t{1} << 32;
  /// The ticket counter and each node have cache lines to themselves. With siblings side by side, compact took a tenth
  /// longer on an H200.
  static constexpr std::size_t line_words = 16;
  static constexpr std::size_t node_words = ceil_div(words, line_words) * line_words;
  /// A short chain lives in zeroed scratch memory, which spares the launch that would clear it. The tile that is the
  /// last to have looked back makes it zero again, which one warp does in good time for this many.
  static constexpr std::size_t most_tidy_tiles = 1024;

public:
  struct storage {
    cell<T> warp_totals[Shape.warps()];
    cell<T> siblings[max_levels]; ///< the fold of the earlier siblings on each level
    std::size_t ticket;
  };

  /// For a long chain it takes a temporary and submits a command. `lead` is from prefetch_lead().
  tile_chain(pattern_context& context, std::size_t count, unsigned lead, bool calls_ask_once = false)
      : m_count(count), m_tiles(count == 0 ? 1 : Shape.tiles(count)), m_lead(lead) {
    if (m_tiles <= (context.where().groups_progress_independently ? most_tidy_tiles : 1)) return;
    const bool keeps_answers = calls_ask_once && !context.where().groups_progress_independently;
    const std::size_t all_words = state_words() + (keeps_answers ? ceil_div(count, sizeof(std::uint64_t)) : 0);
    m_state = context.temporary<std::uint64_t>(all_words);
    submit_clear(context, m_state, all_words);
  }

  [[nodiscard]] std::size_t tiles() const { return m_tiles; }
  [[nodiscard]] scratch_size scratch() const { return {0, is_tidy() ? state_words() * sizeof(std::uint64_t) : 0}; }

  /// How many nodes of a level have a later tile to read them.
  [[nodiscard]] FALX_DETAIL_INLINE std::size_t published_nodes(unsigned level) const {
    return (m_tiles - 1) >> (level * level_bits);
  }

  /// The chain as a kernel uses it.
  [[nodiscard]] FALX_DETAIL_INLINE tile_chain with(scratch_memory scratch) const {
    tile_chain bound = *this;
    if (m_state == nullptr) bound.m_state = reinterpret_cast<std::uint64_t*>(scratch.zeroed);
    return bound;
  }

  /// The whole group calls this or take_turn() first.
  FALX_DETAIL_INLINE std::size_t take_tile(const thread_place& me, storage& local) const {
    if constexpr (!target::groups_progress_independently)
      return m_tiles == 1 ? 0 : part_of(take_ticket(me, m_state, local.ticket)).tile;
    return m_tiles == 1 ? 0 : take_ticket(me, m_state, local.ticket);
  }

  /// Takes the next tile of `in`, and prefetches a later one.
  template <class In>
  FALX_DETAIL_INLINE warp_turn take_turn(const thread_place& me, storage& local, const In& in) const {
    const std::size_t tile = take_tile(me, local);
    gpu::prefetch_tile<Shape>(me, in, tile + m_lead, m_count);
    const std::size_t first = tile * Shape.size() + me.warp * Shape.slice();
    return {tile, first, count_within(first, Shape.slice(), m_count)};
  }

  /// The answer to a question about an element. Only the first round that comes to the element asks.
  template <class Question> FALX_DETAIL_INLINE bool ask_once(std::size_t element, const Question& question) const {
    if constexpr (target::groups_progress_independently) {
      return question();
    } else {
      enum answer : std::uint8_t { none, no, yes };
      answer* const kept = m_tiles == 1 ? nullptr : reinterpret_cast<answer*>(m_state + state_words()) + element;
      if (kept != nullptr && *kept != none) return *kept == yes;
      const bool holds = question();
      if (kept != nullptr) *kept = holds ? yes : no;
      return holds;
    }
  }

  [[nodiscard]] FALX_DETAIL_INLINE bool is_last(std::size_t tile) const { return tile + 1 == m_tiles; }

  /// Appends to `prefix` all that comes before the caller's warp. The whole group calls it, once each warp that has
  /// elements has stored its total. Only the last tile may have a warp without, and that gets nothing. The result is
  /// for tidy().
  template <class Op>
  [[nodiscard]] FALX_DETAIL_INLINE bool look_back(const thread_place& me, storage& local, std::size_t tile,
                                                  bool warp_has_elements, const Op& op, running_fold<T>& prefix) const {
    sync_group();
    // The first warp climbs through the nodes that this tile completes, since each needs the level below.
    const unsigned published = is_last(tile) ? 0 : 1 + static_cast<unsigned>(std::countr_one(tile)) / level_bits;
    cell<T> total{};
    if (me.warp == 0 && published > 0) {
      total = local.warp_totals[0];
      FALX_DETAIL_GPU_UNROLLED
      for (unsigned warp = 1; warp < Shape.warps(); ++warp) total = gpu::combine(op, total, local.warp_totals[warp]);
    }
    const unsigned round =
        target::groups_progress_independently || m_tiles == 1 ? last_round : part_of(local.ticket).round;
    unsigned levels = 0;
    FALX_DETAIL_GPU_ROLLED
    for (std::size_t node = tile; node != 0 || levels < published; node >>= level_bits, ++levels) {
      if (me.warp != (levels < published ? 0 : levels % Shape.warps()) || is_beyond(levels, round)) continue;
      const auto rank = static_cast<unsigned>(node % sub_group_size);
      std::uint64_t* slot = m_state + level_start(levels) + (node - rank + me.lane) * node_words;
      if (me.lane == rank && levels < published) publish(slot, total);
      if (is_beyond(levels + 1, round)) continue;
      if (me.lane < rank) total = await(slot);
      const bool completes_parent = levels + 1 < published;
      const cell<T> folded = gpu::scan_lanes(op, total, me.lane, me.lane < rank || completes_parent);
      if (me.lane + 1 == rank) local.siblings[levels] = folded;
      if (completes_parent) total = target::lanes::shuffle(sub_group_team{}, folded, sub_group_size - 1);
    }
    sync_group();
    if (round != last_round) target::end_round();
    // The first warp has had most to do.
    const bool tidies = is_tidy() && me.thread == Shape.threads - 1 && check_out();
    if (!warp_has_elements) return tidies;
    FALX_DETAIL_GPU_ROLLED
    while (levels-- > 0)
      if ((tile >> (levels * level_bits)) % sub_group_size != 0) prefix.append(op, local.siblings[levels]);
    FALX_DETAIL_GPU_ROLLED
    for (unsigned warp = 0; warp < me.warp; ++warp) prefix.append(op, local.warp_totals[warp]);
    return tidies;
  }

  /// The whole group calls it last, so that no store waits to learn the result of look_back().
  FALX_DETAIL_INLINE void tidy(const thread_place& me, bool tidies) const {
    if (me.warp != Shape.warps() - 1 || !target::lanes::any(sub_group_team{}, tidies)) return;
    // Not a fence, which the thread sanitizer would not see where tests run this on the CPU.
    static_cast<void>(atomics::load<sycl::access::address_space::global_space>(m_state + 1, sycl::memory_order::acquire,
                                                                               sycl::memory_scope::device));
    sync_warp();
    if (me.lane < 2) m_state[me.lane] = 0;
    const std::size_t end = state_words();
    FALX_DETAIL_GPU_ROLLED
    for (std::size_t node = line_words + me.lane * node_words; node < end; node += sub_group_size * node_words)
      for (std::size_t i = 0; i < words; ++i) m_state[node + i] = 0;
  }

private:
  [[nodiscard]] FALX_DETAIL_INLINE bool is_tidy() const {
    return target::groups_progress_independently && m_tiles > 1 && m_tiles <= most_tidy_tiles;
  }

  struct part_in_round {
    unsigned round;
    std::size_t tile;
  };

  /// The tickets count on from one round to the next.
  [[nodiscard]] FALX_DETAIL_INLINE part_in_round part_of(std::size_t ticket) const {
    for (unsigned level = 0; published_nodes(level) != 0; ticket -= published_nodes(level++))
      if (ticket < published_nodes(level)) return {level, ((ticket + 1) << (level * level_bits)) - 1};
    return {last_round, ticket};
  }

  FALX_DETAIL_INLINE static bool is_beyond(unsigned level, unsigned round) {
    return round != last_round && level > round;
  }

  /// Counts the tiles that have done with the state, beside the ticket counter. True for the last of them.
  [[nodiscard]] FALX_DETAIL_INLINE bool check_out() const {
    return atomics::modify<atomics::op::add, sycl::access::address_space::global_space>(
               m_state + 1, std::uint64_t{1}, sycl::memory_order::release, sycl::memory_scope::device) == m_tiles - 1;
  }

  [[nodiscard]] FALX_DETAIL_INLINE std::size_t state_words() const {
    return level_start(static_cast<unsigned>(std::bit_width(m_tiles) - 1) / level_bits + 1);
  }

  [[nodiscard]] FALX_DETAIL_INLINE std::size_t level_start(unsigned level) const {
    std::size_t start = line_words;
    FALX_DETAIL_GPU_ROLLED
    for (std::size_t nodes = m_tiles; level > 0; --level, nodes >>= level_bits)
      start += (nodes / sub_group_size + 1) * sub_group_size * node_words;
    return start;
  }

  FALX_DETAIL_INLINE static void publish(std::uint64_t* slot, cell<T> value) {
    FALX_DETAIL_GPU_UNROLLED
    for (std::size_t i = 0; i < words; ++i)
      post(slot + i, ready | ((std::uint64_t{value.words[i / parts]} >> (i % parts * 32)) % ready));
  }

  FALX_DETAIL_INLINE static cell<T> await(std::uint64_t* slot) {
    for (;; target::tile_ops::pause()) {
      cell<T> value{};
      std::uint64_t marks = ready;
      FALX_DETAIL_GPU_UNROLLED
      for (std::size_t i = 0; i < words; ++i) {
        const std::uint64_t word = peek(slot + i);
        value.words[i / parts] |= static_cast<typename cell<T>::word>((word % ready) << (i % parts * 32));
        marks &= word;
      }
      if (marks != 0) return value;
      target::failure::leave_if_failed();
    }
  }

  std::uint64_t* m_state = nullptr;
  std::size_t m_count;
  std::size_t m_tiles;
  unsigned m_lead;
};

/// Submits a work-group for each tile of `body.chain`.
template <class Tuning, class Body> void submit_chain(pattern_context& context, const Body& body) {
  if (!context.where().groups_progress_independently)
    for (unsigned level = 0; body.chain.published_nodes(level) != 0; ++level)
      gpu::submit_groups<Tuning>(context, body.chain.published_nodes(level), body);
  gpu::submit_groups<Tuning>(context, body.chain.tiles(), body, body.chain.scratch());
}

} // namespace falx::detail::gpu
