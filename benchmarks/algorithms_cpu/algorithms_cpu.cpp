// The algorithms on the CPU device, against oneDPL on DPC++, std::execution::par_unseq and vqsort.
#include <oneapi/dpl/algorithm>
#include <oneapi/dpl/execution>
#include <oneapi/dpl/iterator>
#include <oneapi/dpl/numeric>

#include "../support/bench.hpp"
#include "peers_cpu.hpp"

#include <algorithm>
#include <functional>
#include <numeric>
#include <vector>

#ifdef FALX_BENCH_OPENMP
#define PEER(call) [&] { call; }
#else
#define PEER(call) nullptr
#endif

namespace {

namespace bench = falx::bench;
using peers::key;
using action = std::function<void()>;

auto policy(const bench::contest& c) { return dpl::execution::make_device_policy(c.queue); }

/// A peer that is empty is left out.
void race(bench::contest& c, const action& falx, const action& standard, const std::function<bool()>& check,
          const action& prepare, const action& vqsort = nullptr) {
  std::vector<bench::contender> all{{"falx", falx, check, prepare}};
  if (standard) all.push_back({"par_unseq", standard, check, prepare});
  if (vqsort) all.push_back({"vqsort", vqsort, check, prepare});
  c.time(all);
  c.target("falx", "DPC++", 0.5);
  if (standard) c.target("falx", "par_unseq", 1.0);
  if (vqsort) c.target("falx", "vqsort", 1.0);
}

void reduce(bench::contest& c) {
  const key* in = c.array(c.size, bench::mix);
  const std::vector<key> values = c.read(in, c.size);
  const key want = std::accumulate(values.begin(), values.end(), key{0});
  key got = 0;
  race(
      c, [&] { got = dpl::reduce(policy(c), in, in + c.size, key{0}); }, PEER(got = peers::reduce(in, c.size)),
      [&] { return got == want; }, [&] { got = ~want; });
}

void zip_dot(bench::contest& c) {
  key* a = c.array(c.size, bench::mix);
  key* b = c.array(c.size, [](std::size_t i) { return bench::mix(~i); });
  const auto products = dpl::make_transform_iterator(dpl::make_zip_iterator(a, b),
                                                     [](auto pair) { return std::get<0>(pair) * std::get<1>(pair); });
  key want = 0;
  for (std::size_t i = 0; i < c.size; ++i) want += bench::mix(i) * bench::mix(~i);
  key got = 0;
  race(
      c, [&] { got = dpl::reduce(policy(c), products, products + c.size, key{0}); },
      PEER(got = peers::dot(a, b, c.size)), [&] { return got == want; }, [&] { got = ~want; });
}

void scan(bench::contest& c) {
  const key* in = c.array(c.size, bench::mix);
  key* out = c.allocate<key>(c.size);
  std::vector<key> want = c.read(in, c.size);
  std::partial_sum(want.begin(), want.end(), want.begin());
  race(
      c, [&] { dpl::inclusive_scan(policy(c), in, in + c.size, out); }, PEER(peers::scan(in, c.size, out)),
      [&] { return c.read(out, c.size) == want; }, [&] { c.queue.fill(out, key{0}, c.size); });
}

void copy_if(bench::contest& c) {
  const key* in = c.array(c.size, bench::mix);
  key* out = c.allocate<key>(c.size);
  key* end = out;
  std::vector<key> want = c.read(in, c.size);
  want.erase(std::remove_if(want.begin(), want.end(), std::not_fn(peers::is_odd{})), want.end());
  race(
      c, [&] { end = dpl::copy_if(policy(c), in, in + c.size, out, peers::is_odd{}); },
      PEER(end = peers::copy_odd(in, c.size, out)),
      [&] { return c.read(out, static_cast<std::size_t>(end - out)) == want; },
      [&] { c.queue.fill(out, key{0}, c.size); });
}

/// Keys to be sorted by `Less`.
template <class Less> struct unsorted {
  bench::contest& c;
  const key* in = c.array(c.size, bench::mix);
  key* data = c.allocate<key>(c.size);

  void race(const action& falx, const action& standard, const action& vqsort = nullptr) const {
    const auto fingerprint = [&](const key* keys) {
      const std::vector<key> all = c.read(keys, c.size);
      return std::accumulate(all.begin(), all.end(), std::uint64_t{0},
                             [](std::uint64_t sum, key x) { return sum + bench::mix(x); });
    };
    const auto check = [&] {
      const std::vector<key> got = c.read(data, c.size);
      return std::is_sorted(got.begin(), got.end(), Less{}) && fingerprint(data) == fingerprint(in);
    };
    ::race(c, falx, standard, check, [&] { c.queue.copy(in, data, c.size); }, vqsort);
  }
};

void sort(bench::contest& c) {
  const unsorted<std::less<key>> keys{c};
  keys.race([&] { dpl::sort(policy(c), keys.data, keys.data + c.size); }, PEER(peers::sort(keys.data, c.size)),
            PEER(peers::vqsort(keys.data, c.size)));
}

void sort_comparator(bench::contest& c) {
  const unsorted<peers::scrambled_less> keys{c};
  keys.race([&] { dpl::sort(policy(c), keys.data, keys.data + c.size, peers::scrambled_less{}); },
            PEER(peers::sort_scrambled(keys.data, c.size)));
}

void stable_sort(bench::contest& c) {
  const unsorted<peers::scrambled_less> keys{c};
  keys.race([&] { dpl::stable_sort(policy(c), keys.data, keys.data + c.size, peers::scrambled_less{}); },
            PEER(peers::stable_sort_scrambled(keys.data, c.size)));
}

constexpr std::size_t size = std::size_t{1} << 24U;

const bench::workload workloads[] = {{"cpu_reduce", bench::cpu, {size}, reduce},
                                     {"cpu_zip_dot", bench::cpu, {size}, zip_dot},
                                     {"cpu_scan", bench::cpu, {size}, scan},
                                     {"cpu_copy_if", bench::cpu, {size}, copy_if},
                                     {"cpu_sort", bench::cpu, {size}, sort},
                                     {"cpu_sort_comparator", bench::cpu, {size}, sort_comparator},
                                     {"cpu_stable_sort", bench::cpu, {size}, stable_sort}};

} // namespace
