// A work-group takes a tile of consecutive elements, and each of its warps takes a consecutive slice of that.
// A warp moves its slice in rows of 32 elements, so that its accesses to global memory coalesce.
#pragma once

#include <falx/algorithm/gpu/cell.hpp>
#include <falx/algorithm/gpu/tuning.hpp>
#include <falx/algorithm/pattern.hpp>
#include <falx/core/config.hpp>
#include <falx/target/lanes.hpp>
#include <falx/target/tile_ops.hpp>
#include <falx/target/work_item.hpp>

#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace falx::detail::gpu {

/// The base of a grid body whose work-groups are of `Shape`.
template <tile_shape Shape> struct tiled_body {
  static constexpr unsigned max_threads = Shape.threads;
  static constexpr unsigned min_groups_per_unit =
      fitting(Shape.threads, target::tile_ops::threads_per_unit, Shape.groups_per_unit);
};

/// Submits `groups` work-groups of `body`, each with a Body::storage in local memory if there is such a type.
template <class Tuning, class Body>
void submit_groups(pattern_context& context, std::size_t groups, const Body& body, scratch_size scratch = {}) {
  grid<1> shape{groups, Body::max_threads, {}, 0, scratch};
  if constexpr (requires { typename Body::storage; }) shape.local_bytes = sizeof(typename Body::storage);
  context.submit(Tuning::make_launch(context.where(), shape, body));
}

template <class Storage> FALX_DETAIL_INLINE Storage& local_storage() {
  return *reinterpret_cast<Storage*>(target::work_item::local_memory());
}

FALX_DETAIL_INLINE void sync_group() { target::work_item::barrier(work_group_team{}); }
FALX_DETAIL_INLINE void sync_warp() { target::work_item::barrier(sub_group_team{}); }

/// How many of the `most` elements from `first` on lie before `end`.
template <class Index> constexpr unsigned count_within(Index first, unsigned most, Index end) {
  if (first >= end) return 0;
  return end - first < most ? static_cast<unsigned>(end - first) : most;
}

struct thread_place {
  unsigned thread;
  unsigned warp;
  unsigned lane;

  /// The shuffle shows ptxas that all lanes agree on `warp`, so that it does not expect them to part on it.
  FALX_DETAIL_INLINE explicit thread_place(const position<1>& here)
      : thread(static_cast<unsigned>(here.local[0])),
        warp(target::lanes::shuffle(sub_group_team{}, thread / sub_group_size, 0)), lane(thread % sub_group_size) {}
};

/// The inclusive scan of `value` over the `active` lanes, which are the first of the warp. All lanes call it.
template <class T, class Op>
FALX_DETAIL_INLINE cell<T> scan_lanes(const Op& op, cell<T> value, unsigned lane, bool active = true) {
  FALX_DETAIL_GPU_UNROLLED
  for (unsigned distance = 1; distance < sub_group_size; distance *= 2) {
    const cell<T> earlier = target::lanes::shuffle_up(sub_group_team{}, value, distance);
    if (active && lane >= distance) value = gpu::combine(op, earlier, value);
  }
  return value;
}

/// Calls `step(i)` for each i in [First, end). It is unrolled for the usual case, in which `end` is `Most`.
template <unsigned First, unsigned Most, class Step> FALX_DETAIL_INLINE void repeat(unsigned end, Step step) {
  if (end == Most) {
    FALX_DETAIL_GPU_UNROLLED
    for (unsigned i = First; i < Most; ++i) step(i);
  } else {
    FALX_DETAIL_GPU_ROLLED
    for (unsigned i = First; i < end; ++i) step(i);
  }
}

/// Walks a slice of `size` elements and at most `Shape.items` rows, with `Shape.batch` loads in flight. Each lane calls
/// `load(i)` for its elements i < size, and then `use(i, loaded, i < size)` for every row that is not empty.
template <tile_shape Shape, class Load, class Use>
FALX_DETAIL_INLINE void for_each_row(unsigned lane, unsigned size, Load load, Use use) {
  using loaded = decltype(load(0U));
  if (size == Shape.slice()) {
    FALX_DETAIL_GPU_UNROLLED
    for (unsigned first = 0; first < Shape.items; first += Shape.batch) {
      loaded batch[Shape.batch];
      FALX_DETAIL_GPU_UNROLLED
      for (unsigned row = 0; row < Shape.batch; ++row)
        if (first + row < Shape.items) batch[row] = load((first + row) * sub_group_size + lane);
      FALX_DETAIL_GPU_UNROLLED
      for (unsigned row = 0; row < Shape.batch; ++row)
        if (first + row < Shape.items) use((first + row) * sub_group_size + lane, batch[row], true);
    }
    return;
  }
  constexpr unsigned rows = Shape.batch < 8 ? Shape.batch : 8;
  FALX_DETAIL_GPU_ROLLED
  for (unsigned first = 0; first < size; first += rows * sub_group_size) {
    loaded batch[rows]{};
    FALX_DETAIL_GPU_UNROLLED
    for (unsigned row = 0; row < rows; ++row)
      if (const unsigned i = first + row * sub_group_size + lane; i < size) batch[row] = load(i);
    FALX_DETAIL_GPU_UNROLLED
    for (unsigned row = 0; row < rows; ++row)
      if (const unsigned start = first + row * sub_group_size; start < size)
        use(start + lane, batch[row], start + lane < size);
  }
}

