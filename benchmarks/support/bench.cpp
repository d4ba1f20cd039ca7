#include "bench.hpp"

#include <benchmark/benchmark.h>

#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <iomanip>
#include <map>
#include <new>
#include <sstream>

namespace falx::bench {
namespace {

using clock = std::chrono::steady_clock;

constexpr std::size_t min_rounds = 7;
constexpr std::size_t max_rounds = 2001;
constexpr std::chrono::milliseconds enough_on_gpu{200};
constexpr std::chrono::milliseconds enough_on_cpu{1500}; ///< whose caches and memory other programs use too
constexpr std::chrono::seconds most_time{4}; ///< no round starts after this, even if there are fewer than min_rounds

struct entry {
  std::string name;
  devices where;
  std::size_t size;
  void (*body)(contest&);
};

std::vector<entry>& entries() {
  static std::vector<entry> all;
  return all;
}

/// One line a contest: its name and its label.
class line_reporter final : public benchmark::BenchmarkReporter {
public:
  bool ReportContext(const Context&) override { return true; }
  void ReportRuns(const std::vector<Run>& runs) override {
    for (const Run& run : runs)
      GetOutputStream() << std::left << std::setw(36) << run.run_name.function_name << run.report_label << '\n'
                        << std::flush;
  }
};

} // namespace

contest::~contest() {
  for (void* memory : m_allocations) sycl::free(memory, queue);
}

void* contest::allocate_bytes(std::size_t bytes) {
  void* memory = sycl::malloc_device(bytes, queue);
  if (memory == nullptr) throw std::bad_alloc();
  return m_allocations.emplace_back(memory);
}

void contest::time(const std::vector<contender>& contenders) {
  const auto run_once = [&](const contender& each) {
    if (each.prepare) each.prepare();
    queue.wait_and_throw();
    const auto start = clock::now();
    each.run();
    queue.wait_and_throw();
    return std::chrono::duration<double, std::milli>(clock::now() - start).count();
  };
  for (const contender& each : contenders) {
    run_once(each);
    expect(each.name, each.check());
  }
  std::vector<std::vector<double>> times(contenders.size());
  const auto enough_time = queue.get_device().is_gpu() ? enough_on_gpu : enough_on_cpu;
  const auto start = clock::now();
  for (std::size_t round = 0;
       round < max_rounds && clock::now() - start < (round < min_rounds ? most_time : enough_time); ++round)
    for (std::size_t i = 0; i < contenders.size(); ++i) times[i].push_back(run_once(contenders[i]));
  for (std::size_t i = 0; i < contenders.size(); ++i) {
    std::ranges::sort(times[i]);
    m_figures.emplace_back(contenders[i].name, times[i][times[i].size() / 2]);
  }
}

void contest::record_bytes(const std::string& name, std::size_t bytes) {
  m_unit = "MiB";
  m_figures.emplace_back(name, static_cast<double>(bytes) / (1U << 20U));
}

void contest::expect(const std::string& name, bool is_right) {
  if (!is_right) m_wrong += " " + name;
}

void contest::target(const std::string& subject, const std::string& peer, double limit) {
  m_comparisons.push_back({subject, peer, limit});
}

workload::workload(const char* name, devices where, std::initializer_list<std::size_t> sizes,
                   void (*body)(contest&)) noexcept {
  for (const std::size_t size : sizes) entries().push_back({name + ("/" + std::to_string(size)), where, size, body});
}

int workload::run_all(int argc, char** argv) {
  setenv("KMP_BLOCKTIME", "100us", 0); // or OpenMP's idle threads spin through the next contender's turn
  benchmark::Initialize(&argc, argv);
  if (benchmark::ReportUnrecognizedArguments(argc, argv)) return 2;
  const sycl::queue queue{sycl::property::queue::in_order{}};
  const std::string device_name = queue.get_device().get_info<sycl::info::device::name>();
  benchmark::AddCustomContext("device", device_name);

  bool all_right = true;
  const auto measure = [&](benchmark::State& state, const entry& each) {
    contest held(queue, each.size);
    while (state.KeepRunning()) each.body(held);
    std::ostringstream label;
    label << std::setprecision(4);
    for (const auto& [name, figure] : held.m_figures) {
      state.counters[held.m_unit + (':' + name)] = figure;
      label << name << ' ' << figure << ' ' << held.m_unit << ", ";
    }
    const std::map<std::string, double> took(held.m_figures.begin(), held.m_figures.end());
    for (const auto& [subject, peer, limit] : held.m_comparisons) {
      state.counters["target:" + subject + "|" + peer] = limit;
      if (!took.contains(subject) || !took.contains(peer)) continue;
      const double ratio = took.at(subject) / took.at(peer);
      label << subject << '/' << peer << ' ' << ratio;
      if (limit > 0) label << (ratio <= limit ? " (meets " : " (MISSES ") << limit << ')';
      label << ", ";
    }
    state.counters["wrong"] = held.m_wrong.empty() ? 0 : 1;
    state.SetLabel(label.str() + (held.m_wrong.empty() ? "ok" : "WRONG:" + held.m_wrong));
    all_right = all_right && held.m_wrong.empty();
  };
  for (const entry& each : entries())
    if ((each.where & (queue.get_device().is_gpu() ? gpu : cpu)) != 0)
      benchmark::RegisterBenchmark(each.name.c_str(), measure, each)->Iterations(1);

  line_reporter lines;
  lines.GetOutputStream() << "# " << device_name << '\n';
  benchmark::RunSpecifiedBenchmarks(&lines);
  return all_right ? 0 : 1;
}

} // namespace falx::bench

int main(int argc, char** argv) { return falx::bench::workload::run_all(argc, argv); }
