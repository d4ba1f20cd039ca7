#include "api/graph/runner.hpp"

#include "api/command_group.hpp"
#include "api/service_queues.hpp"

#include <algorithm>

namespace falx::detail {
namespace {

/// Between two empty commands, so that one event stands for the execution.
command_ptr submit_steps(const graph_plan& plan, const queue_state& queue, std::span<const command_ptr> after,
                         command_ptr& latest) {
  const command_ptr start = submit(*queue.commands, {}, after);
  std::vector<command_ptr> commands;
  commands.reserve(plan.steps.size());
  std::vector<command_ptr> earlier;
  try {
    for (const graph_step& step : plan.steps) {
      earlier.assign(step.after.empty() ? 1 : 0, start);
      for (const std::size_t each : step.after) earlier.push_back(commands[each]);
      commands.push_back(
          submit_with_buffers(queue, action(step.work), earlier, plan.step_requirements[commands.size()]));
    }
  } catch (...) {
    commands.push_back(start);
    latest = submit(*queue.commands, {}, commands); // the steps that were taken still use the plan
    throw;
  }
  earlier.assign(1, start);
  for (const std::size_t each : leaves_of(plan.steps)) earlier.push_back(commands[each]);
  latest = submit(*queue.commands, {}, earlier);
  count_time_from(*latest, start);
  return latest;
}

} // namespace

graph_runner::graph_runner(const std::shared_ptr<graph_builder>& source, bool is_updatable)
    : m_where(&device_of(source->where())), m_source(source), m_is_updatable(is_updatable), m_graph(source->snapshot()),
      m_plan(make_plan(*m_where, m_graph)) {}

graph_runner::~graph_runner() {
  try {
    if (m_last) release_after({std::move(m_plan)}, {&m_last, 1});
  } catch (const sycl::exception&) { // in a forked child, where the parent's commands do not go on
  }
}

void graph_runner::expect_queue(const queue_state& queue) const {
  if (queue.target != m_where)
    fail(sycl::errc::invalid,
         "ext_oneapi_graph: the graph is for %s, and the queue is on another device, %s; make a graph for each",
         m_where->name.c_str(), queue.target->name.c_str());
}

command_ptr graph_runner::execute(const queue_state& queue, std::vector<command_ptr>& after) {
  const std::scoped_lock lock(m_mutex);
  if (m_last) after.push_back(m_last);
  if (!m_plan->compiled) return submit_steps(*m_plan, queue, after, m_last);
  return m_last = submit_with_buffers(queue, graph_action{m_plan->compiled}, after, m_plan->requirements);
}

void graph_runner::update(std::span<const syclex::node> changed) {
  const std::scoped_lock lock(m_mutex);
  expect_updatable();
  const std::shared_ptr<graph_builder> source = m_source.lock();
  graph_snapshot next = m_graph;
  for (const syclex::node& each : changed) {
    const std::size_t place = graph_internals::place_in("command_graph::update", source.get(), each);
    if (place >= next.commands.size())
      fail(sycl::errc::invalid, "command_graph::update: node %zu was added after finalize; finalize the graph again",
           place);
    next.commands[place] = source->command_at(place);
  }
  replace(std::move(next));
}

void graph_runner::update(const graph_builder& source) {
  const std::scoped_lock lock(m_mutex);
  expect_updatable();
  graph_snapshot next = source.snapshot();
  const auto type = [](const node_command_ptr& each) { return each->type; };
  if (&device_of(source.where()) != m_where || next.predecessors != m_graph.predecessors ||
      !std::ranges::equal(next.commands, m_graph.commands, {}, type, type))
    fail(sycl::errc::invalid,
         "command_graph::update: the source, of %zu nodes, differs from this graph, of %zu, in its device, its edges "
         "or its types of nodes; finalize it instead",
         next.commands.size(), m_graph.commands.size());
  replace(std::move(next));
}

std::shared_ptr<const graph_plan> graph_runner::plan() const {
  const std::scoped_lock lock(m_mutex);
  return m_plan;
}

void graph_runner::expect_updatable() const {
  if (!m_is_updatable)
    fail(sycl::errc::invalid,
         "command_graph::update: the graph cannot be updated; finalize it with property::graph::updatable");
}

void graph_runner::replace(graph_snapshot next) {
  std::shared_ptr<const graph_plan> old = std::exchange(m_plan, make_plan(*m_where, next));
  m_graph = std::move(next);
  if (m_last) release_after({std::move(old)}, {&m_last, 1});
}

} // namespace falx::detail
