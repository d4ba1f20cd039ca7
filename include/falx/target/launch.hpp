// Makes launches for either device. `Name` is what errors call the kernel.
//
//   cpu::make_loop_launch<Name>(count, grain, scratch_size, LoopBody)   plain tasks for the CPU's threads
//   cpu::make_grid_launch<Name>(grid, GridBody)                         work-groups on the CPU
//   gpu::make_grid_launch<Name>(grid, GridBody)                          work-groups on a device that runs images
#pragma once

#include <falx/runtime/device.hpp>
#include <falx/target/cpu/launch.hpp>
#include <falx/target/grid.hpp>
#include <falx/target/offload/launch.hpp>

namespace falx::detail {

namespace gpu {
using offload::make_grid_launch;
}

/// `shape` must be within the limits of `where`.
template <class Name, int Dimensions, GridBody<Dimensions> Body>
kernel_launch make_grid_launch(const device& where, const grid<Dimensions>& shape, const Body& body) {
  return where.runs_host_code() ? cpu::make_grid_launch<Name>(shape, body) : gpu::make_grid_launch<Name>(shape, body);
}

} // namespace falx::detail
