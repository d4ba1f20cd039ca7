// How a test steers the fake of NVIDIA's driver, and sees what was asked of it.
//
// The fake has two GPUs whose memory is the host's. Copies and fills happen at once, and kernels never run. Instead it
// keeps which operation the streams, events and waits put after which.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace falx::test::fake_driver {

inline constexpr std::size_t memory_bytes = std::size_t{1} << 30U; ///< of each GPU

struct call {
  std::string function;  ///< "cuLaunchKernel"
  int gpu = -1;          ///< of the current context
  int stream = -1;       ///< numbered as they were made
  std::string text;      ///< a kernel's or variable's name, or the image of a module if that is text
  std::size_t bytes = 0; ///< allocated, copied or filled; a launch's local memory
  int value = 0;         ///< a stream's priority; the work-items of a launch's work-group; the nodes of a graph
  std::vector<std::uint64_t> follows; ///< of an operation, for each stream: how many of its operations come no later
  std::size_t groups = 0;             ///< of a launch
  bool starts_early = false;          ///< a launch that leaves the waiting to its kernel

  /// Whether this operation is sure to start after `earlier` has ended.
  bool is_after(const call& earlier) const {
    const auto place = static_cast<std::size_t>(earlier.stream);
    return place < follows.size() && follows[place] >= earlier.follows[place] && follows != earlier.follows;
  }
};

/// The calls of `function` since forget_calls(), or of all functions.
std::vector<call> calls(std::string_view function = {});
void forget_calls();

/// The next `times` calls of `function` do nothing, and return `code`.
void inject(std::string_view function, int code, int times = 1);

/// For all GPUs, by CUDA's number. Falx reads most attributes once, when it looks for devices.
void set_attribute(int attribute, int value);

/// Until this is called with false, queries say that no stream or event is ready. Waits still return.
void set_busy(bool busy);

/// Moves the GPUs' clock on. Each operation adds `operation_ns`.
void advance_clock(std::uint64_t ns);
inline constexpr std::uint64_t operation_ns = 3000;

std::size_t allocated_bytes(int gpu);

/// For each node of the graph that was instantiated last, the nodes that it follows.
std::vector<std::vector<std::size_t>> last_graph();

} // namespace falx::test::fake_driver
