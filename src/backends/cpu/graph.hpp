// Command graphs on the CPU.
#pragma once

#include "backends/cpu/parallel.hpp"
#include "runtime/backend.hpp"

namespace falx::detail::cpu {

/// A chain runs as one command, which spares each step the task graph. Null for a graph with branches, whose steps
/// are better submitted one by one, so that they overlap.
std::shared_ptr<const device_graph> compile_graph(std::span<const graph_step> steps);

/// A step that fails does not stop the others. Throws the first error.
void run(const thread_team& team, const device_graph& graph);

} // namespace falx::detail::cpu
