// Moves a sequence that is not a plain array into or out of the arrays that the sorts work on.
#pragma once

#include <falx/algorithm/gpu/cell.hpp>
#include <falx/algorithm/gpu/tile.hpp>
#include <falx/algorithm/gpu/tuning.hpp>
#include <falx/algorithm/pattern.hpp>

#include <cstddef>
#include <type_traits>

namespace falx::detail::gpu {

template <class T, tile_shape Shape, class In, class Out> struct copy_body : tiled_body<Shape> {
  std::size_t count;
  In in;
  Out out;

  FALX_DETAIL_INLINE void operator()(const position<1>& here, scratch_memory) const {
    const thread_place me(here);
    const std::size_t first = here.group[0] * Shape.size() + me.warp * Shape.slice();
    gpu::for_each_row<Shape>(
        me.lane, count_within(first, Shape.slice(), count),
        [&](unsigned i) { return cell<T>::of(detail::load_at<T>(in, first + i)); },
        [&](unsigned i, cell<T> value, bool present) {
          if (present) detail::store_at<T>(out, first + i, value.get());
        });
  }
};

template <class T, class Tuning, Source In, Sink<T> Out>
void submit_copy(pattern_context& context, std::size_t count, const In& in, const Out& out) {
  if constexpr (PointerTo<In, T> && PointerTo<Out, T>) {
    if (in != out) context.submit(copy_action{out, in, count * sizeof(T)});
  } else {
    constexpr tile_shape shape = Tuning::copy(sizeof(T));
    gpu::submit_groups<Tuning>(context, shape.tiles(count), copy_body<T, shape, In, Out>{{}, count, in, out});
  }
}

/// Where a sort leaves its result: `out` if that is an array, and otherwise a temporary to be copied to it.
template <class T, class Out> T* result_array(pattern_context& context, std::size_t count, const Out& out) {
  if constexpr (PointerTo<Out, T>)
    return out;
  else
    return context.temporary<T>(count);
}

} // namespace falx::detail::gpu
