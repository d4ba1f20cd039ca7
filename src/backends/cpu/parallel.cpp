#include "backends/cpu/parallel.hpp"

#include "backends/cpu/float_mode.hpp"
#include "runtime/environment.hpp"
#include "runtime/process.hpp"
#include "runtime/thread_sanitizer.hpp"

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/info.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include <algorithm>
#include <atomic>

#include <exception>

namespace falx::detail::cpu {
namespace {

constexpr unsigned max_threads = 4096;

thread_local bool in_parallel_loop = false;

struct threads {
  // TBB obeys the lowest limit in force, so this one only ever raises its default.
  tbb::global_control limit{tbb::global_control::max_allowed_parallelism,
                            std::max(thread_count(), static_cast<unsigned>(tbb::info::default_concurrency()))};
  tbb::task_arena arena{static_cast<int>(thread_count())};
  unsigned generation = process_generation();
};

/// One loop. Threads claim parts that shrink as the loop drains: long contiguous runs first, an even finish last.
class shared_loop {
public:
  using function = void (*)(const void*, std::size_t, std::size_t);

  shared_loop(std::size_t count, std::size_t grain, function run, const void* closure)
      : m_count(count), m_grain(grain), m_run(run), m_closure(closure) {
    happens_before(&m_next);
  }

  void work() noexcept {
    happens_after(&m_next);
    const default_float_mode on_this_thread;
    in_parallel_loop = true;
    for (std::size_t begin = m_next; begin < m_count;) {
      const std::size_t rest = m_count - begin;
      const std::size_t grains = std::max<std::size_t>(rest / m_grain / (std::size_t{4} * thread_count()), 1);
      const std::size_t end = begin + std::min(rest, grains * m_grain);
      if (!m_next.compare_exchange_weak(begin, end)) continue;
      run_part(begin, end);
      begin = end;
    }
    in_parallel_loop = false;
    happens_before(&m_error);
  }

  /// After every call of work() has returned.
  void finish() {
    happens_after(&m_error);
    if (m_error) std::rethrow_exception(m_error);
  }

private:
  void run_part(std::size_t begin, std::size_t end) noexcept {
    try {
      m_run(m_closure, begin, end);
    } catch (...) {
      m_next = m_count;
      if (!m_failed.test_and_set()) m_error = std::current_exception();
    }
  }

  std::size_t m_count;
  std::size_t m_grain;
  function m_run;
  const void* m_closure;
  std::atomic<std::size_t> m_next{0};
  std::atomic_flag m_failed;
  std::exception_ptr m_error;
};

} // namespace

unsigned thread_count() {
  static const auto count = static_cast<unsigned>(
      number_setting("FALX_CPU_THREADS", 1, max_threads).value_or(tbb::info::default_concurrency()));
  return count;
}

void parallel_for(std::size_t count, std::size_t grain, void (*run)(const void*, std::size_t, std::size_t),
                  const void* closure) {
  if (count == 0) return;
  const default_float_mode on_this_thread;
  grain = std::max<std::size_t>(grain, 1);
  if (count <= grain || thread_count() == 1) return run(closure, 0, count);

  static threads& all = *new threads; // commands may run while static objects are destroyed
  // TBB does not survive fork(): its workers are gone, and may have held its locks.
  if (all.generation != process_generation()) return run(closure, 0, count);
  shared_loop loop(count, grain, run, closure);
  const auto helpers = static_cast<unsigned>(std::min<std::size_t>(thread_count(), (count - 1) / grain + 1));
  all.arena.execute([&] { tbb::parallel_for(0U, helpers, [&](unsigned) { loop.work(); }, tbb::simple_partitioner{}); });
  loop.finish();
}

bool is_in_parallel_loop() { return in_parallel_loop; }

} // namespace falx::detail::cpu
