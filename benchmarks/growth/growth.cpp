// Whether time and memory grow in step with the work: one job of ten times the size, beside ten jobs.
#include <oneapi/dpl/algorithm>
#include <oneapi/dpl/execution>
#include <oneapi/dpl/numeric>

#include "../support/bench.hpp"
#include "gpu_memory.hpp"

#include <malloc.h>
#include <unistd.h>

#include <fstream>
#include <future>

namespace falx::bench {
namespace {

using key = std::uint32_t;

constexpr std::size_t factor = 10;
constexpr double limit = 1.5;

std::size_t resident_bytes() {
  malloc_trim(0); // or what an earlier job has freed still counts
  std::size_t all = 0;
  std::size_t resident = 0;
  std::ifstream("/proc/self/statm") >> all >> resident;
  return resident * static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
}

std::size_t device_bytes([[maybe_unused]] const contest& c) {
#ifdef FALX_BENCH_CUDA
  if (c.queue.get_device().is_gpu()) return gpu_bytes_in_use();
#endif
  return resident_bytes();
}

auto policy(const sycl::queue& queue) { return dpl::execution::make_device_policy(queue); }

/// Whether `holds(i)` for every i below `count`.
bool for_all(const sycl::queue& queue, std::size_t count, std::predicate<std::size_t> auto holds) {
  const dpl::counting_iterator<std::size_t> zero(0);
  return dpl::all_of(policy(queue), zero, zero + static_cast<std::ptrdiff_t>(count), holds);
}

/// A job starts with mix(i) in both arrays.
struct arrays {
  sycl::queue queue;
  key* in;
  key* out;
  std::size_t count;

  void reset() {
    queue.parallel_for(count, [in = in, out = out](std::size_t i) { in[i] = out[i] = mix(i); }).wait();
  }
  arrays part(std::size_t index, std::size_t length) const {
    return {queue, in + (index * length), out + (index * length), length};
  }
};

struct kernel_job {
  static void run(arrays a) {
    a.queue.parallel_for(a.count, [in = a.in, out = a.out](std::size_t i) { out[i] = 3 * in[i]; });
  }
  static bool is_right(const arrays& a) {
    return for_all(a.queue, a.count, [in = a.in, out = a.out](std::size_t i) { return out[i] == 3 * in[i]; });
  }
};

struct reduction_job {
  static void run(arrays a) {
    a.queue.parallel_for(a.count,
                         sycl::reduction(a.out, sycl::plus<>{}, sycl::property::reduction::initialize_to_identity{}),
                         [in = a.in](sycl::id<1> i, auto& sum) { sum += in[i]; });
  }
  /// Against the last sum of a scan.
  static bool is_right(const arrays& a) {
    dpl::inclusive_scan(policy(a.queue), a.in, a.in + a.count, a.in);
    return for_all(a.queue, 1, [last = a.in + a.count - 1, out = a.out](std::size_t) { return *out == *last; });
  }
};

struct scan_job {
  static void run(const arrays& a) { dpl::inclusive_scan(policy(a.queue), a.in, a.in + a.count, a.out); }
  static bool is_right(const arrays& a) {
    return for_all(a.queue, a.count,
                   [in = a.in, out = a.out](std::size_t i) { return out[i] == (i == 0 ? 0 : out[i - 1]) + in[i]; });
  }
};

struct copy_if_job {
  static constexpr auto is_odd = [](key x) { return x % 2 != 0; };

