#include "api/graph/builder.hpp"

#include "runtime/scheduler/graph.hpp"

#include <falx/api/internals.hpp>

#include <algorithm>
#include <cassert>

namespace falx::detail {
namespace {

void insert(node_set& places, std::size_t place) {
  const auto above = std::ranges::lower_bound(places, place);
  if (above == places.end() || *above != place) places.insert(above, place);
}

} // namespace

graph_builder::graph_builder(sycl::context owner, const sycl::device& where, const sycl::property_list& list)
    : m_context(std::move(owner)), m_where(where),
      m_checks_cycles(!list.has_property<syclex::property::graph::no_cycle_check>()),
      m_allows_buffers(list.has_property<syclex::property::graph::assume_buffer_outlives_graph>()) {
  if (!internals::state(m_context).has(where))
    fail(sycl::errc::invalid, "command_graph: %s is not in the context; choose one of context::get_devices()",
         device_of(where).name.c_str());
}

graph_builder::~graph_builder() { end_recording(nullptr); }

void graph_builder::begin_recording(command_queue& queue) {
  if (queue.target != &device_of(m_where))
    fail(sycl::errc::invalid,
         "begin_recording: the queue is on %s, and the graph is for another device; make a graph for each",
         queue.target->name.c_str());
  const std::scoped_lock lock(m_mutex);
  if (queue.is_recording)
    fail(sycl::errc::invalid, "begin_recording: the queue is recording already; call end_recording first");
  recording_queue& own = m_queues[&queue];
  if (own.queue.expired()) own = {queue.weak_from_this()}; // otherwise it goes on where it left off
  set_recorder(queue, shared_from_this());
}

void graph_builder::end_recording(command_queue* queue) {
  const std::scoped_lock lock(m_mutex);
  if (queue != nullptr && queue->is_recording && !records_into(*queue, *this))
    fail(sycl::errc::invalid, "end_recording: the queue is recording another graph; end it there");
  for (const auto& [address, own] : m_queues)
    if (const auto each = own.queue.lock();
        each && (queue == nullptr || queue == address) && records_into(*each, *this))
      set_recorder(*each, nullptr);
}

command_ptr graph_builder::take(command_queue& queue, node_command_ptr command, std::span<const command_ptr> after) {
  const auto* barrier = std::get_if<barrier_action>(&command->work);
  const bool follows_all = barrier != nullptr && barrier->follows_all;
  const std::scoped_lock lock(m_mutex);
  recording_queue& own = m_queues.at(&queue);
  node_set earlier = places_of(after);
  if (own.barrier) insert(earlier, *own.barrier);
  if (follows_all)
    for (const std::size_t each : std::exchange(own.since_full_barrier, {})) insert(earlier, each);
  const std::size_t place = append({std::move(command), nullptr}, earlier);
  if (barrier != nullptr || queue.options.in_order)
    own.barrier = place;
  else
    own.since_full_barrier.push_back(place);
  return make_recorded_command(weak_from_this(), place);
}

std::size_t graph_builder::add(node_command_ptr command, std::shared_ptr<dynamic_group> dynamic,
                               std::span<const command_ptr> after, const sycl::property_list& list) {
  namespace property = syclex::property::node;
  const property::depends_on named =
      list.has_property<property::depends_on>() ? list.get_property<property::depends_on>() : property::depends_on();
  const std::scoped_lock lock(m_mutex);
  expect_no_recording("command_graph::add");
  node_set earlier = places_of(after);
  for (const syclex::node& each : named.get_dependencies())
    insert(earlier, graph_internals::place_in("command_graph::add", this, each));
  if (list.has_property<property::depends_on_all_leaves>())
    for (std::size_t place = 0; place < m_nodes.size(); ++place)
      if (m_nodes[place].successors.empty()) insert(earlier, place);
  return append({std::move(command), std::move(dynamic)}, earlier);
}

void graph_builder::make_edge(std::size_t from, std::size_t to) {
  const std::scoped_lock lock(m_mutex);
  expect_no_recording("make_edge");
  if (from == to || (m_checks_cycles && reaches(to, from)))
    fail(sycl::errc::invalid, "make_edge: an edge from node %zu to node %zu would close a cycle; check its direction",
         from, to);
  connect(from, to);
}

void graph_builder::keep(std::vector<std::shared_ptr<const void>> memory) {
  const std::scoped_lock lock(m_mutex);
  std::ranges::move(memory, std::back_inserter(m_kept));
}

graph_snapshot graph_builder::snapshot() const {
  const std::scoped_lock lock(m_mutex);
  graph_snapshot made{{}, {}, m_kept};
  for (const node& each : m_nodes) {
    made.commands.push_back(each.dynamic ? each.dynamic->commands[each.dynamic->active] : each.command);
    made.predecessors.push_back(each.predecessors);
  }
  return made;
}

std::size_t graph_builder::size() const {
  const std::scoped_lock lock(m_mutex);
  return m_nodes.size();
}

node_command_ptr graph_builder::command_at(std::size_t place) const {
  const std::scoped_lock lock(m_mutex);
  const node& found = m_nodes[place];
  return found.dynamic ? found.dynamic->commands[found.dynamic->active] : found.command;
}

node_set graph_builder::predecessors_of(std::size_t place) const {
  const std::scoped_lock lock(m_mutex);
  return m_nodes[place].predecessors;
}

node_set graph_builder::successors_of(std::size_t place) const {
  const std::scoped_lock lock(m_mutex);
  return m_nodes[place].successors;
}

const void* graph_builder::identity_of(std::size_t place) const {
  const std::scoped_lock lock(m_mutex);
  return &m_nodes[place];
}

node_set graph_builder::places_of(std::span<const command_ptr> after) const {
  node_set places;
  for (const command_ptr& each : after) {
    if (!each) continue;
    const auto [owner, place] = place_of(*each);
    if (owner.get() != this)
      fail(sycl::errc::invalid, "command_graph: a node depends on an event that was not recorded into this graph; give "
                                "that event to the graph's execution instead");
    insert(places, place);
  }
  return places;
}

std::size_t graph_builder::append(node added, const node_set& after) {
  const std::size_t place = m_nodes.size();
  const node& own = m_nodes.emplace_back(std::move(added));
  for (const std::size_t earlier : after) connect(earlier, place);
  // A dynamic node has the edges of all its commands, so that any of them may become active.
  for (const node_command_ptr& command :
       own.dynamic ? std::span(std::as_const(own.dynamic->commands)) : std::span(&own.command, 1))
    for (const requirement& needed : command->requirements) follow_buffer_users(place, needed);
  return place;
}

void graph_builder::follow_buffer_users(std::size_t place, const requirement& needed) {
  const byte_span region = needed.use.region;
  const auto follow = [&](std::vector<buffer_user>& users) {
    for (const buffer_user& each : users)
      if (each.place != place && each.region.begin < region.end && region.begin < each.region.end)
        connect(each.place, place);
    // Whoever conflicts with a user that this writer covers will follow this writer.
    if (needed.use.writes)
      std::erase_if(users, [&](const buffer_user& each) {
        return region.begin <= each.region.begin && each.region.end <= region.end;
      });
  };
  buffer_users& users = m_buffers[needed.buffer->storage.get()];
  follow(users.writers);
  if (needed.use.writes) follow(users.readers);
  (needed.use.writes ? users.writers : users.readers).push_back({region, place});
}

void graph_builder::connect(std::size_t from, std::size_t to) {
  assert(from != to && std::max(from, to) < m_nodes.size());
  insert(m_nodes[from].successors, to);
  insert(m_nodes[to].predecessors, from);
}

bool graph_builder::reaches(std::size_t from, std::size_t to) const {
  if (m_nodes[from].successors.empty()) return false;
  std::vector<bool> seen(m_nodes.size());
  for (node_set open{from}; !open.empty();) {
    const std::size_t next = open.back();
    open.pop_back();
    for (const std::size_t later : m_nodes[next].successors) {
      if (later == to) return true;
      if (!seen[later]) open.push_back(later);
      seen[later] = true;
    }
  }
  return false;
}

void graph_builder::expect_no_recording(const char* call) const {
  for (const auto& [address, own] : m_queues)
    if (const auto queue = own.queue.lock(); queue && records_into(*queue, *this))
      fail(sycl::errc::invalid, "%s: a queue is recording into the graph; call end_recording first", call);
}

} // namespace falx::detail
