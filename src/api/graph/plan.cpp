#include "api/graph/runner.hpp"

#include <algorithm>
#include <cstring>
#include <map>

namespace falx::detail {
namespace {

/// Kahn's algorithm.
std::vector<std::size_t> running_order(const std::vector<node_set>& predecessors) {
  std::vector<node_set> successors(predecessors.size());
  std::vector<std::size_t> blockers;
  std::vector<std::size_t> order;
  for (std::size_t place = 0; place < predecessors.size(); ++place) {
    for (const std::size_t earlier : predecessors[place]) successors[earlier].push_back(place);
    if (blockers.emplace_back(predecessors[place].size()) == 0) order.push_back(place);
  }
  for (std::size_t i = 0; i < order.size(); ++i)
    for (const std::size_t later : successors[order[i]])
      if (--blockers[later] == 0) order.push_back(later);
  if (order.size() != predecessors.size())
    fail(sycl::errc::invalid, "finalize: the graph has a cycle; make it without no_cycle_check to find the edge");
  return order;
}

/// A back end writes to the object of a GPU kernel as it launches it, so two plans must not share one.
void copy_objects(kernel_launch& launch) {
  if (!std::holds_alternative<gpu_work>(launch.work)) return;
  const auto bytes = std::make_shared<std::vector<std::byte>>(launch.object_bytes);
  std::memcpy(bytes->data(), launch.object.get(), launch.object_bytes);
  launch.object = {bytes, bytes->data()};
  if (!launch.follow_up) return;
  launch.follow_up = std::make_shared<kernel_launch>(*launch.follow_up);
  copy_objects(*launch.follow_up);
}

std::size_t add_step(graph_plan& plan, action work, std::vector<requirement> requirements, node_set after) {
  if (auto* launch = std::get_if<kernel_launch>(&work)) copy_objects(*launch);
  if (std::holds_alternative<barrier_action>(work)) work = {}; // its edges say it all
  plan.steps.push_back({std::move(work), std::move(after)});
  plan.step_requirements.push_back(std::move(requirements));
  return plan.steps.size() - 1;
}

/// The step that the node's followers follow.
std::size_t add_node(graph_plan& plan, const node_command& node, node_set after) {
  if (!node.sub_graph) return add_step(plan, node.work, node.requirements, std::move(after));
  const std::size_t entry = add_step(plan, {}, {}, std::move(after));
  const std::vector<graph_step>& inner = node.sub_graph->steps;
  for (std::size_t i = 0; i < inner.size(); ++i) {
    node_set earlier = inner[i].after;
    for (std::size_t& each : earlier) each += entry + 1;
    add_step(plan, inner[i].work, node.sub_graph->step_requirements[i], earlier.empty() ? node_set{entry} : earlier);
  }
  node_set ends = leaves_of(inner);
  for (std::size_t& each : ends) each += entry + 1;
  return add_step(plan, {}, {}, ends.empty() ? node_set{entry} : ends);
}

/// As one command, the graph needs the whole of each buffer from its start.
std::vector<requirement> joined(const std::vector<std::vector<requirement>>& all) {
  std::map<std::pair<const buffer_state*, const device*>, requirement> by_buffer;
  for (const std::vector<requirement>& step : all) {
    for (const requirement& needed : step) {
      buffer_use& use = by_buffer.try_emplace({needed.buffer.get(), needed.use.where}, needed).first->second.use;
      use = needed.buffer->use_of_all(
          use.writes || needed.use.writes ? sycl::access_mode::read_write : sycl::access_mode::read, *use.where);
    }
  }
  std::vector<requirement> list;
  list.reserve(by_buffer.size());
  for (auto& [key, needed] : by_buffer) list.push_back(std::move(needed));
  return list;
}

} // namespace

std::shared_ptr<const graph_plan> make_plan(const device& where, const graph_snapshot& graph) {
  auto plan = std::make_shared<graph_plan>();
  plan->kept = graph.kept;
  std::vector<std::size_t> step_of(graph.commands.size());
  for (const std::size_t place : running_order(graph.predecessors)) {
    node_set after = graph.predecessors[place];
    for (std::size_t& each : after) each = step_of[each];
    step_of[place] = add_node(*plan, *graph.commands[place], std::move(after));
    plan->allocated_bytes += graph.commands[place]->allocated_bytes;
    plan->kept.push_back(graph.commands[place]);
  }
  plan->requirements = joined(plan->step_requirements);
  // A buffer that is also used on the host moves between steps, which the device cannot do by itself.
  const auto is_elsewhere = [&](const requirement& needed) { return needed.use.where != &where; };
  const auto needs_host = [](const graph_step& step) { return is_host_task(step.work); };
  if (std::ranges::none_of(plan->requirements, is_elsewhere) && std::ranges::none_of(plan->steps, needs_host))
    plan->compiled = where.operations->compile_graph(plan->steps);
  return plan;
}

} // namespace falx::detail
