// What the parts of the fake driver share.
#pragma once

#include "control.hpp"

#include <concepts>
#include <map>
#include <mutex>
#include <optional>

namespace falx::test::fake_driver {

// CUDA's codes.
inline constexpr int success = 0;
inline constexpr int invalid_value = 1;
inline constexpr int out_of_memory = 2;
inline constexpr int deinitialized = 4;
inline constexpr int invalid_context = 201;
inline constexpr int not_ready = 600;
inline constexpr int not_supported = 801;

inline constexpr int gpu_count = 2;
inline constexpr int memory_pools_attribute = 115;

using vector_clock = std::vector<std::uint64_t>;

struct context {
  int gpu;
};

struct graph {
  std::vector<std::vector<std::size_t>> nodes;
};

struct stream {
  int number;
  const context* owner = nullptr;
  vector_clock follows{};
  std::optional<graph> captured{};
  std::vector<std::size_t> last_nodes{}; ///< a node's handle is its number
};

struct event {
  vector_clock follows;
  std::uint64_t ns = 0;
};

struct driver_state {
  std::mutex mutex;
  std::vector<call> calls;
  std::multimap<std::string, int, std::less<>> injected;
  std::map<int, int> attributes;
  bool is_busy = false;
  bool has_shut_down = false;
  std::uint64_t clock_ns = 0;
  vector_clock seen_by_host;
  int streams_made = 1; ///< 0 is the default stream
  graph last_graph;
};

driver_state& state();
extern thread_local const context* current;

void merge(vector_clock& into, const vector_clock& from);

/// Puts an operation at the end of `where`, which may be null, or into the graph that it captures.
void append(stream* where, call& made);

/// Notes a call, and runs `body` under the lock unless an error is due.
template <std::invocable<call&> Body> int serve(const char* function, Body body) {
  driver_state& all = state();
  const std::scoped_lock lock(all.mutex);
  if (all.has_shut_down) return deinitialized;
  call& made = all.calls.emplace_back();
  made.function = function;
  made.gpu = current != nullptr ? current->gpu : -1;
  if (const auto due = all.injected.find(function); due != all.injected.end())
    return all.injected.extract(due).mapped();
  if constexpr (std::is_void_v<std::invoke_result_t<Body, call&>>) {
    body(made);
    return success;
  } else {
    return body(made);
  }
}

/// The same for a function that needs a current context.
template <std::invocable<call&> Body> int serve_in_context(const char* function, Body body) {
  return current != nullptr ? serve(function, body) : invalid_context;
}

} // namespace falx::test::fake_driver
