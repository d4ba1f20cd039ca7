// Owners of the driver's objects. They are made with the GPU's context current.
#pragma once

#include "backends/cuda/driver.hpp"

#include <memory>

namespace falx::detail::cuda {

struct handle_deleter {
  void operator()(event_handle event) const { driver.event_destroy(event); }
  void operator()(stream_handle stream) const { driver.stream_destroy(stream); }
  void operator()(graph_handle graph) const { driver.graph_destroy(graph); }
  void operator()(graph_exec_handle graph) const { driver.graph_exec_destroy(graph); }
};

using unique_event = std::unique_ptr<event_tag, handle_deleter>;
using unique_stream = std::unique_ptr<stream_tag, handle_deleter>;
using unique_graph = std::unique_ptr<graph_tag, handle_deleter>;
using unique_graph_exec = std::unique_ptr<graph_exec_tag, handle_deleter>;

/// A new event at the end of `stream`.
inline unique_event record_event(stream_handle stream, bool timed) {
  event_handle made = nullptr;
  check(driver.event_create(&made, timed ? 0 : event_without_timing), "making an event");
  unique_event event(made);
  check(driver.event_record(made, stream), "recording an event");
  return event;
}

/// A lower `priority` is more urgent.
inline unique_stream create_stream(int priority = 0) {
  stream_handle made = nullptr;
  check(driver.stream_create(&made, stream_non_blocking, priority), "making a stream");
  return unique_stream(made);
}

} // namespace falx::detail::cuda
