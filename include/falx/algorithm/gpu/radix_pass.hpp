// One pass of Adinets and Merrill's Onesweep: a stable partition by one digit that reads and writes each key once.
// A tile counts its digits, publishes the counts, orders its keys in local memory, and looks back over the earlier
// tiles, one thread to a digit, to learn where each digit's keys go. Where a work-group must not wait for another,
// the kernel runs twice, and the first round only publishes the counts.
#pragma once

#include <falx/algorithm/gpu/cell.hpp>
#include <falx/algorithm/gpu/radix_digits.hpp>
#include <falx/algorithm/gpu/tile.hpp>
#include <falx/algorithm/gpu/tile_chain.hpp>
#include <falx/algorithm/gpu/tuning.hpp>
#include <falx/target/loads.hpp>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <type_traits>

namespace falx::detail::gpu {

/// The Value of a sort of keys alone.
struct no_value {};

template <class Bits, class Value> struct radix_arrays {
  Bits* keys;
  Value* values;
};

/// What the tiles of a pass share. All of it is zero before the first pass.
struct radix_pass_state {
  std::uint64_t* tickets;
  std::uint64_t* totals; ///< of each digit, over all keys
  std::uint64_t* board;  ///< for each tile and digit a count, under a mark that grows from pass to pass
  unsigned flip;         ///< this digit of flip_for()
  unsigned place;
  /// The same, but the compiler cannot tell: it would keep each key's digit in a register, and run out of them.
  unsigned place_again;
};

/// `Shape.batch` is how many tiles a thread looks back over at a time.
template <class Format, class Value, tile_shape Shape> struct radix_pass_body : tiled_body<Shape> {
  static_assert(Shape.threads >= radix);
  using bits = typename Format::bits;
  static constexpr bool has_values = !std::is_same_v<Value, no_value>;
  static constexpr unsigned mark_shift = 59;

  struct storage {
    std::uint32_t cursors[Shape.warps()][radix]; ///< first counts, then where a warp's next such key goes
    std::size_t shifts[radix];                   ///< from the place of a key in the tile to its place in the output
    bits keys[Shape.size()];
    cell<Value> values[has_values ? Shape.size() : 1];
    std::size_t warp_totals[radix / sub_group_size];
    std::size_t ticket;
  };

  std::size_t count;
  unsigned lead; ///< see prefetch_lead()
  radix_arrays<const bits, const Value> from;
  radix_arrays<bits, Value> to;
  radix_pass_state pass;

  FALX_DETAIL_INLINE void operator()(const position<1>& here, scratch_memory) const {
    auto& local = local_storage<storage>();
    const thread_place me(here);
    std::uint32_t* cursors = local.cursors[me.warp];
    FALX_DETAIL_GPU_UNROLLED
    for (unsigned first = 0; first < radix; first += sub_group_size) cursors[first + me.lane] = 0;
    const std::size_t ticket = take_ticket(me, pass.tickets, local.ticket);
    const bool only_counts = !target::groups_progress_independently && ticket < Shape.tiles(count);
    const std::size_t tile =
        target::groups_progress_independently || only_counts ? ticket : ticket - Shape.tiles(count);
    const unsigned size = count_within(tile * Shape.size(), Shape.size(), count);

    // The last tile is filled up with keys that rank after all others, and are not written out.
    bits keys[Shape.items];
    cell<Value> values[Shape.items];
    const unsigned start = me.warp * Shape.slice() + me.lane;
    const auto load = [&](unsigned row) {
      const std::size_t i = tile * Shape.size() + start + row * sub_group_size;
      keys[row] = from.keys[i];
      if constexpr (has_values) values[row] = cell<Value>::of(from.values[i]);
    };
    if (size == Shape.size()) {
      FALX_DETAIL_GPU_UNROLLED
      for (unsigned row = 0; row < Shape.items; ++row) load(row);
    } else {
      FALX_DETAIL_GPU_UNROLLED
      for (unsigned row = 0; row < Shape.items; ++row) {
        keys[row] = Format::all_digits((radix - 1) ^ pass.flip);
        values[row] = {};
        if (start + row * sub_group_size < size) load(row);
      }
    }
    FALX_DETAIL_GPU_UNROLLED
    for (unsigned row = 0; row < Shape.items; ++row) count_one(cursors + Format::digit(keys[row], pass.place));
    sync_group();

    gpu::prefetch_tile<Shape>(me, from.keys, tile + lead, count);
    if constexpr (has_values) gpu::prefetch_tile<Shape>(me, from.values, tile + lead, count);
    const std::uint32_t in_tile = place_cursors(me, local, tile);
    if (only_counts) target::end_round();

    FALX_DETAIL_GPU_UNROLLED
    for (unsigned row = 0; row < Shape.items; ++row) {
      const unsigned place = claim_place(me, cursors, Format::digit(keys[row], pass.place_again));
      local.keys[place] = keys[row];
      if constexpr (has_values) local.values[place] = values[row];
    }
    if (tile > 0 && owns_digit(me)) local.shifts[me.thread ^ pass.flip] += look_back(me, tile, in_tile);
    sync_group();

    gpu::repeat<0, Shape.items>((size + Shape.threads - 1 - me.thread) / Shape.threads, [&](unsigned row) {
      const unsigned i = row * Shape.threads + me.thread;
      const bits key = local.keys[i];
      const std::size_t place = local.shifts[Format::digit(key, pass.place)] + me.thread + row * Shape.threads;
      to.keys[place] = key;
      if constexpr (has_values) to.values[place] = local.values[i].get();
    });
  }

  /// Thread t looks after the digit of rank t.
  FALX_DETAIL_INLINE static bool owns_digit(const thread_place& me) { return me.warp < radix / sub_group_size; }

  /// Marks a tile's own count of a digit, and the place in the output after the tile's last key with that digit.
  [[nodiscard]] FALX_DETAIL_INLINE std::uint64_t count_mark() const {
    return std::uint64_t{2 * pass.place + 1} << mark_shift;
  }
  [[nodiscard]] FALX_DETAIL_INLINE std::uint64_t end_mark() const {
    return std::uint64_t{2 * pass.place + 2} << mark_shift;
  }

  /// The sum of `amount` over the digits before the caller's. The whole group calls it.
  template <class Sum> FALX_DETAIL_INLINE static Sum sum_before(const thread_place& me, storage& local, Sum amount) {
    Sum sum = 0;
    if (owns_digit(me)) {
      sum = gpu::scan_lanes(std::plus<>{}, cell<Sum>::of(amount), me.lane).get();
      if (me.lane == sub_group_size - 1) local.warp_totals[me.warp] = sum;
    }
    sync_group();
    if (owns_digit(me)) {
      FALX_DETAIL_GPU_UNROLLED
      for (unsigned warp = 0; warp + 1 < radix / sub_group_size; ++warp)
        if (warp < me.warp) sum += static_cast<Sum>(local.warp_totals[warp]);
    }
    return sum - amount;
  }

  /// Turns the counts of the warps into cursors, publishes their sum and returns it. The whole group calls it.
  FALX_DETAIL_INLINE std::uint32_t place_cursors(const thread_place& me, storage& local, std::size_t tile) const {
    const unsigned digit = me.thread ^ pass.flip;
    std::size_t in_output = 0;
    if (tile == 0) {
      in_output = sum_before<std::size_t>(me, local, owns_digit(me) ? pass.totals[digit] : 0);
      sync_group();
    }
    std::uint32_t in_tile = 0;
    if (owns_digit(me)) {
      FALX_DETAIL_GPU_UNROLLED
      for (unsigned warp = 0; warp < Shape.warps(); ++warp) in_tile += local.cursors[warp][digit];
      post(pass.board + tile * radix + me.thread, (tile == 0 ? end_mark() : count_mark()) + in_output + in_tile);
    }
    std::uint32_t cursor = sum_before(me, local, in_tile);
    if (owns_digit(me)) {
      local.shifts[digit] = in_output - cursor;
      FALX_DETAIL_GPU_UNROLLED
      for (unsigned warp = 0; warp < Shape.warps(); ++warp) {
        const std::uint32_t in_warp = local.cursors[warp][digit];
        local.cursors[warp][digit] = cursor;
        cursor += in_warp;
      }
    }
    sync_group();
    return in_tile;
  }

  /// The place in the tile for each lane's key. Lanes with equal digits get theirs in the order of the lanes.
  FALX_DETAIL_INLINE static unsigned claim_place(const thread_place& me, std::uint32_t* cursors, unsigned digit) {
    const lane_mask peers = target::tile_ops::match_byte(digit);
    const unsigned place = cursors[digit] + peers.rank(me.lane);
    sync_warp();
    if ((peers & lane_mask::above(me.lane)).empty()) cursors[digit] = place + 1;
    sync_warp();
    return place;
  }

  /// Where the tile's first key with the caller's digit goes. It tells the later tiles where the last one ends.
  FALX_DETAIL_INLINE std::size_t look_back(const thread_place& me, std::size_t tile, std::uint32_t in_tile) const {
    std::uint64_t* const mine = pass.board + tile * radix + me.thread;
    constexpr std::size_t batch = target::loads_in_flight(Shape.batch);
    std::uint64_t sum = 0;
    // The board has a margin before the first tile, whose own entry ends every search.
    for (std::uint64_t* nearest = mine - radix;; nearest -= batch * radix) {
      std::uint64_t entries[batch];
      FALX_DETAIL_GPU_UNROLLED
      for (std::size_t i = 0; i < batch; ++i) entries[i] = peek(nearest - i * radix);
      FALX_DETAIL_GPU_UNROLLED
      for (std::size_t i = 0; i < batch; ++i) {
        for (; entries[i] < count_mark(); entries[i] = peek(nearest - i * radix)) target::tile_ops::pause();
        sum += entries[i];
        if (entries[i] >= end_mark()) {
          sum &= (std::uint64_t{1} << mark_shift) - 1;
          post(mine, end_mark() + sum + in_tile);
          return sum;
        }
      }
    }
  }
};

} // namespace falx::detail::gpu
