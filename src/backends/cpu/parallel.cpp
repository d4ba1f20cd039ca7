#include "backends/cpu/parallel.hpp"

#include "runtime/environment.hpp"
#include "runtime/process.hpp"
#include "runtime/thread_sanitizer.hpp"

#include <falx/core/id.hpp>
#include <falx/target/cpu/float_mode.hpp>

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/info.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>
#include <oneapi/tbb/task_group.h>

#include <algorithm>
#include <atomic>
#include <deque>
#include <exception>
#include <fstream>
#include <utility>

extern "C" [[gnu::weak]] void __sanitizer_set_report_path(const char*); // NOLINT(*-reserved-identifier)

namespace falx::detail::cpu {
namespace {

constexpr unsigned max_threads = 4096;

/// Fewer leave threads idle in a loop of uneven work, and more only add to the cost of a short one.
constexpr std::size_t parts_per_thread = 8;

using grain_range = tbb::blocked_range<std::size_t>;

thread_local bool in_parallel_loop = false;

/// `whole * part / of`, rounded down, where the product may be too large.
std::size_t fraction(std::size_t whole, std::size_t part, std::size_t of) {
  return (whole / of * part) + (whole % of * part / of);
}

/// Consecutive threads on one NUMA node.
struct node_threads {
  tbb::numa_node_id node;
  unsigned begin;
  unsigned end;
};

/// TBB takes 5 ms to load hwloc, and does so in a way that the sanitizers answer by ending the program.
bool should_ask_for_nodes() {
  if (__sanitizer_set_report_path != nullptr) return false;
  std::string online;
  std::ifstream("/sys/devices/system/node/online") >> online;
  return online.find_first_of(",-") != std::string::npos || !setting("HWLOC_SYNTHETIC").empty();
}

/// Gives each node its part of the threads, in proportion to the cores that the process may use there.
std::vector<node_threads> spread_threads() {
  if (!should_ask_for_nodes()) return {{tbb::task_arena::automatic, 0, thread_count()}};
  const std::vector<tbb::numa_node_id> nodes = tbb::info::numa_nodes();
  std::size_t all_cores = 0;
  for (const tbb::numa_node_id node : nodes) all_cores += tbb::info::default_concurrency(node);
  std::vector<node_threads> spread;
  std::size_t cores = 0;
  unsigned begin = 0;
  for (const tbb::numa_node_id node : nodes) {
    cores += tbb::info::default_concurrency(node);
    const auto end = static_cast<unsigned>(ceil_div(thread_count() * cores, all_cores));
    if (end > begin) spread.push_back({node, std::exchange(begin, end), end});
  }
  if (spread.size() == 1) spread.front().node = tbb::task_arena::automatic; // binding would only cost time
  return spread;
}

/// What the whole process knows of TBB.
struct scheduler {
  // TBB obeys the lowest limit in force, so this one only ever raises its default.
  tbb::global_control limit{tbb::global_control::max_allowed_parallelism,
                            std::max(thread_count(), static_cast<unsigned>(tbb::info::default_concurrency()))};
  std::vector<node_threads> nodes = spread_threads();
  unsigned generation = process_generation();
};

const scheduler& the_scheduler() {
  static const scheduler& all = *new scheduler; // commands may run while static objects are destroyed
  return all;
}

/// The threads of `team`, numbered from 0.
std::vector<node_threads> nodes_of(const thread_team& team) {
  const auto within = [&](unsigned thread) {
    return std::clamp(thread, team.first(), team.first() + team.size()) - team.first();
  };
  std::vector<node_threads> found;
  for (const node_threads& each : the_scheduler().nodes)
    if (within(each.begin) < within(each.end)) found.push_back({each.node, within(each.begin), within(each.end)});
  return found;
}

/// One loop, whose indices come in grains.
class shared_loop {
public:
  using function = void (*)(const void*, std::size_t, std::size_t);

  shared_loop(std::size_t count, std::size_t grain, function run, const void* closure)
      : m_count(count), m_grain(grain), m_run(run), m_closure(closure) {
    happens_before(&m_failed);
  }

