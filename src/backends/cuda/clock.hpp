// Turns a GPU's events into times on the host's clock.
//
// The driver gives only the time between two events, as a float. A minute apart, that is good to 4 microseconds, and an
// hour apart to 250. So an event is measured from an origin that was recorded at most a second before it was issued.
#pragma once

#include "backends/cuda/handles.hpp"

#include <cstdint>
#include <memory>
#include <mutex>

namespace falx::detail::cuda {

struct clock_origin {
  unique_event event;
  std::uint64_t ns;
};

/// Of two events that are reached. 0 if `to` came first.
std::uint64_t nanoseconds_between(event_handle from, event_handle to);

/// Any thread may call it, with the GPU's context current.
class gpu_clock {
public:
  /// An origin that is reached, for the events that are about to be recorded.
  std::shared_ptr<const clock_origin> origin();

private:
  std::mutex m_mutex;
  unique_stream m_stream; ///< it has nothing else to do, so an event is reached at once
  std::shared_ptr<const clock_origin> m_origin;
  std::uint64_t m_renewed_ns = 0;
};

} // namespace falx::detail::cuda