  static void run(const arrays& a) { dpl::copy_if(policy(a.queue), a.in, a.in + a.count, a.out, is_odd); }
  static bool is_right(const arrays& a) {
    const auto odd = dpl::count_if(policy(a.queue), a.in, a.in + a.count, is_odd);
    const auto if_odd = [](key x) { return is_odd(x) ? x : 0; };
    return dpl::reduce(policy(a.queue), a.out, a.out + odd) ==
           dpl::transform_reduce(policy(a.queue), a.in, a.in + a.count, key{0}, std::plus<>{}, if_odd);
  }
};

template <class Less> struct sort_job {
  static void run(const arrays& a) { dpl::sort(policy(a.queue), a.out, a.out + a.count, Less{}); }
  static bool is_right(const arrays& a) {
    const auto fingerprint = [&](const key* keys) {
      return dpl::transform_reduce(policy(a.queue), keys, keys + a.count, key{0}, std::plus<>{}, hash{});
    };
    return dpl::is_sorted(policy(a.queue), a.out, a.out + a.count, Less{}) && fingerprint(a.out) == fingerprint(a.in);
  }

private:
  struct hash {
    key operator()(key x) const { return mix(x); }
  };
};

struct scrambled_less {
  bool operator()(key x, key y) const { return (x ^ 0x5555U) < (y ^ 0x5555U); }
};

template <class Job> void time_of(contest& c) {
  const std::size_t count = factor * c.size;
  arrays all{c.queue, c.allocate<key>(count), c.allocate<key>(count), count};
  const auto in_parts = [&] {
    for (std::size_t part = 0; part < factor; ++part) Job::run(all.part(part, c.size));
  };
  c.time({{"falx", [&] { Job::run(all); }, [&] { return Job::is_right(all); }, [&] { all.reset(); }},
          {"ten jobs", in_parts, [&] { return Job::is_right(all.part(factor - 1, c.size)); }, [&] { all.reset(); }}});
  c.target("falx", "ten jobs", limit);
}

/// `bytes_for(size)` does a job and gives what it took.
void memory_of(contest& c, const std::function<std::size_t(std::size_t)>& bytes_for) {
  c.record_bytes("ten jobs", factor * bytes_for(c.size));
  c.record_bytes("falx", bytes_for(factor * c.size));
  c.target("falx", "ten jobs", limit);
}

/// The host's memory while the kernels wait behind a host task.
void backlog_memory(contest& c) {
  int* count = c.allocate<int>(1);
  const std::size_t before = resident_bytes();
  memory_of(c, [&](std::size_t launches) {
    std::promise<void> gate;
    c.queue.fill(count, 0, 1);
    c.queue.submit([&](sycl::handler& commands) { commands.host_task([&gate] { gate.get_future().wait(); }); });
    for (std::size_t i = 0; i < launches; ++i) c.queue.single_task([=] { ++*count; });
    const std::size_t taken = resident_bytes() - before;
    gate.set_value();
    c.expect("falx", c.read(count, 1)[0] == static_cast<int>(launches));
    return taken;
  });
}

/// The arrays, and the temporary memory that the pool keeps afterwards.
void algorithm_memory(contest& c) {
  const std::size_t before = device_bytes(c);
  memory_of(c, [&](std::size_t count) {
    contest own(c.queue, count);
    arrays all{c.queue, own.allocate<key>(count), own.allocate<key>(count), count};
    const auto run = [&]<class... Jobs>(Jobs...) {
      ((all.reset(), Jobs::run(all), c.expect("falx", Jobs::is_right(all))), ...);
    };
    run(reduction_job{}, scan_job{}, copy_if_job{}, sort_job<std::less<key>>{}, sort_job<scrambled_less>{});
    return device_bytes(c) - before;
  });
}

/// The usual size of each device.
struct on_both {
  on_both(const char* name, void (*body)(contest&)) noexcept
      : on_cpu(name, cpu, {1 << 24}, body), on_gpu(name, gpu, {1 << 28}, body) {}

  workload on_cpu;
  workload on_gpu;
};

// Memory comes first, while the pool holds nothing to reuse.
const workload backlog("tenfold_backlog_memory", both, {100000}, backlog_memory);
const on_both workloads[] = {
    {"tenfold_algorithm_memory", algorithm_memory},
    {"tenfold_kernel", time_of<kernel_job>},
    {"tenfold_reduction", time_of<reduction_job>},
    {"tenfold_scan", time_of<scan_job>},
    {"tenfold_copy_if", time_of<copy_if_job>},
    {"tenfold_sort", time_of<sort_job<std::less<key>>>},
    {"tenfold_sort_comparator", time_of<sort_job<scrambled_less>>},
};

} // namespace
} // namespace falx::bench
