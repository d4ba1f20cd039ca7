// The steps are issued to a stream that captures them, so a graph is made by the code that launches and copies. Before
// each step the stream is told which nodes it follows.
#include "backends/cuda/graph.hpp"

#include "backends/cuda/handles.hpp"
#include "backends/cuda/launch.hpp"
#include "backends/cuda/transfer.hpp"

#include <falx/core/id.hpp>
#include <falx/runtime/memory.hpp>

#include <algorithm>
#include <bit>
#include <vector>

namespace falx::detail::cuda {
namespace {

constexpr const char* building = "building a command graph";

struct gpu_graph final : device_graph {
  std::shared_ptr<std::byte> scratch;
  unique_graph_exec executable;
};

using node_list = std::vector<graph_node_handle>;

std::size_t padded(std::size_t bytes) { return ceil_div(bytes, 128) * 128; }

/// Also loads the kernels, which a stream that captures does not allow.
bool can_fail(const gpu& where, const action& work) {
  for (const auto* step = std::get_if<kernel_launch>(&work); step != nullptr; step = step->follow_up.get())
    if (find_kernel(where, *step).can_fail) return true;
  return false;
}

/// Launches may overlap, so each has scratch memory of its own.
std::shared_ptr<std::byte> prepare_launches(const gpu& where, std::span<const graph_step> steps, stream_handle stream) {
  std::size_t bytes = 0;
  for (const graph_step& step : steps) {
    if (const auto* launch = std::get_if<kernel_launch>(&step.work)) {
      bytes += padded(launch->scratch.uninitialized) + padded(launch->scratch.zeroed);
      where.small_shared().place_for(*launch, where.handle(), stream);
    }
  }
  if (bytes == 0) return nullptr;
  std::shared_ptr<std::byte> memory = allocate_temporary(where, bytes);
  check(driver.set_8(memory.get(), 0, bytes, stream), building);
  check(driver.stream_wait(stream), building);
  return memory;
}

/// A prefetch is only a hint, and cannot be captured.
void capture(const gpu& where, const action& work, std::byte*& scratch, stream_handle stream) {
  if (const auto* launch = std::get_if<kernel_launch>(&work)) {
    const scratch_memory own{scratch, scratch + padded(launch->scratch.uninitialized)};
    scratch = own.zeroed + padded(launch->scratch.zeroed);
    for (const kernel_launch* step = launch; step != nullptr; step = step->follow_up.get())
      enqueue(find_kernel(where, *step), *step, {{}, own, {}}, stream);
  } else if (const auto* copy = std::get_if<copy_action>(&work)) {
    enqueue(*copy, stream);
  } else if (const auto* fill = std::get_if<fill_action>(&work)) {
    enqueue(*fill, stream);
  } else if (const auto* native = std::get_if<native_action>(&work)) {
    native->enqueue(std::bit_cast<native_handle>(stream));
  }
}

void follow_steps(stream_handle stream, std::span<const std::size_t> steps, std::span<const node_list> ends) {
  node_list nodes;
  for (const std::size_t step : steps) nodes.insert(nodes.end(), ends[step].begin(), ends[step].end());
  std::ranges::sort(nodes);
  nodes.erase(std::ranges::unique(nodes).begin(), nodes.end());
  check(driver.capture_follow(stream, nodes.data(), nodes.size(), replace_dependencies), building);
}

void capture_all(const gpu& where, std::span<const graph_step> steps, std::byte* scratch, stream_handle stream) {
  // What the followers of each step follow: its last nodes, or if it made none, those that it follows itself.
  std::vector<node_list> ends;
  for (const graph_step& step : steps) {
    follow_steps(stream, step.after, ends);
    capture(where, step.work, scratch, stream);

    int state = 0;
    const graph_node_handle* last = nullptr;
    std::size_t count = 0;
    check(driver.capture_state(stream, &state, nullptr, nullptr, &last, &count), building);
    ends.emplace_back(last, last + count);
  }
  // The driver ends a capture only if the stream follows every leaf.
  follow_steps(stream, leaves_of(steps), ends);
}

} // namespace

std::shared_ptr<const device_graph> compile_graph(const gpu& where, std::span<const graph_step> steps) {
  if (std::ranges::any_of(steps, [&](const graph_step& step) { return can_fail(where, step.work); })) return nullptr;
  where.activate();
  const unique_stream stream = create_stream();
  auto made = std::make_shared<gpu_graph>();
  made->scratch = prepare_launches(where, steps, stream.get());

  graph_handle captured = nullptr;
  {
    const std::scoped_lock lock(where.capture_mutex());
    check(driver.capture_begin(stream.get(), capture_relaxed), building);
    try {
      capture_all(where, steps, made->scratch.get(), stream.get());
    } catch (...) {
      if (driver.capture_end(stream.get(), &captured) == result::success) driver.graph_destroy(captured);
      throw;
    }
    check(driver.capture_end(stream.get(), &captured), building);
  }
  const unique_graph graph(captured);
  graph_exec_handle executable = nullptr;
  check(driver.graph_instantiate(&executable, graph.get(), 0), building);
  made->executable.reset(executable);
  return made;
}

void enqueue(const device_graph& graph, stream_handle stream) {
  check(driver.graph_launch(dynamic_cast<const gpu_graph&>(graph).executable.get(), stream),
        "launching a command graph");
}

} // namespace falx::detail::cuda
