// A resonator, y[i] = pole * y[i - 1] + x[i], on complex samples. The recurrence looks serial, but its steps compose,
// so a work-group runs it as one scan with an operator that does not commute. Each sub-group then measures the energy
// of its 32 outputs.
#include <sycl/sycl.hpp>

#include <complex>
#include <cstdio>
#include <vector>

using complex = std::complex<double>;

/// y -> gain * y + input
struct step {
  complex gain;
  complex input;
};

step then(const step& first, const step& second) {
  return {second.gain * first.gain, (second.gain * first.input) + second.input};
}

complex sample(std::size_t i) { return {static_cast<double>(i % 5), static_cast<double>(i % 3)}; }

int main() {
  constexpr std::size_t signals = 64;
  constexpr std::size_t length = 256;
  constexpr std::size_t frame = 32;
  constexpr std::size_t frames = signals * length / frame;
  const complex pole = std::polar(0.98, 0.3);

  sycl::queue queue{sycl::property::queue::in_order{}};
  auto* energies = sycl::malloc_device<double>(frames, queue);
  queue.parallel_for(sycl::nd_range<1>{signals * length, length}, [=](sycl::nd_item<1> item) {
    const std::size_t i = item.get_global_id(0);
    const auto compose = [](const step& a, const step& b) { return then(a, b); };
    const complex y = sycl::inclusive_scan_over_group(item.get_group(), step{pole, sample(i)}, compose).input;
    const double energy = sycl::reduce_over_group(item.get_sub_group(), std::norm(y), sycl::plus<>{});
    if (item.get_sub_group().leader()) energies[i / frame] = energy;
  });
  std::vector<double> result(frames);
  queue.copy(energies, result.data(), frames).wait();
  sycl::free(energies, queue);

  std::vector<double> expected(frames);
  complex y;
  for (std::size_t i = 0; i < signals * length; ++i) {
    y = (i % length == 0 ? 0 : pole * y) + sample(i);
    expected[i / frame] += std::norm(y);
  }
  bool right = true;
  for (std::size_t i = 0; i < frames; ++i) right = right && std::abs((result[i] / expected[i]) - 1) < 1e-12;
  std::printf("Resonator %s: the last frame has the energy %.3f\n", right ? "ok" : "WRONG", result.back());
  return right ? 0 : 1;
}
