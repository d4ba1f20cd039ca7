// A command graph while it can be changed.
#pragma once

#include "api/buffer_state.hpp"
#include "runtime/scheduler/recorder.hpp"

#include <falx/ext/graph/graph.hpp>

#include <atomic>
#include <cstddef>
#include <deque>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <vector>

namespace falx::detail {

namespace syclex = sycl::ext::oneapi::experimental;

struct graph_plan;
struct group_extras;

/// What a node does. It never changes, so executable graphs share it.
struct node_command {
  syclex::node_type type = syclex::node_type::empty;
  action work{};
  std::vector<requirement> requirements{};
  std::shared_ptr<const graph_plan> sub_graph{};
  std::size_t allocated_bytes = 0;
};

using node_command_ptr = std::shared_ptr<const node_command>;

/// The places of nodes, in rising order.
using node_set = std::vector<std::size_t>;

/// A graph as it was at one moment.
struct graph_snapshot {
  std::vector<node_command_ptr> commands;
  std::vector<node_set> predecessors;
  std::vector<std::shared_ptr<const void>> kept; ///< memory that the commands use
};

/// A recorder that also takes what a command group has besides its action.
class group_recorder : public recorder {
public:
  command_ptr record(command_queue& queue, action work, std::span<const command_ptr> after) final;
  command_ptr record_group(command_queue& queue, action work, std::span<const command_ptr> after, group_extras& extras);

private:
  virtual command_ptr take(command_queue& queue, node_command_ptr command, std::span<const command_ptr> after) = 0;
  virtual bool allows_buffers() const = 0;
};

class dynamic_group;

/// Any thread may call it.
class graph_builder final : public group_recorder, public std::enable_shared_from_this<graph_builder> {
public:
  graph_builder(sycl::context owner, const sycl::device& where, const sycl::property_list& list);
  graph_builder(const graph_builder&) = delete;
  graph_builder& operator=(const graph_builder&) = delete;
  ~graph_builder() override;

  const sycl::context& context() const { return m_context; }
  const sycl::device& where() const { return m_where; }

  void begin_recording(command_queue& queue);
  /// Null stands for all queues.
  void end_recording(command_queue* queue);

  /// The place of `command` as a new node. Throws while a queue is recording.
  std::size_t add(node_command_ptr command, std::shared_ptr<dynamic_group> dynamic, std::span<const command_ptr> after,
                  const sycl::property_list& list);
  void make_edge(std::size_t from, std::size_t to);

  void keep(std::vector<std::shared_ptr<const void>> memory) override;
  void draw_in(command_queue& queue) override { begin_recording(queue); }
  bool allows_buffers() const override { return m_allows_buffers; }

  graph_snapshot snapshot() const;
  std::size_t size() const;
  node_command_ptr command_at(std::size_t place) const;
  node_set predecessors_of(std::size_t place) const;
  node_set successors_of(std::size_t place) const;
  const void* identity_of(std::size_t place) const;

  /// The executable graph that has this one's allocations, if it has any.
  std::weak_ptr<graph_runner> memory_user;

private:
  struct node {
    node_command_ptr command;
    std::shared_ptr<dynamic_group> dynamic; ///< if set, it has the command
    node_set predecessors{};
    node_set successors{};
  };

  struct recording_queue {
    std::weak_ptr<command_queue> queue;
    std::optional<std::size_t> barrier{}; ///< in an in-order queue, every node is one
    node_set since_full_barrier{};
  };

  struct buffer_user {
    byte_span region;
    std::size_t place;
  };
  struct buffer_users {
    std::vector<buffer_user> writers;
    std::vector<buffer_user> readers;
  };

  command_ptr take(command_queue& queue, node_command_ptr command, std::span<const command_ptr> after) override;

  // These need the lock.
  node_set places_of(std::span<const command_ptr> after) const;
  std::size_t append(node added, const node_set& after);
  void follow_buffer_users(std::size_t place, const requirement& needed);
  void connect(std::size_t from, std::size_t to);
  bool reaches(std::size_t from, std::size_t to) const;
  void expect_no_recording(const char* call) const;

  sycl::context m_context;
  sycl::device m_where;
  bool m_checks_cycles;
  bool m_allows_buffers;

  mutable std::mutex m_mutex;
  std::deque<node> m_nodes; ///< a node's address is its identity
  std::map<const command_queue*, recording_queue> m_queues;
  std::map<const buffer_storage*, buffer_users> m_buffers;
  std::vector<std::shared_ptr<const void>> m_kept;
};

/// What a command group function submits, when it is called for a graph and not for a queue.
struct captured_group {
  node_command_ptr command;
  std::vector<command_ptr> after;
};
captured_group capture_group(graph_builder& graph, const std::function<void(sycl::handler&)>& group);

class dynamic_group {
public:
  std::weak_ptr<graph_builder> graph;
  std::vector<node_command_ptr> commands;
  std::vector<command_ptr> after; ///< of them all
  std::atomic<std::size_t> active{0};
};

struct graph_internals {
  static syclex::node node(std::shared_ptr<graph_builder> graph, std::size_t place) {
    return {std::move(graph), place};
  }
  static modifiable_graph wrap(std::shared_ptr<graph_builder> graph) { return modifiable_graph(std::move(graph)); }
  static executable_graph wrap(std::shared_ptr<graph_runner> graph) { return executable_graph(std::move(graph)); }
  static const auto& state(const auto& object) { return object.m_state; }

  /// Throws errc::invalid, naming `call`, unless `subject` is in `graph`.
  static std::size_t place_in(const char* call, const graph_builder* graph, const syclex::node& subject);
};

} // namespace falx::detail