inline constexpr unsigned line_bytes = 128; ///< of the cache

/// How many tiles ahead of its own a work-group prefetches, if each reads `tile_bytes`.
template <class Tuning> unsigned prefetch_lead(const pattern_context& context, std::size_t tile_bytes) {
  return static_cast<unsigned>(ceil_div(Tuning::prefetch_bytes(context.where()), tile_bytes));
}

/// Prefetches a tile of an array. A work-group's loads then come from the cache, so that it holds its place on the
/// GPU for less time, and is seldom so late that it keeps the later tiles waiting.
template <tile_shape Shape, class In>
FALX_DETAIL_INLINE void prefetch_tile([[maybe_unused]] const thread_place& me, [[maybe_unused]] const In& in,
                                      [[maybe_unused]] std::size_t tile, [[maybe_unused]] std::size_t count) {
  if constexpr (std::is_pointer_v<In>) {
    constexpr unsigned step = fitting(sizeof(*in), line_bytes, line_bytes);
    const unsigned size = count_within(tile * Shape.size(), Shape.size(), count);
    FALX_DETAIL_GPU_UNROLLED
    for (unsigned first = 0; first < Shape.size(); first += Shape.threads * step)
      if (const unsigned i = first + me.thread * step; i < size)
        target::tile_ops::prefetch(in + tile * Shape.size() + i);
  }
}

inline constexpr unsigned chunk_bytes = 16;

/// A source or sink whose elements may be moved as bytes.
template <class Sequence, class T>
concept PointerTo = std::is_same_v<Sequence, T*> || std::is_same_v<Sequence, const T*>;

/// Calls `move(offset in bytes)` for the lane's chunks of the slice at `first`, if it is whole and aligned.
template <tile_shape Shape, class T, class Move>
FALX_DETAIL_INLINE bool move_chunks(unsigned lane, const T* first, unsigned size, Move move) {
  if (size != Shape.slice() || reinterpret_cast<std::uintptr_t>(first) % chunk_bytes != 0) return false;
  constexpr unsigned bytes = Shape.slice() * sizeof(T);
  constexpr unsigned row_bytes = sub_group_size * chunk_bytes;
  FALX_DETAIL_GPU_UNROLLED
  for (unsigned row = 0; row < bytes; row += row_bytes)
    if (row + row_bytes <= bytes || row + lane * chunk_bytes < bytes) move(row + lane * chunk_bytes);
  return true;
}

/// Does what load_slice() does if that can be done in chunks, and says whether it could.
template <tile_shape Shape, class T, class In>
FALX_DETAIL_INLINE bool fetch_slice([[maybe_unused]] unsigned lane, [[maybe_unused]] const In& in,
                                    [[maybe_unused]] std::size_t first, [[maybe_unused]] unsigned size,
                                    [[maybe_unused]] cell<T>* slice) {
  if constexpr (PointerTo<In, T>) {
    const T* from = in + first;
    const bool fetched = gpu::move_chunks<Shape>(lane, from, size, [&](unsigned at) {
      target::tile_ops::fetch_chunk(reinterpret_cast<std::byte*>(slice) + at,
                                    reinterpret_cast<const std::byte*>(from) + at);
    });
    if (fetched) {
      target::tile_ops::finish_fetches();
      sync_warp();
    }
    return fetched;
  } else {
    return false;
  }
}

/// Copies `size` elements from in[first] on into local memory, where the whole warp can then read them.
template <tile_shape Shape, class T, class In>
FALX_DETAIL_INLINE void load_slice(unsigned lane, const In& in, std::size_t first, unsigned size, cell<T>* slice) {
  if (gpu::fetch_slice<Shape>(lane, in, first, size, slice)) return;
  gpu::for_each_row<Shape>(
      lane, size, [&](unsigned i) { return cell<T>::of(detail::load_at<T>(in, first + i)); },
      [&](unsigned i, cell<T> value, bool present) {
        if (present) slice[i] = value;
      });
  sync_warp();
}

/// Copies `size` elements that the warp has written in local memory to out[first] on.
template <tile_shape Shape, class T, class Out>
FALX_DETAIL_INLINE void store_slice(unsigned lane, const Out& out, std::size_t first, unsigned size,
                                    const cell<T>* slice) {
  sync_warp();
  if constexpr (PointerTo<Out, T>) {
    T* to = out + first;
    const bool stored = gpu::move_chunks<Shape>(lane, to, size, [&](unsigned at) {
      target::tile_ops::copy_chunk(reinterpret_cast<std::byte*>(to) + at,
                                   reinterpret_cast<const std::byte*>(slice) + at);
    });
    if (stored) return;
  }
  for (unsigned i = lane; i < size; i += sub_group_size) detail::store_at<T>(out, first + i, slice[i].get());
}

/// Stores `item(0)` to `item(size - 1)` from out[first] on. Rows start at multiples of 32, so that they fill whole
/// cache lines.
template <class T, class Out, class Item>
FALX_DETAIL_INLINE void store_packed(unsigned lane, const Out& out, std::size_t first, unsigned size, Item item) {
  const unsigned skew = static_cast<unsigned>(first % sub_group_size);
  if (lane >= skew && lane - skew < size) detail::store_at<T>(out, first + (lane - skew), item(lane - skew).get());
  for (unsigned i = lane + sub_group_size - skew; i < size; i += sub_group_size)
    detail::store_at<T>(out, first + i, item(i).get());
}

} // namespace falx::detail::gpu
