// Turns a command group into the command of a node.
#include "api/command_group.hpp"
#include "api/graph/builder.hpp"
#include "api/graph/runner.hpp"
#include "runtime/scheduler/graph.hpp"
#include "runtime/scheduler/validate.hpp"

#include <algorithm>

namespace falx::detail {
namespace {

syclex::node_type type_of(const action& work) {
  using enum syclex::node_type;
  if (const auto* fill = std::get_if<fill_action>(&work)) return fill->pattern.size() == 1 ? memset : memfill;
  if (const auto* native = std::get_if<native_action>(&work)) return native->is_host_task ? host_task : native_command;
  if (std::holds_alternative<kernel_launch>(work)) return kernel;
  if (std::holds_alternative<copy_action>(work)) return memcpy;
  if (std::holds_alternative<prefetch_action>(work)) return prefetch;
  if (std::holds_alternative<barrier_action>(work)) return ext_oneapi_barrier;
  return std::holds_alternative<host_action>(work) ? host_task : empty;
}

/// Takes the one command that its queue is given.
class single_recorder final : public group_recorder, public std::enable_shared_from_this<single_recorder> {
public:
  explicit single_recorder(graph_builder& graph) : m_graph(graph) {}

  void keep(std::vector<std::shared_ptr<const void>> memory) override { m_graph.keep(std::move(memory)); }
  void draw_in(command_queue&) override {} // no one sees its event

  captured_group captured;

private:
  command_ptr take(command_queue&, node_command_ptr command, std::span<const command_ptr> after) override {
    captured = {std::move(command), {after.begin(), after.end()}};
    return make_recorded_command(weak_from_this(), 0);
  }
  bool allows_buffers() const override { return m_graph.allows_buffers(); }

  graph_builder& m_graph;
};

} // namespace

command_ptr group_recorder::record(command_queue& queue, action work, std::span<const command_ptr> after) {
  const syclex::node_type type = type_of(work);
  return take(queue, std::make_shared<node_command>(node_command{type, std::move(work)}), after);
}

command_ptr group_recorder::record_group(command_queue& queue, action work, std::span<const command_ptr> after,
                                         group_extras& extras) {
  if (!extras.streams.empty())
    fail(sycl::errc::invalid,
         "command_graph: a kernel with a sycl::stream cannot be recorded; use experimental::printf");
  // The table of specialization constants is a buffer too, but not the program's.
  const auto is_programs = [&](const requirement& each) { return each.serial != extras.kernel_handler_serial; };
  if (!allows_buffers() && std::ranges::any_of(extras.requirements, is_programs))
    fail(sycl::errc::invalid, "command_graph: the command uses a buffer; make the graph with "
                              "property::graph::assume_buffer_outlives_graph, and keep the buffer that long");
  admit(queue, work);
  if (auto* native = std::get_if<native_action>(&work)) stand_in_for_queues(*native, *queue.target);
  node_command made{
      extras.node_type.value_or(type_of(work)), std::move(work), extras.requirements, {}, extras.allocated_bytes};
  if (extras.graph) {
    made.sub_graph = extras.graph->plan();
    made.requirements = made.sub_graph->requirements;
    if (made.sub_graph->allocated_bytes != 0)
      fail(sycl::errc::invalid,
           "command_graph: a graph with async_malloc nodes cannot be a sub-graph; record its commands instead");
  }
  return take(queue, std::make_shared<node_command>(std::move(made)), after);
}

captured_group capture_group(graph_builder& graph, const std::function<void(sycl::handler&)>& group) {
  const auto taker = std::make_shared<single_recorder>(graph);
  sycl::queue queue(graph.context(), graph.where());
  set_recorder(command_queue_of(queue), taker);
  queue.submit(group);
  return std::move(taker->captured);
}

} // namespace falx::detail
