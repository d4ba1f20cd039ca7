// The mean, the largest value with its position, and a histogram of a data set, all in one pass over it.
#include <sycl/sycl.hpp>

#include <cmath>
#include <cstddef>
#include <cstdio>
#include <numbers>
#include <numeric>

namespace {

constexpr std::size_t samples = std::size_t{1} << 24U;
constexpr std::size_t spike_at = 12'345'678;
constexpr std::size_t bins = 8;

struct peak {
  float value;
  std::size_t position;
};

/// Ties go to the earlier position, which makes the operator commutative.
struct higher_peak {
  peak operator()(const peak& x, const peak& y) const {
    return y.value > x.value || (y.value == x.value && y.position < x.position) ? y : x;
  }
};

struct summary {
  float sum;
  peak highest;
  unsigned counts[bins];
};

} // namespace

int main() {
  sycl::queue queue{sycl::property::queue::in_order{}};
  float* const data = sycl::malloc_device<float>(samples, queue);
  summary* const result = sycl::malloc_device<summary>(1, queue);

  queue.parallel_for(samples, [=](sycl::id<1> i) {
    data[i] = i[0] == spike_at ? 2 : sycl::sin(std::numbers::pi_v<float> * static_cast<float>(i[0]) / samples);
  });

  const sycl::property::reduction::initialize_to_identity fresh;
  queue.parallel_for(samples, sycl::reduction(&result->sum, sycl::plus<>{}, fresh),
                     sycl::reduction(&result->highest, peak{-INFINITY, 0}, higher_peak{}, fresh),
                     sycl::reduction(sycl::span{result->counts}, sycl::plus<>{}, fresh),
                     [=](sycl::id<1> i, auto& sum, auto& highest, auto& counts) {
                       const float value = data[i];
                       sum += value;
                       highest.combine({value, i[0]});
                       ++counts[static_cast<std::size_t>(sycl::clamp(value * bins, 0.0F, bins - 1.0F))];
                     });

  summary found{};
  queue.copy(result, &found, 1).wait_and_throw();
  sycl::free(result, queue);
  sycl::free(data, queue);

  const double mean = double{found.sum} / samples;
  std::printf("mean %.7f, largest %g at %zu\n", mean, found.highest.value, found.highest.position);
  for (std::size_t bin = 0; bin < bins; ++bin)
    std::printf("from %.3f: %u\n", static_cast<double>(bin) / bins, found.counts[bin]);

  const bool right = std::abs(mean - (2 / std::numbers::pi)) < 1e-6 && found.highest.position == spike_at &&
                     std::accumulate(found.counts, found.counts + bins, std::size_t{0}) == samples;
  std::puts(right ? "ok" : "WRONG");
  return right ? 0 : 1;
}
