#include <falx/algorithm/cpu/workers.hpp>

#include "backends/cpu/parallel.hpp"

#include <algorithm>
#include <thread>

namespace falx::detail::cpu {

workers::workers(bool parallel) : workers(parallel, cpu_device()) {}

workers::workers(bool parallel, const device& cpu)
    : m_team(parallel && !is_in_parallel_loop() ? &team_of(cpu) : nullptr),
      m_size(m_team != nullptr ? m_team->size() : 1) {}

void workers::split(std::size_t count, std::size_t grain, callback<void(std::size_t, std::size_t)> run) const {
  if (m_team != nullptr)
    m_team->parallel_for(count, m_size > 1 ? grain : count, run);
  else if (count != 0)
    run(0, count);
}

void workers::each(std::size_t count, callback<void(std::size_t)> run) const {
  std::atomic<std::size_t> next = 0;
  split(std::min(count, m_size), 1, [&](std::size_t, std::size_t) {
    for (std::size_t index = next++; index < count; index = next++) run(index);
  });
}

void relay::await(std::size_t index) const {
  constexpr unsigned patience = 4096;
  for (unsigned polls = 0; m_turn.load(std::memory_order_acquire) != index; ++polls)
    if (polls > patience) std::this_thread::yield(); // whoever has the turn may be waiting for this core
}

} // namespace falx::detail::cpu
