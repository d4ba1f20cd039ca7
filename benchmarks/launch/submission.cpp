// What it costs to submit a kernel that does next to nothing.
#include "../support/bench.hpp"
#include "peers.hpp"

namespace {

namespace bench = falx::bench;

/// A counter on the device, and contenders that must leave it at `launches`.
class counter {
public:
  counter(bench::contest& c) : m_contest(c), m_count(c.allocate<int>(1)) {}

  int* data() const { return m_count; }
  sycl::event increment() const {
    return m_contest.queue.single_task([count = m_count] { ++*count; });
  }

  bench::contender contender(const char* name, std::size_t launches, std::function<void()> run) const {
    return {name, std::move(run), [=, this] { return m_contest.read(m_count, 1)[0] == static_cast<int>(launches); },
            [this] { m_contest.queue.fill(m_count, 0, 1); }};
  }

private:
  bench::contest& m_contest;
  int* m_count;
};

void launch_and_wait(bench::contest& c) {
  const counter count(c);
  std::vector all{count.contender("falx", c.size, [&] {
    for (std::size_t i = 0; i < c.size; ++i) count.increment().wait();
  })};
  const bool on_gpu = c.queue.get_device().is_gpu();
#ifdef FALX_BENCH_CUDA
  if (on_gpu)
    all.push_back(count.contender("driver", c.size, [&] { peers::driver_launch_and_wait(count.data(), c.size); }));
#endif
  c.time(all);
  c.target("falx", on_gpu ? "driver" : "DPC++", on_gpu ? 1.2 : 1.0);
}

/// Time must grow in step with the backlog: one run with no wait, beside the same launches with a wait every 10,000.
void launch_without_wait(bench::contest& c) {
  const counter count(c);
  const auto waiting_every = [&](std::size_t batch) {
    return [&, batch] {
      for (std::size_t i = 1; i <= c.size; ++i) {
        count.increment();
        if (i % batch == 0) c.queue.wait();
      }
    };
  };
  c.time({count.contender("falx", c.size, waiting_every(c.size)),
          count.contender("falx in batches", c.size, waiting_every(10000))});
  c.target("falx", "falx in batches", 1.5);
}

const bench::workload with_wait("launch_and_wait", bench::both, {1000}, launch_and_wait);
#ifdef SYCL_IMPLEMENTATION_FALX
const bench::workload without_wait("launch_without_wait", bench::both, {1000000}, launch_without_wait);
#endif

} // namespace
