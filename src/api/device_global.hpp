// The memory of device_global variables on GPUs.
#pragma once

#include <falx/runtime/device.hpp>

#include <cstddef>
#include <string>
#include <vector>

namespace falx::detail {

/// Whoever loads GPU code must write `memory` to the variable `symbol`, at `offset`.
struct global_binding {
  std::string symbol;
  std::size_t offset;
  void* memory;
};

std::vector<global_binding> bindings_for(const char* ptx, const device& gpu);

} // namespace falx::detail
