// The nodes of command graphs, and the properties of both.
#pragma once

#include <falx/api/identity.hpp>
#include <falx/api/queue.hpp>

#include <concepts>
#include <cstddef>
#include <functional>
#include <memory>
#include <vector>

namespace falx::detail {

class graph_builder;
class dynamic_group;

/// The friend of the classes of this extension.
struct graph_internals;

} // namespace falx::detail

namespace sycl::ext::oneapi::experimental {

enum class node_type {
  empty,
  subgraph,
  kernel,
  memcpy,
  memset,
  memfill,
  prefetch,
  memadvise,
  ext_oneapi_barrier,
  host_task,
  native_command,
  async_malloc,
  async_free
};

class node : public falx::detail::with_identity<node> {
public:
  node() = delete;

  node_type get_type() const;
  std::vector<node> get_predecessors() const;
  std::vector<node> get_successors() const;

  /// Throws errc::invalid unless `recorded` came from a queue that was recording.
  static node get_node_from_event(const event& recorded);

private:
  friend with_identity;
  friend falx::detail::graph_internals;
  node(std::shared_ptr<falx::detail::graph_builder> graph, std::size_t place);
  const void* identity() const noexcept { return m_identity; }

  std::shared_ptr<falx::detail::graph_builder> m_graph;
  std::size_t m_place;
  const void* m_identity;
};

/// Kernels, or host tasks, of which a node runs the active one.
class dynamic_command_group : public falx::detail::with_identity<dynamic_command_group> {
public:
  /// Calls each of `groups` once. The first is active.
  dynamic_command_group(const command_graph<>& graph, const std::vector<std::function<void(handler&)>>& groups);

  std::size_t get_active_index() const;

  /// An executable graph sees the change once it is updated with the node.
  void set_active_index(std::size_t index);

private:
  friend with_identity;
  friend falx::detail::graph_internals;
  const void* identity() const noexcept { return m_state.get(); }

  std::shared_ptr<falx::detail::dynamic_group> m_state;
};

namespace property::graph {

struct no_cycle_check : falx::detail::property_tag<falx::detail::property_key::no_cycle_check> {};
struct assume_buffer_outlives_graph
    : falx::detail::property_tag<falx::detail::property_key::assume_buffer_outlives_graph> {};
struct updatable : falx::detail::property_tag<falx::detail::property_key::updatable> {};

/// The execution of any graph can be profiled, on a queue that does profiling.
struct enable_profiling : falx::detail::property_tag<falx::detail::property_key::graph_profiling> {};

} // namespace property::graph

namespace property::node {

class depends_on : public falx::detail::property_tag<falx::detail::property_key::depends_on> {
public:
  template <std::same_as<experimental::node>... Nodes> depends_on(const Nodes&... nodes) : m_nodes{nodes...} {}

  const std::vector<experimental::node>& get_dependencies() const { return m_nodes; }

private:
  std::vector<experimental::node> m_nodes;
};

struct depends_on_all_leaves : falx::detail::property_tag<falx::detail::property_key::depends_on_all_leaves> {};

} // namespace property::node

} // namespace sycl::ext::oneapi::experimental