  /// Runs the fraction of the loop that falls to `threads`, out of `all_threads`, in the calling thread's arena.
  void run_share(const node_threads& threads, unsigned all_threads) {
    const std::size_t grains = ceil_div(m_count, m_grain);
    const grain_range share(fraction(grains, threads.begin, all_threads), fraction(grains, threads.end, all_threads));
    // The outer loop deals equal portions to the arena's slots, in their order. The inner one offers the end of a
    // portion to threads that have finished theirs. With affinity_partitioner alone, they take large pieces early.
    const auto run_portion = [this](const grain_range& own) {
      tbb::parallel_for(
          grain_range(own.begin(), own.end(), ceil_div(own.size(), parts_per_thread)),
          [this](const grain_range& part) { run_part(part.begin(), part.end()); }, tbb::simple_partitioner{});
    };
    tbb::parallel_for(share, run_portion, tbb::static_partitioner{});
  }

  /// After every share has run.
  void finish() {
    happens_after(&m_error);
    if (m_error) std::rethrow_exception(m_error);
  }

private:
  void run_part(std::size_t first_grain, std::size_t end_grain) noexcept {
    happens_after(&m_failed);
    if (m_failed.test(std::memory_order_relaxed)) return;
    const default_float_mode on_this_thread;
    const bool was_in_a_loop = std::exchange(in_parallel_loop, true);
    try {
      m_run(m_closure, first_grain * m_grain, end_grain > m_count / m_grain ? m_count : end_grain * m_grain);
    } catch (...) {
      if (!m_failed.test_and_set()) m_error = std::current_exception();
    }
    in_parallel_loop = was_in_a_loop;
    happens_before(&m_error);
  }

  std::size_t m_count;
  std::size_t m_grain;
  function m_run;
  const void* m_closure;
  std::atomic_flag m_failed;
  std::exception_ptr m_error;
};

} // namespace

/// One for each NUMA node. The first keeps a slot for the thread that starts a loop.
struct thread_team::arenas {
  explicit arenas(const thread_team& team) : nodes(nodes_of(team)) {
    for (const node_threads& threads : nodes)
      of_node.emplace_back(tbb::task_arena::constraints(threads.node, static_cast<int>(threads.end - threads.begin)),
                           of_node.empty() ? 1 : 0);
  }

  std::vector<node_threads> nodes;
  std::deque<tbb::task_arena> of_node;
};

unsigned thread_count() {
  static const auto count = static_cast<unsigned>(
      number_setting("FALX_CPU_THREADS", 1, max_threads).value_or(tbb::info::default_concurrency()));
  return count;
}

thread_team::thread_team(unsigned first, unsigned size) : m_first(first), m_size(size) {}
thread_team::~thread_team() = default;

std::vector<unsigned> thread_team::threads_by_node() const {
  std::vector<unsigned> counts;
  for (const node_threads& each : nodes_of(*this)) counts.push_back(each.end - each.begin);
  return counts;
}

void thread_team::parallel_for(std::size_t count, std::size_t grain, void (*run)(const void*, std::size_t, std::size_t),
                               const void* closure) const {
  if (count == 0) return;
  const default_float_mode on_this_thread;
  grain = std::max<std::size_t>(grain, 1);
  // TBB does not survive fork(): its workers are gone, and may have held its locks.
  if (count <= grain || thread_count() == 1 || the_scheduler().generation != process_generation())
    return run(closure, 0, count);

  std::call_once(m_has_arenas, [this] { m_arenas = std::make_unique<arenas>(*this); });
  const std::vector<node_threads>& nodes = m_arenas->nodes;
  std::deque<tbb::task_arena>& arena = m_arenas->of_node;
  shared_loop loop(count, grain, run, closure);
  std::vector<tbb::task_group> others(nodes.size() - 1);
  for (std::size_t i = 1; i < nodes.size(); ++i)
    arena[i].enqueue(others[i - 1].defer([&, i] { loop.run_share(nodes[i], m_size); }));
  arena[0].execute([&] { loop.run_share(nodes[0], m_size); });
  for (std::size_t i = 1; i < nodes.size(); ++i) arena[i].execute([&] { others[i - 1].wait(); });
  loop.finish();
}

bool is_in_parallel_loop() { return in_parallel_loop; }

} // namespace falx::detail::cpu
