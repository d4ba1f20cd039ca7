// The classes of sycl_ext_oneapi_graph, over the builder and the runner.
#include "api/command_group.hpp"
#include "api/graph/runner.hpp"

#include <algorithm>

namespace falx::detail {

std::size_t graph_internals::place_in(const char* call, const graph_builder* graph, const syclex::node& subject) {
  if (subject.m_graph.get() != graph)
    fail(sycl::errc::invalid, "%s: the node is of another graph; use one that this graph gave", call);
  return subject.m_place;
}

void handler_extensions::ext_oneapi_graph(const executable_graph& graph) {
  graph_internals::state(graph)->expect_queue(internals::state(self()));
  self().set_action({});
  self().extras().graph = graph_internals::state(graph);
  self().extras().node_type = syclex::node_type::subgraph;
}

sycl::event queue_extensions::ext_oneapi_graph(const executable_graph& graph, event_list after) {
  return self().submit([&](sycl::handler& commands) {
    commands.depends_on(after);
    commands.ext_oneapi_graph(graph);
  });
}

syclex::queue_state queue_extensions::ext_oneapi_get_state() const {
  return recorder_of(command_queue_of(self())) ? syclex::queue_state::recording : syclex::queue_state::executing;
}

modifiable_graph queue_extensions::ext_oneapi_get_graph() const {
  auto graph = std::dynamic_pointer_cast<graph_builder>(recorder_of(command_queue_of(self())));
  if (!graph)
    fail(sycl::errc::invalid, "ext_oneapi_get_graph: the queue is not recording; ask ext_oneapi_get_state first");
  return graph_internals::wrap(std::move(graph));
}

namespace {

std::vector<syclex::node> nodes_at(const std::shared_ptr<graph_builder>& graph, const node_set& places) {
  std::vector<syclex::node> nodes;
  nodes.reserve(places.size());
  for (const std::size_t place : places) nodes.push_back(graph_internals::node(graph, place));
  return nodes;
}

} // namespace
} // namespace falx::detail

