// sycl_ext_oneapi_graph: commands that are recorded once and run many times. Misuse throws errc::invalid.
#pragma once

#include <falx/ext/graph/node.hpp>

#include <concepts>
#include <cstddef>
#include <functional>
#include <memory>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#define SYCL_EXT_ONEAPI_GRAPH 1

namespace falx::detail {
class graph_runner;
} // namespace falx::detail

namespace sycl::ext::oneapi::experimental {

template <>
class command_graph<graph_state::executable>
    : public falx::detail::with_identity<command_graph<graph_state::executable>> {
public:
  command_graph() = delete;

  // These need property::graph::updatable. Executions that were submitted before are not changed.
  void update(const node& changed);
  void update(const std::vector<node>& changed);
  void update(const command_graph<>& source);

  /// What the graph's async_malloc nodes take together.
  std::size_t get_required_mem_size() const noexcept;

private:
  friend with_identity;
  friend falx::detail::graph_internals;
  explicit command_graph(std::shared_ptr<falx::detail::graph_runner> state) : m_state(std::move(state)) {}
  const void* identity() const noexcept { return m_state.get(); }

  std::shared_ptr<falx::detail::graph_runner> m_state;
};

template <> class command_graph<graph_state::modifiable> : public falx::detail::with_identity<command_graph<>> {
public:
  command_graph(const context& owner, const device& where, const property_list& list = {});
  command_graph(const device& where, const property_list& list = {});
  command_graph(const queue& like, const property_list& list = {});

  command_graph<graph_state::executable> finalize(const property_list& list = {}) const;

  void begin_recording(const queue& source, const property_list& list = {});
  void begin_recording(const std::vector<queue>& sources, const property_list& list = {});
  void end_recording();
  void end_recording(const queue& source);
  void end_recording(const std::vector<queue>& sources);

  node add(const property_list& list = {});
  node add(const dynamic_command_group& groups, const property_list& list = {});
  template <std::invocable<handler&> CommandGroup> node add(CommandGroup&& group, const property_list& list = {}) {
    return add_group(std::ref(group), list);
  }

  void make_edge(const node& from, const node& to);

  std::vector<node> get_nodes() const;
  std::vector<node> get_root_nodes() const;
  bool empty() const;

  /// In Graphviz's format, so `path` must end with ".dot".
  void print_graph(const std::string& path, bool verbose = false) const;

private:
  friend with_identity;
  friend falx::detail::graph_internals;
  explicit command_graph(std::shared_ptr<falx::detail::graph_builder> state) : m_state(std::move(state)) {}
  const void* identity() const noexcept { return m_state.get(); }
  node add_group(const std::function<void(handler&)>& group, const property_list& list);

  std::shared_ptr<falx::detail::graph_builder> m_state;
};

command_graph(const context&, const device&, const property_list& = {}) -> command_graph<>;
command_graph(const device&, const property_list& = {}) -> command_graph<>;
command_graph(const queue&, const property_list& = {}) -> command_graph<>;

} // namespace sycl::ext::oneapi::experimental
