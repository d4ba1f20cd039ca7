// Times Falx and its peers in turns, on the same inputs, and checks every result. Standard SYCL 2020 only, so that
// another implementation can build the same workloads.
//
//   void sum(bench::contest& c) {
//     const auto input = c.array(c.size, bench::unit);
//     ...
//     c.time({{"falx", run, check}, {"CUB", run_cub, check}});
//     c.target("falx", "CUB", 1.02);
//   }
//   const bench::workload sum_on_gpu("sum", bench::gpu, {1 << 16, 1 << 28}, sum);
#pragma once

#include <sycl/sycl.hpp>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <initializer_list>
#include <string>
#include <utility>
#include <vector>

namespace falx::bench {

/// Well-mixed bits for index `i`.
inline std::uint32_t mix(std::uint64_t i) {
  i = (i + 0x632BE59BD9B4E019ULL) * 0xD6E8FEB86659FD93ULL;
  i = (i ^ (i >> 32U)) * 0xD6E8FEB86659FD93ULL;
  return static_cast<std::uint32_t>(i >> 32U);
}

/// A value in [0, 1) for index `i`.
inline float unit(std::uint64_t i) { return static_cast<float>(mix(i) >> 8U) * 0x1p-24F; }

struct contender {
  std::string name;
  /// The timed work. The contest's queue is waited for; a peer waits for its own work.
  std::function<void()> run;
  /// Whether the first run's result is right. Spoil shared outputs in `prepare`, or a peer's result will pass for it.
  std::function<bool()> check;
  /// Runs before each run, untimed.
  std::function<void()> prepare{};
};

/// One workload at one size.
class contest {
public:
  contest(sycl::queue in_order_queue, std::size_t elements) : queue(std::move(in_order_queue)), size(elements) {}
  contest(const contest&) = delete;
  contest& operator=(const contest&) = delete;
  ~contest();

  /// Device memory that lasts as long as the contest. Not initialised.
  template <class T> T* allocate(std::size_t count) { return static_cast<T*>(allocate_bytes(count * sizeof(T))); }

  /// Device memory holding value_at(0), value_at(1) and so on. `value_at` runs on the host.
  template <std::invocable<std::size_t> ValueAt> auto* array(std::size_t count, ValueAt value_at) {
    std::vector<decltype(value_at(count))> host(count);
    for (std::size_t i = 0; i < count; ++i) host[i] = value_at(i);
    auto* memory = allocate<decltype(value_at(count))>(count);
    queue.copy(host.data(), memory, count).wait();
    return memory;
  }

  template <class T> std::vector<T> read(const T* memory, std::size_t count) {
    std::vector<T> host(count);
    queue.copy(memory, host.data(), count).wait();
    return host;
  }

  /// Records each contender's median wall time. They take turns, so a noisy machine treats all alike.
  void time(const std::vector<contender>& contenders);

  /// For a contest of memory instead of time.
  void record_bytes(const std::string& name, std::size_t bytes);
  /// Marks the contest as failed by `name`, unless `is_right`.
  void expect(const std::string& name, bool is_right);

  /// Reports the figure of `subject` over that of `peer`, which should be at most `limit`, or has no target if that is
  /// 0. The peer "DPC++" is `subject` as built by that compiler; scripts/bench supplies it.
  void target(const std::string& subject, const std::string& peer, double limit = 0);

  sycl::queue queue;
  std::size_t size;

private:
  friend class workload;

  struct comparison {
    std::string subject;
    std::string peer;
    double limit;
  };

  void* allocate_bytes(std::size_t bytes);

  std::vector<void*> m_allocations;
  std::vector<std::pair<std::string, double>> m_figures;
  const char* m_unit = "ms";
  std::vector<comparison> m_comparisons;
  std::string m_wrong;
};

enum devices : std::uint8_t { cpu = 1, gpu = 2, both = 3 };

/// Registers `body` with Google Benchmark as "name/size", if the default device is among `where`.
class workload {
public:
  workload(const char* name, devices where, std::initializer_list<std::size_t> sizes, void (*body)(contest&)) noexcept;

  /// Runs the workloads that the command line selects. Returns 1 if any result was wrong.
  static int run_all(int argc, char** argv);
};

} // namespace falx::bench
