// Turns a body into tasks for the CPU's threads. The GPU pass instantiates none of the loops.
#pragma once

#include <falx/core/config.hpp>
#include <falx/runtime/kernel.hpp>
#include <falx/target/cpu/level.hpp>
#include <falx/target/cpu/pass_protocol.hpp>
#include <falx/target/cpu/scheduler.hpp>
#include <falx/target/cpu/work_item.hpp>
#include <falx/target/grid.hpp>

#include <cstddef>
#include <cstdint>
#include <type_traits>

// Clang's attribute inlines the calls of one function. GCC's goes on through the callees, with no limit, so the code of
// a deep call tree would grow exponentially.
#ifdef __clang__
#define FALX_DETAIL_FLATTEN [[gnu::flatten]]
#else
#define FALX_DETAIL_FLATTEN [[gnu::hot]]
#endif

namespace falx::detail::cpu {

/// A copy where that is cheap: no store of the kernel can change it, so its members stay in registers.
template <class Body>
using held =
    std::conditional_t<std::is_trivially_copy_constructible_v<Body> && sizeof(Body) <= 512, const Body, const Body&>;

/// Where device code starts on the CPU. In a file that has a device pass for the CPU, these functions come from that
/// pass. Each has a name and an object's type as template arguments, and that object's address as its first argument.
namespace entry {

template <class Name, class Body>
FALX_DETAIL_FLATTEN void run_tasks(const void* __restrict object, std::size_t begin, std::size_t end,
                                   scratch_memory scratch) {
  this_item.entry_frame = __builtin_frame_address(0);
#ifdef __FAST_MATH__
  flush_subnormals();
#endif
  held<Body> body = *static_cast<const Body*>(object);
  body(begin, end, scratch);
}

template <class Name, class Body> void finish_tasks(const void* object, scratch_memory scratch) {
  static_cast<const Body*>(object)->finish(scratch);
}

/// The CPU's part of an algorithm that has a device policy.
template <class Name, class Work, class Workers> auto run_algorithm(const Work* work, Workers team) {
  return (*work)(team);
}

} // namespace entry

template <class Body>
concept Finishing = requires(const Body& body, scratch_memory scratch) { body.finish(scratch); };

template <class Name, LoopBody Body>
kernel_launch make_loop_launch([[maybe_unused]] std::size_t count, [[maybe_unused]] std::size_t grain,
                               [[maybe_unused]] scratch_size scratch, [[maybe_unused]] const Body& body) {
  if constexpr (offload_pass) {
    return {};
  } else {
    cpu_work work{&entry::run_tasks<Name, Body>, nullptr, count, grain};
    if constexpr (Finishing<Body>) work.finish = &entry::finish_tasks<Name, Body>;
    return {signature_of<Name>(), share_object(body), sizeof(Body), scratch, work, &described::places_of<Body>};
  }
}

/// `x` is SYCL's last dimension.
template <int Dimensions> FALX_DETAIL_INLINE sycl::id<Dimensions> id_of(std::size_t x, std::size_t y, std::size_t z) {
  sycl::id<Dimensions> id;
  id[Dimensions - 1] = x;
  if constexpr (Dimensions > 1) id[Dimensions - 2] = y;
  if constexpr (Dimensions > 2) id[0] = z;
  return id;
}

template <int Dimensions, class Body>
FALX_DETAIL_FLATTEN void run_group_item(const Body& __restrict body, std::size_t x, std::size_t y, std::size_t z,
                                        std::byte* uninitialized, std::byte* zeroed) {
  position<Dimensions> here = first_position<Dimensions>(this_item.place);
  here.local = id_of<Dimensions>(x, y, z);
  body(here, scratch_memory{uninitialized, zeroed});
}

/// See grid_program::run_items.
template <int Dimensions, class Body>
FALX_DETAIL_FLATTEN void run_items(const void* __restrict object, scratch_memory scratch) {
  held<Body> body = *static_cast<const Body*>(object);
  const position<Dimensions> start = work_item::current_position<Dimensions>();
  const std::size_t width = start.local_range[Dimensions - 1];
  const std::size_t size = start.local_range.size();
  std::size_t x = start.local[Dimensions - 1];
  std::size_t y = Dimensions > 1 ? start.local[Dimensions / 3] : 0;
  std::size_t z = Dimensions > 2 ? start.local[0] : 0;
  for (std::size_t row = work_item::local_linear_id() - x; row < size; row += width, x = 0) {
    for (; x < width; ++x) {
      this_item.number = static_cast<item_number>(row + x);
      cpu::run_group_item<Dimensions, Body>(body, x, y, z, scratch.uninitialized, scratch.zeroed);
      if (this_item.order != item_order::in_a_loop) return;
    }
    if (++y == this_item.place.local_range[1]) {
      y = 0;
      ++z;
    }
  }
}

/// A grid body whose items update the same plain memory between two barriers must say so, with
/// `static constexpr bool items_share_memory = true`. The items of any other may run side by side in vector lanes.
template <class Body>
constexpr item_freedom freedom_of = checked                                           ? item_freedom::checked
                                    : requires { requires Body::items_share_memory; } ? item_freedom::one_at_a_time
                                                                                      : item_freedom::any;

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
    constexpr unsigned lanes = sub_group_size_of_body<Body>;
    const auto items = compiled<Body, &run_group_item<Dimensions, Body>, &run_items<Dimensions, Body>, Dimensions,
                                freedom_of<Body>, lanes>();
    run_groups({items, &m_body, m_signature, m_place, m_local_bytes, lanes, checked}, begin, end, scratch);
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
  if constexpr (offload_pass) {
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

  FALX_DETAIL_FLATTEN static void run_item(const range_tasks& __restrict tasks, std::size_t x, std::size_t y,
                                           std::size_t z, std::byte*, std::byte*) {
    tasks.kernel(tasks.items.item_at(id_of<Items::dimensions>(x, y, z)));
  }

  static void run_row(const range_tasks& __restrict tasks, std::size_t x, std::size_t end, std::size_t y,
                      std::size_t z) {
    const auto origin = static_cast<std::size_t>(this_item.range_item);
    for (; x < end; ++x) {
      work_item::note_item(origin + x);
      run_item(tasks, x, y, z, nullptr, nullptr);
    }
  }

  FALX_DETAIL_INLINE void operator()(std::size_t begin, std::size_t end, scratch_memory) const {
    constexpr int dimensions = Items::dimensions;
    const auto row = compiled<Kernel, &run_item, &run_row, 0, freedom_of<void>>();
    const std::size_t stop = end == ceil_div(items.size(), block) ? items.size() : end * block;
    for (std::size_t linear = begin * block; linear < stop;) {
      const auto [first, count] = items.row_at(linear, stop);
      const std::size_t x = first[dimensions - 1];
      work_item::note_item(linear - x);
      row(*this, x, x + count, first[dimensions / 3], first[0]);
      linear += count;
    }
  }
};

/// `Items` is an item_space.
template <class Name, class Items, class Kernel>
kernel_launch make_range_launch([[maybe_unused]] const Items& items, [[maybe_unused]] const Kernel& kernel) {
  if constexpr (offload_pass) {
    return {};
  } else {
    // Whole vectors where there are enough items, and single items where there are few: those may be heavy.
    const std::size_t size = items.size();
    const std::size_t block = size >= 4096 ? 64 : (size >= 512 ? 16 : 1);
    return cpu::make_loop_launch<Name>(ceil_div(size, block), 1, {}, range_tasks<Items, Kernel>{kernel, items, block});
  }
}

} // namespace falx::detail::cpu
