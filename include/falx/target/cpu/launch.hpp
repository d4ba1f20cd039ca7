// Turns a body into tasks for the CPU's threads. The GPU pass instantiates none of the loops.
#pragma once

#include <falx/core/config.hpp>
#include <falx/runtime/kernel.hpp>
#include <falx/target/cpu/scheduler.hpp>
#include <falx/target/cpu/work_item.hpp>
#include <falx/target/grid.hpp>

#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace falx::detail::cpu {

/// A copy where that is cheap: no store of the kernel can change it, so its members stay in registers.
template <class Body>
using held =
    std::conditional_t<std::is_trivially_copy_constructible_v<Body> && sizeof(Body) <= 512, const Body, const Body&>;

template <class Body>
[[gnu::flatten]] void run_tasks(const void* __restrict object, std::size_t begin, std::size_t end,
                                scratch_memory scratch) {
  held<Body> body = *static_cast<const Body*>(object);
  body(begin, end, scratch);
}

template <class Body> void finish_tasks(const void* object, scratch_memory scratch) {
  static_cast<const Body*>(object)->finish(scratch);
}

template <class Body>
concept Finishing = requires(const Body& body, scratch_memory scratch) { body.finish(scratch); };

template <class Name, LoopBody Body>
kernel_launch make_loop_launch([[maybe_unused]] std::size_t count, [[maybe_unused]] std::size_t grain,
                               [[maybe_unused]] scratch_size scratch, [[maybe_unused]] const Body& body) {
  if constexpr (gpu_pass) {
    return {};
  } else {
    cpu_work work{&run_tasks<Body>, nullptr, count, grain};
    if constexpr (Finishing<Body>) work.finish = &finish_tasks<Body>;
    return {signature_of<Name>(), share_object(body), sizeof(Body), scratch, work};
  }
}

/// See grid_program::run_items.
template <int Dimensions, class Body>
[[gnu::flatten]] void run_items(const void* __restrict object, scratch_memory scratch) {
  constexpr int last = Dimensions - 1;
  held<Body> body = *static_cast<const Body*>(object);
  position<Dimensions> here = work_item::current_position<Dimensions>();
  const std::size_t width = here.local_range[last];
  const std::size_t size = here.local_range.size();
  for (std::size_t row = work_item::local_linear_id() - here.local[last]; row < size; row += width) {
    for (std::size_t column = here.local[last]; column < width; ++column) {
      here.local[last] = column;
      this_item.number = static_cast<item_number>(row + column);
      body(here, scratch);
      if (this_item.order != item_order::in_a_loop) return;
    }
    here.local[last] = 0;
    if constexpr (Dimensions > 1) ++here.local[last - 1];
    if constexpr (Dimensions > 2) {
      if (here.local[1] == here.local_range[1]) here.local = {here.local[0] + 1, 0, 0};
    }
  }
}

/// A LoopBody with one task per work-group. `signature` names the kernel in errors.
template <int Dimensions, class Body> class grid_loop {
public:
  grid_loop(const grid<Dimensions>& shape, const Body& body, const char* signature = signature_of<Body>())
      : m_body(body), m_signature(signature), m_local_bytes(shape.local_bytes) {
    for (int axis = 0; axis < Dimensions; ++axis) {
      const int d = Dimensions - 1 - axis;
      m_place.group_range[axis] = shape.groups[d];
      m_place.local_range[axis] = shape.local[d];
      m_place.offset[axis] = shape.offset[d];
    }
  }

  /// Runs the work-groups with linear ids [begin, end), in that order, on the calling thread.
  void operator()(std::size_t begin, std::size_t end, scratch_memory scratch) const {
    run_groups({&run_items<Dimensions, Body>, &m_body, m_signature, m_place, m_local_bytes, checked}, begin, end,
               scratch);
  }

  void finish(scratch_memory scratch) const
    requires Finishing<Body>
  {
    m_body.finish(scratch);
  }

private:
  Body m_body;
  const char* m_signature;
  std::size_t m_local_bytes;
  group_place m_place{{0, 0, 0}, {1, 1, 1}, {1, 1, 1}, {0, 0, 0}};
};

template <class Name, int Dimensions, GridBody<Dimensions> Body>
kernel_launch make_grid_launch([[maybe_unused]] const grid<Dimensions>& shape, [[maybe_unused]] const Body& body) {
  if constexpr (gpu_pass) {
    return {};
  } else {
    return cpu::make_loop_launch<Name>(shape.groups.size(), 1, shape.scratch,
                                       grid_loop<Dimensions, Body>(shape, body, signature_of<Name>()));
  }
}

/// One task per `block` items.
template <class Items, class Kernel> struct range_tasks {
  Kernel kernel;
  Items items;
  std::size_t block;

  FALX_DETAIL_INLINE void operator()(std::size_t begin, std::size_t end, scratch_memory) const {
    const std::size_t size = items.size();
    items.for_each(begin * block, end > size / block ? size : end * block, kernel);
  }
};

/// `Items` is an item_space.
template <class Name, class Items, class Kernel>
kernel_launch make_range_launch([[maybe_unused]] const Items& items, [[maybe_unused]] const Kernel& kernel) {
  if constexpr (gpu_pass) {
    return {};
  } else {
    // Whole vectors where there are enough items, and single items where there are few: those may be heavy.
    const std::size_t size = items.size();
    const std::size_t block = size >= 4096 ? 64 : (size >= 512 ? 16 : 1);
    return cpu::make_loop_launch<Name>(ceil_div(size, block), 1, {}, range_tasks<Items, Kernel>{kernel, items, block});
  }
}

} // namespace falx::detail::cpu
