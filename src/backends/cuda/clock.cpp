#include "backends/cuda/clock.hpp"

#include "runtime/stream.hpp"

#include <algorithm>
#include <cmath>

namespace falx::detail::cuda {
namespace {

constexpr std::uint64_t origin_life_ns = 1'000'000'000;

/// The host sees an event a little after it is reached, and that delay varies by up to about this much.
constexpr std::uint64_t jitter_ns = 50'000;

} // namespace

std::uint64_t nanoseconds_between(event_handle from, event_handle to) {
  float milliseconds = 0;
  check(driver.event_elapsed(&milliseconds, from, to), "reading a command's times");
  return static_cast<std::uint64_t>(std::llround(std::max(double{milliseconds}, 0.0) * 1e6));
}

std::shared_ptr<const clock_origin> gpu_clock::origin() {
  const std::scoped_lock lock(m_mutex);
  if (m_origin && now_ns() - m_renewed_ns < origin_life_ns) return m_origin;
  if (!m_stream) m_stream = create_stream();
  unique_event event = record_event(m_stream.get(), true);
  check(driver.event_wait(event.get()), "reading the GPU's clock");
  std::uint64_t ns = m_renewed_ns = now_ns();
  // While the clocks agree, counting on from the old origin keeps commands on either side of this one in order.
  if (m_origin) {
    const std::uint64_t counted = m_origin->ns + nanoseconds_between(m_origin->event.get(), event.get());
    if (std::max(counted, ns) - std::min(counted, ns) < jitter_ns) ns = counted;
  }
  return m_origin = std::make_shared<const clock_origin>(clock_origin{std::move(event), ns});
}

} // namespace falx::detail::cuda
