// A command graph in Graphviz's format.
#include "api/graph/builder.hpp"
#include "runtime/scheduler/trace.hpp"

#include <array>
#include <fstream>
#include <iomanip>
#include <sstream>

namespace falx::detail {
namespace {

std::string label_of(const node_command& node, bool verbose) {
  constexpr std::array types{"empty",          "subgraph",     "kernel",    "memcpy",  "memset",
                             "memfill",        "prefetch",     "memadvise", "barrier", "host_task",
                             "native_command", "async_malloc", "async_free"};
  std::ostringstream label;
  label << types.at(static_cast<std::size_t>(node.type));
  if (const auto* launch = std::get_if<kernel_launch>(&node.work)) {
    label << '\n' << kernel_name(launch->signature);
    if (verbose) label << '\n' << launch->object_bytes << " bytes of arguments";
  } else if (const auto* copy = std::get_if<copy_action>(&node.work); copy != nullptr && verbose) {
    label << '\n' << trace::name_of(node.work) << " from " << copy->from << " to " << copy->to;
  } else if (const auto* fill = std::get_if<fill_action>(&node.work); fill != nullptr && verbose) {
    label << '\n' << trace::name_of(node.work) << " at " << fill->to;
  }
  return label.str();
}

} // namespace
} // namespace falx::detail

void sycl::ext::oneapi::experimental::command_graph<>::print_graph(const std::string& path, bool verbose) const {
  using falx::detail::fail;
  if (!path.ends_with(".dot"))
    fail(errc::invalid, "print_graph: \"%s\" does not end with .dot; rename it", path.c_str());
  const falx::detail::graph_snapshot graph = m_state->snapshot();
  std::ofstream file(path);
  file << "digraph commands {\n";
  for (std::size_t place = 0; place < graph.commands.size(); ++place) {
    file << "  " << place << " [label="
         << std::quoted(std::to_string(place) + ": " + falx::detail::label_of(*graph.commands[place], verbose))
         << "];\n";
    for (const std::size_t earlier : graph.predecessors[place]) file << "  " << earlier << " -> " << place << ";\n";
  }
  file << "}\n";
  file.close();
  if (!file)
    fail(errc::invalid, "print_graph: cannot write \"%s\"; check the folder and its permissions", path.c_str());
}
