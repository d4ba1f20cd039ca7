#include "state.hpp"

#include <algorithm>

namespace falx::test::fake_driver {

thread_local const context* current = nullptr;

driver_state& state() {
  static auto& instance = *new driver_state;
  return instance;
}

void merge(vector_clock& into, const vector_clock& from) {
  into.resize(std::max(into.size(), from.size()));
  for (std::size_t i = 0; i < from.size(); ++i) into[i] = std::max(into[i], from[i]);
}

void append(stream* where, call& made) {
  static auto& default_stream = *new stream{0};
  stream& own = where != nullptr ? *where : default_stream;
  made.stream = own.number;
  if (own.captured) {
    own.captured->nodes.push_back(own.last_nodes);
    own.last_nodes = {own.captured->nodes.size() - 1};
    return;
  }
  merge(own.follows, state().seen_by_host);
  merge(own.follows, vector_clock(static_cast<std::size_t>(own.number) + 1));
  ++own.follows[static_cast<std::size_t>(own.number)];
  made.follows = own.follows;
  state().clock_ns += operation_ns;
}

std::vector<call> calls(std::string_view function) {
  const std::scoped_lock lock(state().mutex);
  std::vector<call> found;
  for (const call& each : state().calls)
    if (function.empty() || each.function == function) found.push_back(each);
  return found;
}

void forget_calls() {
  const std::scoped_lock lock(state().mutex);
  state().calls.clear();
}

void inject(std::string_view function, int code, int times) {
  const std::scoped_lock lock(state().mutex);
  for (int i = 0; i < times; ++i) state().injected.emplace(function, code);
}

void set_attribute(int attribute, int value) {
  const std::scoped_lock lock(state().mutex);
  state().attributes[attribute] = value;
}

void set_busy(bool busy) {
  const std::scoped_lock lock(state().mutex);
  state().is_busy = busy;
}

void advance_clock(std::uint64_t ns) {
  const std::scoped_lock lock(state().mutex);
  state().clock_ns += ns;
}

std::vector<std::vector<std::size_t>> last_graph() {
  const std::scoped_lock lock(state().mutex);
  return state().last_graph.nodes;
}

} // namespace falx::test::fake_driver
