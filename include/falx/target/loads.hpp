// How far it pays to unroll a loop of loads.
#pragma once

#include <falx/target/current.hpp>

namespace falx::detail::target {

/// How many of `loads` are worth writing out, to have them in flight together. An OpenCL driver compiles at the first
/// launch, and may copy each for every lane.
constexpr unsigned loads_in_flight(unsigned loads) { return FALX_DETAIL_SPIRV_PASS ? 1 : loads; }

} // namespace falx::detail::target