namespace sycl::ext::oneapi::experimental {

using falx::detail::command_queue_of;
using falx::detail::fail;
using falx::detail::graph_builder;
using falx::detail::graph_internals;

node::node(std::shared_ptr<graph_builder> graph, std::size_t place)
    : m_graph(std::move(graph)), m_place(place), m_identity(m_graph->identity_of(place)) {}

node_type node::get_type() const { return m_graph->command_at(m_place)->type; }
std::vector<node> node::get_predecessors() const {
  return falx::detail::nodes_at(m_graph, m_graph->predecessors_of(m_place));
}
std::vector<node> node::get_successors() const {
  return falx::detail::nodes_at(m_graph, m_graph->successors_of(m_place));
}

node node::get_node_from_event(const event& recorded) {
  const falx::detail::command_ptr& command = falx::detail::command_of(recorded);
  const auto [owner, place] = command ? place_of(*command) : falx::detail::recorded_place{};
  auto graph = std::dynamic_pointer_cast<graph_builder>(owner);
  if (!graph)
    fail(errc::invalid, "get_node_from_event: the event stands for no node; use one from a queue that is recording");
  return {std::move(graph), place};
}

dynamic_command_group::dynamic_command_group(const command_graph<>& graph,
                                             const std::vector<std::function<void(handler&)>>& groups)
    : m_state(std::make_shared<falx::detail::dynamic_group>()) {
  if (groups.empty())
    fail(errc::invalid, "dynamic_command_group: the list of command groups is empty; give at least one");
  m_state->graph = graph_internals::state(graph);
  for (const auto& group : groups) {
    const auto [command, after] = capture_group(*graph_internals::state(graph), group);
    m_state->commands.push_back(command);
    m_state->after.insert(m_state->after.end(), after.begin(), after.end());
    if (command->type != m_state->commands.front()->type ||
        (command->type != node_type::kernel && command->type != node_type::host_task))
      fail(errc::invalid,
           "dynamic_command_group: command group %zu does not fit; give only kernels, or only host tasks",
           m_state->commands.size() - 1);
  }
}

std::size_t dynamic_command_group::get_active_index() const { return m_state->active; }

void dynamic_command_group::set_active_index(std::size_t index) {
  if (index >= m_state->commands.size())
    fail(errc::invalid, "set_active_index: the index is %zu, and there are %zu command groups; count from 0", index,
         m_state->commands.size());
  m_state->active = index;
}

void command_graph<graph_state::executable>::update(const node& changed) { m_state->update({&changed, 1}); }
void command_graph<graph_state::executable>::update(const std::vector<node>& changed) { m_state->update(changed); }
void command_graph<graph_state::executable>::update(const command_graph<>& source) {
  m_state->update(*graph_internals::state(source));
}

std::size_t command_graph<graph_state::executable>::get_required_mem_size() const noexcept {
  return m_state->plan()->allocated_bytes;
}

command_graph<>::command_graph(const context& owner, const device& where, const property_list& list)
    : m_state(std::make_shared<graph_builder>(owner, where, list)) {}
command_graph<>::command_graph(const device& where, const property_list& list)
    : command_graph(where.get_platform().khr_get_default_context(), where, list) {}
command_graph<>::command_graph(const queue& like, const property_list& list)
    : command_graph(like.get_context(), like.get_device(), list) {}

command_graph<graph_state::executable> command_graph<>::finalize(const property_list& list) const {
  if (!m_state->memory_user.expired())
    fail(errc::invalid,
         "finalize: an executable graph has this graph's async_malloc memory already; destroy that one first");
  auto runner = std::make_shared<falx::detail::graph_runner>(m_state, list.has_property<property::graph::updatable>());
  if (runner->plan()->allocated_bytes != 0) m_state->memory_user = runner;
  return graph_internals::wrap(std::move(runner));
}

void command_graph<>::begin_recording(const queue& source, const property_list&) {
  m_state->begin_recording(command_queue_of(source));
}

void command_graph<>::begin_recording(const std::vector<queue>& sources, const property_list& list) {
  for (const queue& each : sources) begin_recording(each, list);
}

void command_graph<>::end_recording() { m_state->end_recording(nullptr); }
void command_graph<>::end_recording(const queue& source) { m_state->end_recording(&command_queue_of(source)); }

void command_graph<>::end_recording(const std::vector<queue>& sources) {
  for (const queue& each : sources) end_recording(each);
}

node command_graph<>::add(const property_list& list) {
  return graph_internals::node(m_state,
                               m_state->add(std::make_shared<falx::detail::node_command>(), nullptr, {}, list));
}

node command_graph<>::add(const dynamic_command_group& groups, const property_list& list) {
  const auto& dynamic = graph_internals::state(groups);
  if (dynamic->graph.lock() != m_state)
    fail(errc::invalid, "command_graph::add: the dynamic_command_group was made for another graph; make one for each");
  return graph_internals::node(m_state, m_state->add(nullptr, dynamic, dynamic->after, list));
}

node command_graph<>::add_group(const std::function<void(handler&)>& group, const property_list& list) {
  auto [command, after] = capture_group(*m_state, group);
  return graph_internals::node(m_state, m_state->add(std::move(command), nullptr, after, list));
}

void command_graph<>::make_edge(const node& from, const node& to) {
  m_state->make_edge(graph_internals::place_in("make_edge", m_state.get(), from),
                     graph_internals::place_in("make_edge", m_state.get(), to));
}

std::vector<node> command_graph<>::get_nodes() const {
  std::vector<node> nodes;
  for (std::size_t place = 0; place < m_state->size(); ++place) nodes.push_back(graph_internals::node(m_state, place));
  return nodes;
}

std::vector<node> command_graph<>::get_root_nodes() const {
  std::vector<node> roots = get_nodes();
  std::erase_if(roots, [](const node& each) { return !each.get_predecessors().empty(); });
  return roots;
}

bool command_graph<>::empty() const { return m_state->size() == 0; }

} // namespace sycl::ext::oneapi::experimental
