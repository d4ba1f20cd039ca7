// A command graph that can be executed.
#pragma once

#include "api/graph/builder.hpp"
#include "runtime/backend.hpp"

#include <falx/api/internals.hpp>

#include <memory>
#include <mutex>
#include <vector>

namespace falx::detail {

/// A graph with its sub-graphs spread out, in an order that it can run in. It never changes.
struct graph_plan {
  std::vector<graph_step> steps;
  std::vector<std::vector<requirement>> step_requirements;
  std::vector<requirement> requirements; ///< of all steps, one for each buffer and device
  std::size_t allocated_bytes = 0;
  std::vector<std::shared_ptr<const void>> kept;
  std::shared_ptr<const device_graph> compiled; ///< if null, the steps are submitted one by one
};

/// Throws errc::invalid if `graph` has a cycle.
std::shared_ptr<const graph_plan> make_plan(const device& where, const graph_snapshot& graph);

/// Any thread may call it.
class graph_runner {
public:
  graph_runner(const std::shared_ptr<graph_builder>& source, bool is_updatable);
  graph_runner(const graph_runner&) = delete;
  graph_runner& operator=(const graph_runner&) = delete;

  /// Does not wait: the plan lasts until the last execution is complete.
  ~graph_runner();

  /// Throws errc::invalid unless `queue` has the graph's device.
  void expect_queue(const queue_state& queue) const;

  /// An execution follows the one before it.
  command_ptr execute(const queue_state& queue, std::vector<command_ptr>& after);

  void update(std::span<const syclex::node> changed);
  void update(const graph_builder& source);

  std::shared_ptr<const graph_plan> plan() const;

private:
  // These need the lock.
  void expect_updatable() const;
  void replace(graph_snapshot next);

  const device* m_where;
  std::weak_ptr<graph_builder> m_source;
  bool m_is_updatable;

  mutable std::mutex m_mutex;
  graph_snapshot m_graph;
  std::shared_ptr<const graph_plan> m_plan;
  command_ptr m_last;
};

} // namespace falx::detail
