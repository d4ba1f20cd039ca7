// sycl::reduction against CUB and CUDA on the GPU, and against OpenMP and DPC++ on the CPU.
#include "../support/bench.hpp"
#include "peers.hpp"

#include <algorithm>
#include <cmath>
#include <complex>
#include <cstdint>
#include <functional>
#include <limits>
#include <utility>
#include <vector>

namespace {

namespace bench = falx::bench;

const sycl::property_list fresh{sycl::property::reduction::initialize_to_identity{}};

/// Like contest::array, but on the device: the inputs are gigabytes.
template <class ValueAt> const auto* generate(bench::contest& c, ValueAt value_at) {
  auto* const values = c.allocate<decltype(value_at(0))>(c.size);
  c.queue.parallel_for(sycl::range{c.size}, [=](sycl::item<1> i) { values[i] = value_at(i); }).wait();
  return values;
}

template <class ValueAt> double true_sum(std::size_t n, ValueAt value_at) {
  double sum = 0;
  for (std::size_t i = 0; i < n; ++i) sum += value_at(i);
  return sum;
}

bool close_to(double got, double want) { return std::abs(got - want) <= 1e-3 * want; }

constexpr auto first_unit = [](std::size_t i) { return bench::unit(i); };
constexpr auto second_unit = [](std::size_t i) { return bench::unit(~i); };
constexpr auto word = [](std::size_t i) { return bench::mix(i); };

/// Contenders that leave their answer in the same device memory, which is spoilt before each run.
template <class T> class race {
public:
  race(bench::contest& c, std::size_t count, std::function<bool(const std::vector<T>&)> is_right)
      : out(c.allocate<T>(count)), m_contest(&c), m_count(count), m_is_right(std::move(is_right)) {}

  void add(const char* name, std::function<void()> run) {
    m_contenders.push_back({name, std::move(run), [this] { return m_is_right(m_contest->read(out, m_count)); },
                            [this] { m_contest->queue.memset(out, 0x55, m_count * sizeof(T)).wait(); }});
  }

  /// A peer with an answer of its own, which Falx should take at most `limit` times as long as.
  void add(bench::contender peer, double limit) {
    m_limits.emplace_back(peer.name, limit);
    m_contenders.push_back(std::move(peer));
  }

  void add(const char* name, double limit, std::function<void()> run) {
    m_limits.emplace_back(name, limit);
    add(name, std::move(run));
  }

  void add_on_gpu(const char* name, double limit, std::function<void()> run) {
    if (m_contest->queue.get_device().is_gpu()) add(name, limit, std::move(run));
  }

  /// The peers of a CPU kernel that reads the words of `a`, and of `b` unless it is null.
  void add_cpu_peers([[maybe_unused]] const void* a, [[maybe_unused]] const void* b,
                     [[maybe_unused]] double reading_limit) {
    if (m_contest->queue.get_device().is_gpu()) return;
    m_limits.emplace_back("DPC++", 0.5);
#ifdef FALX_BENCH_OPENMP
    const std::uint32_t want = peers::openmp_read(a, b, m_contest->size);
    add({"reading", [=, this] { m_bits = peers::openmp_read(a, b, m_contest->size); },
         [=, this] { return m_bits == want; }},
        reading_limit);
#endif
  }

  void run() {
    m_contest->time(m_contenders);
    for (const auto& [peer, limit] : m_limits) m_contest->target("falx", peer, limit);
  }

  T* const out;

private:
  bench::contest* m_contest;
  std::size_t m_count;
  std::function<bool(const std::vector<T>&)> m_is_right;
  std::vector<bench::contender> m_contenders;
  std::vector<std::pair<std::string, double>> m_limits;
  [[maybe_unused]] std::uint32_t m_bits = 0;
};

race<float> race_to_sum(bench::contest& c, double want) {
  return {c, 1, [want](const std::vector<float>& got) { return close_to(got[0], want); }};
}

template <class T> void submit_sum(bench::contest& c, const T* in, T* out) {
  c.queue.parallel_for(sycl::range{c.size}, sycl::reduction(out, T{}, sycl::plus<T>{}, fresh),
                       [=](sycl::id<1> i, auto& sum) { sum += in[i]; });
}

void sum(bench::contest& c) {
  const float* const in = generate(c, first_unit);
  race<float> r = race_to_sum(c, true_sum(c.size, first_unit));
  r.add("falx", [&] { submit_sum(c, in, r.out); });
#ifdef FALX_BENCH_CUDA
  r.add_on_gpu("CUB", c.size <= 1 << 16 ? 1 : 1.02, [&] { peers::cub_sum(in, c.size, r.out); });
#endif
  r.run();
}

void complex_sum(bench::contest& c) {
  using complex = std::complex<double>;
  const complex* const in = generate(c, [](std::size_t i) { return complex(first_unit(i), -2 * first_unit(i)); });
  const double want = true_sum(c.size, first_unit);
  race<complex> r(c, 1, [&](const auto& got) { return got[0] == complex(want, -2 * want); });
  r.add("falx", [&] { submit_sum(c, in, r.out); });
#ifdef FALX_BENCH_CUDA
  r.add_on_gpu("CUB", 1.02, [&] { peers::cub_sum(in, c.size, r.out); });
#endif
  r.run();
}

template <class Index> struct located {
  float value;
  Index index;
};

struct first_largest {
  template <class Index> located<Index> operator()(const located<Index>& x, const located<Index>& y) const {
    return y.value > x.value || (y.value == x.value && y.index < x.index) ? y : x;
  }
};

template <class Index> void arg_max(bench::contest& c) {
  const float* const in = generate(c, first_unit);
  const located<Index> none{-std::numeric_limits<float>::infinity(), std::numeric_limits<Index>::max()};
  located<Index> want = none;
  for (std::size_t i = 0; i < c.size; ++i) want = first_largest{}(want, {first_unit(i), static_cast<Index>(i)});
  race<located<Index>> r(c, 1,
                         [&](const auto& got) { return got[0].value == want.value && got[0].index == want.index; });
  r.add("falx", [&] {
    c.queue.parallel_for(sycl::range{c.size}, sycl::reduction(r.out, none, first_largest{}, fresh),
                         [=](sycl::id<1> i, auto& best) { best.combine({in[i], static_cast<Index>(i[0])}); });
  });
#ifdef FALX_BENCH_CUDA
  r.add_on_gpu("CUB", 1.02, [&] { peers::cub_arg_max(in, c.size, &r.out->value, &r.out->index); });
#endif
  r.run();
  if (!c.queue.get_device().is_gpu()) c.target("falx", "DPC++", 0.8);
}

void nd_range_sum(bench::contest& c) {
  const float* const in = generate(c, first_unit);
  race<float> r = race_to_sum(c, true_sum(c.size, first_unit));
  r.add("falx", [&] {
    c.queue.parallel_for(sycl::nd_range<1>{c.size, peers::group_size},
                         sycl::reduction(r.out, sycl::plus<float>{}, fresh),
                         [=](sycl::nd_item<1> item, auto& total) { total += in[item.get_global_id(0)]; });
  });
#ifdef FALX_BENCH_CUDA
  r.add_on_gpu("CUDA atomics", 1.1, [&] { peers::cuda_block_sums_by_atomics(in, c.size, r.out); });
  r.add_on_gpu("CUDA stores", 1.1, [&] { peers::cuda_block_sums_by_stores(in, c.size, r.out); });
#endif
  r.run();
}

void dot(bench::contest& c) {
  const float* const a = generate(c, first_unit);
  const float* const b = generate(c, second_unit);
  const double want = true_sum(c.size, [](std::size_t i) { return double{first_unit(i)} * second_unit(i); });
  race<float> r = race_to_sum(c, want);
  r.add("falx", [&] {
    c.queue.parallel_for(sycl::range{c.size}, sycl::reduction(r.out, sycl::plus<float>{}, fresh),
                         [=](sycl::id<1> i, auto& total) { total += a[i] * b[i]; });
  });
#ifdef FALX_BENCH_CUDA
  r.add_on_gpu("CUB", 1.05, [&] { peers::cub_dot(a, b, c.size, r.out); });
#endif
#ifdef FALX_BENCH_OPENMP
  float got = 0;
  if (!c.queue.get_device().is_gpu())
    r.add({"OpenMP", [&] { got = peers::openmp_dot(a, b, c.size); }, [&] { return close_to(got, want); }}, 1.05);
#endif
  r.add_cpu_peers(a, b, 1.1);
  r.run();
}

void sum_min_max(bench::contest& c) {
  using std::uint32_t;
  const uint32_t* const in = generate(c, word);
  uint32_t sum = 0;
  uint32_t least = ~0U;
  uint32_t most = 0;
  for (std::size_t i = 0; i < c.size; ++i) {
    sum += word(i);
    least = std::min(least, word(i));
    most = std::max(most, word(i));
  }
  race<uint32_t> r(c, 3, [&](const auto& got) { return got == std::vector{sum, least, most}; });
  r.add("falx", [&] {
    c.queue.parallel_for(sycl::range{c.size}, sycl::reduction(r.out, sycl::plus<uint32_t>{}, fresh),
                         sycl::reduction(r.out + 1, sycl::minimum<uint32_t>{}, fresh),
                         sycl::reduction(r.out + 2, sycl::maximum<uint32_t>{}, fresh),
                         [=](sycl::id<1> i, auto& total, auto& low, auto& high) {
                           total += in[i];
                           low.combine(in[i]);
                           high.combine(in[i]);
                         });
  });
  auto* const alone = c.allocate<uint32_t>(1);
  if (c.queue.get_device().is_gpu())
    r.add({"one sum", [&] { submit_sum(c, in, alone); }, [&] { return c.read(alone, 1)[0] == sum; }}, 1.05);
  r.add_cpu_peers(in, nullptr, 1.1);
  r.run();
}

void span_histogram(bench::contest& c) {
  const std::uint32_t* const in = generate(c, word);
  std::vector<int> want(peers::bins);
  for (std::size_t i = 0; i < c.size; ++i) ++want[word(i) % peers::bins];
  race<int> r(c, peers::bins, [&](const auto& got) { return got == want; });
  r.add("falx", [&] {
    c.queue.parallel_for(sycl::range{c.size},
                         sycl::reduction(sycl::span<int, peers::bins>{r.out, peers::bins}, sycl::plus<int>{}, fresh),
                         [=](sycl::id<1> i, auto& counts) { counts[in[i] % peers::bins] += 1; });
  });
#ifdef FALX_BENCH_CUDA
  // CUB divides to find the bin of an integer, so it gets the same samples as floats.
  const float* const samples =
      generate(c, [](std::size_t i) { return static_cast<float>(word(i) % peers::bins) / peers::bins; });
  r.add_on_gpu("CUB", 1.25, [&] { peers::cub_histogram(samples, c.size, r.out); });
#endif
  r.add_cpu_peers(in, nullptr, 0);
  r.run();
}

/// The last step of a conjugate gradient iteration, with and without its reduction.
void update_and_norm(bench::contest& c) {
  const float* const in = generate(c, first_unit);
  float* const updated = c.allocate<float>(c.size);
  race<float> r = race_to_sum(c, true_sum(c.size, [](std::size_t i) { return std::pow(2.0 * first_unit(i), 2); }));
  r.add("falx", [&] {
    c.queue.parallel_for(sycl::range{c.size}, sycl::reduction(r.out, sycl::plus<float>{}, fresh),
                         [=](sycl::id<1> i, auto& norm) {
                           updated[i] = 2 * in[i];
                           norm += updated[i] * updated[i];
                         });
  });
  r.add({"update alone",
         [&] { c.queue.parallel_for(sycl::range{c.size}, [=](sycl::id<1> i) { updated[i] = 2 * in[i]; }); },
         [&] { return c.read(updated + c.size - 1, 1)[0] == 2 * first_unit(c.size - 1); }},
        1.1);
  r.run();
}

void sum_in_three_dimensions(bench::contest& c) {
  const float* const in = generate(c, first_unit);
  race<float> r = race_to_sum(c, true_sum(c.size, first_unit));
  r.add("falx", [&] {
    c.queue.parallel_for(sycl::range{c.size >> 16U, 256, 256}, sycl::reduction(r.out, sycl::plus<float>{}, fresh),
                         [=](sycl::item<3> item, auto& total) { total += in[item.get_linear_id()]; });
  });
  r.add("one dimension", 0, [&] { submit_sum(c, in, r.out); });
  r.run();
}

/// Sums of weights, which unlike counts depend on their order.
template <std::size_t Bins> void weighted_histogram(bench::contest& c) {
  const std::uint32_t* const in = generate(c, word);
  const auto weight = [](std::uint32_t bits) { return static_cast<float>(bits >> 24U); };
  std::vector<double> want(Bins);
  for (std::size_t i = 0; i < c.size; ++i) want[word(i) % Bins] += weight(word(i));
  race<float> r(c, Bins, [&](const auto& got) { return std::ranges::equal(got, want, close_to); });
  r.add("falx", [&] {
    c.queue.parallel_for(sycl::range{c.size},
                         sycl::reduction(sycl::span<float, Bins>{r.out, Bins}, sycl::plus<float>{}, fresh),
                         [=](sycl::id<1> i, auto& sums) { sums[in[i] % Bins] += weight(in[i]); });
  });
  r.run();
}

const bench::workload workloads[] = {
    {"sum", bench::gpu, {1 << 16, 1 << 28}, sum},
    {"complex_sum", bench::gpu, {1 << 28}, complex_sum},
    {"arg_max_index32", bench::gpu, {1 << 28}, arg_max<std::int32_t>},
    {"arg_max_index64", bench::gpu, {1 << 28}, arg_max<std::int64_t>},
    {"nd_range_sum", bench::gpu, {1 << 28}, nd_range_sum},
    {"dot", bench::gpu, {1 << 28}, dot},
    {"sum_min_max", bench::gpu, {1 << 28}, sum_min_max},
    {"span_histogram", bench::gpu, {1 << 28}, span_histogram},
    {"nd_range_sum", bench::cpu, {1 << 25}, nd_range_sum},
    {"arg_max_index32", bench::cpu, {1 << 22}, arg_max<std::int32_t>},
    {"arg_max_index64", bench::cpu, {1 << 22}, arg_max<std::int64_t>},
    {"dot", bench::cpu, {1 << 25}, dot},
    {"sum_min_max", bench::cpu, {1 << 25}, sum_min_max},
    {"span_histogram", bench::cpu, {1 << 22}, span_histogram},
    {"sum", bench::cpu, {1 << 10, 1 << 16}, sum},
    {"update_and_norm", bench::both, {1 << 25}, update_and_norm},
    {"sum_in_three_dimensions", bench::both, {1 << 25}, sum_in_three_dimensions},
    {"weighted_histogram_64", bench::both, {1 << 25}, weighted_histogram<64>},
    {"weighted_histogram_2048", bench::both, {1 << 25}, weighted_histogram<2048>},
    {"weighted_histogram_1048576", bench::both, {1 << 25}, weighted_histogram<1048576>},
};

} // namespace
