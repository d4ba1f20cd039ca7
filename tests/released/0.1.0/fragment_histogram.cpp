// A histogram with aggregated atomics. The items of a sub-group that hit the same bin form a fragment, and only its
// leader touches memory, which pays when a few bins get most of the samples.
#include <sycl/sycl.hpp>

#include <cstdio>
#include <vector>

namespace ex = sycl::ext::oneapi::experimental;

constexpr unsigned bins = 64;

/// Skewed towards the low bins. One sample in eight is beyond the last.
unsigned bin_of(std::size_t sample) {
  const unsigned x = static_cast<unsigned>(sample) * 2654435761U >> 24U;
  return x * x / 784;
}

int main() {
  constexpr std::size_t samples = 1 << 18;
  sycl::queue queue{sycl::property::queue::in_order{}};
  auto* counts = sycl::malloc_device<unsigned>(bins, queue);
  queue.fill(counts, 0U, bins);

  queue.parallel_for(sycl::nd_range<1>{samples, 256}, [=](sycl::nd_item<1> item) {
    const unsigned bin = bin_of(item.get_global_id(0));
    const auto in_range = ex::binary_partition(item.get_sub_group(), bin < bins);
    if (bin >= bins) return;
    const auto same_bin = falx::labeled_partition(in_range, bin);
    if (same_bin.leader()) {
      sycl::atomic_ref<unsigned, sycl::memory_order::relaxed, sycl::memory_scope::device> count(counts[bin]);
      count += same_bin.get_local_linear_range();
    }
  });

  std::vector<unsigned> result(bins);
  queue.copy(counts, result.data(), bins).wait();
  sycl::free(counts, queue);

  std::vector<unsigned> expected(bins);
  for (std::size_t i = 0; i < samples; ++i)
    if (bin_of(i) < bins) ++expected[bin_of(i)];
  std::printf("Histogram %s: %u samples in the first bin\n", result == expected ? "ok" : "WRONG", result[0]);
  return result == expected ? 0 : 1;
}
