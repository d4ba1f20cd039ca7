// The fake driver's streams, events and graphs.
#include "state.hpp"

#include <memory>

using namespace falx::test::fake_driver;

namespace {

int observe(const char* function, const vector_clock* reached, bool waits) {
  return serve_in_context(function, [&](call&) {
    if (!waits && state().is_busy) return not_ready;
    if (reached != nullptr) merge(state().seen_by_host, *reached);
    return success;
  });
}

template <class Object> int destroy(const char* function, Object* object) {
  const std::unique_ptr<Object> owner(object);
  return serve(function, [](call&) {});
}

} // namespace

// NOLINTBEGIN(readability-identifier-naming): CUDA's names
extern "C" {

int cuStreamCreateWithPriority(stream** made, unsigned, int priority) {
  return serve_in_context(__func__, [&](call& noted) {
    noted.stream = state().streams_made++;
    noted.value = priority;
    *made = new stream{noted.stream, current};
  });
}

int cuStreamGetCtx(stream* where, const context** owner) {
  return serve(__func__, [&](call&) { *owner = where != nullptr ? where->owner : current; });
}

int cuStreamDestroy_v2(stream* old) { return destroy(__func__, old); }
int cuStreamQuery(stream* where) { return observe(__func__, where != nullptr ? &where->follows : nullptr, false); }
int cuStreamSynchronize(stream* where) { return observe(__func__, where != nullptr ? &where->follows : nullptr, true); }

int cuStreamWaitEvent(stream* where, event* earlier, unsigned) {
  return serve_in_context(__func__, [&](call& noted) {
    noted.stream = where->number;
    merge(where->follows, earlier->follows);
  });
}

int cuEventCreate(event** made, unsigned) {
  return serve_in_context(__func__, [&](call&) { *made = new event; });
}
int cuEventDestroy_v2(event* old) { return destroy(__func__, old); }
int cuEventQuery(event* asked) { return observe(__func__, &asked->follows, false); }
int cuEventSynchronize(event* asked) { return observe(__func__, &asked->follows, true); }

int cuEventRecord(event* marked, stream* where) {
  return serve_in_context(__func__, [&](call& noted) {
    noted.stream = where->number;
    *marked = {where->follows, state().clock_ns};
  });
}

int cuEventElapsedTime(float* milliseconds, event* from, event* to) {
  return serve_in_context(__func__, [&](call&) {
    *milliseconds = static_cast<float>((static_cast<double>(to->ns) - static_cast<double>(from->ns)) / 1e6);
  });
}

int cuStreamBeginCapture_v2(stream* where, int) {
  return serve_in_context(__func__, [&](call&) {
    where->captured.emplace();
    where->last_nodes.clear();
  });
}

int cuStreamGetCaptureInfo_v2(stream* where, int* status, void*, void*, const std::size_t** nodes, std::size_t* count) {
  return serve_in_context(__func__, [&](call&) {
    *status = where->captured ? 1 : 0;
    *nodes = where->last_nodes.data();
    *count = where->last_nodes.size();
  });
}

/// It only replaces them.
int cuStreamUpdateCaptureDependencies(stream* where, const std::size_t* nodes, std::size_t count, unsigned replaces) {
  return serve_in_context(__func__, [&](call&) {
    where->last_nodes.assign(nodes, nodes + count);
    return replaces == 1 ? success : not_supported;
  });
}

int cuStreamEndCapture(stream* where, graph** made) {
  return serve_in_context(__func__, [&](call&) {
    *made = new graph(where->captured.value());
    where->captured.reset();
  });
}

int cuGraphInstantiateWithFlags(graph** made, graph* source, unsigned long long) {
  return serve_in_context(__func__, [&](call& noted) {
    *made = new graph(state().last_graph = *source);
    noted.value = static_cast<int>(source->nodes.size());
  });
}

int cuGraphLaunch(graph* launched, stream* where) {
  return serve_in_context(__func__, [&](call& noted) {
    noted.value = static_cast<int>(launched->nodes.size());
    append(where, noted);
  });
}

int cuGraphDestroy(graph* old) { return destroy(__func__, old); }
int cuGraphExecDestroy(graph* old) { return destroy(__func__, old); }

} // extern "C"
// NOLINTEND(readability-identifier-naming)
