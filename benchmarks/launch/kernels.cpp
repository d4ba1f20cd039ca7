// Plain kernels beside the same ones in CUDA and OpenMP.
#include "../support/bench.hpp"
#include "peers.hpp"

#include <cmath>

namespace {

namespace bench = falx::bench;

float other_unit(std::size_t i) { return bench::unit(~i); }

void triad(bench::contest& c) {
  const std::size_t n = c.size;
  auto* out = c.allocate<float>(n);
  const float* x = c.array(n, bench::unit);
  const float* y = c.array(n, other_unit);
  const auto spoil = [&] { c.queue.fill(out, -1.0F, n); };
  const auto check = [&] {
    const auto got = c.read(out, n);
    for (std::size_t i = 0; i < n; ++i)
      if (!(std::abs(got[i] - (bench::unit(i) + 3 * other_unit(i))) < 1e-5F)) return false;
    return true;
  };
  const auto run = [&] { c.queue.parallel_for(sycl::range{n}, [=](sycl::id<1> i) { out[i] = x[i] + 3 * y[i]; }); };
  std::vector<bench::contender> all{{"falx", run, check, spoil}};
  const bool on_gpu = c.queue.get_device().is_gpu();
#ifdef FALX_BENCH_CUDA
  if (on_gpu) all.push_back({"CUDA", [&] { peers::cuda_triad(out, x, y, n); }, check, spoil});
  if (on_gpu) all.push_back({"CUDA float4", [&] { peers::cuda_wide_triad(out, x, y, n); }, check, spoil});
#endif
#ifdef FALX_BENCH_OPENMP
  if (!on_gpu) all.push_back({"OpenMP", [&] { peers::openmp_triad(out, x, y, n); }, check, spoil});
#endif
  c.time(all);
  if (on_gpu) {
    c.target("falx", "CUDA", n >= 1U << 28U ? 0.9 : 0);
    return c.target("falx", "CUDA float4", n >= 1U << 28U ? 1.05 : 0);
  }
  c.target("falx", "OpenMP", n >= 1U << 25U ? 1.05 : 0);
  c.target("falx", "DPC++", n >= 1U << 25U ? 1.5 : 0);
}

/// The grids fit the caches of the cores together, if each core gets the same rows in every step.
void repeated_stencil(bench::contest& c) {
  const std::size_t n = c.size;
  const float* start = c.array(n * n, bench::unit);
  auto* even = c.allocate<float>(n * n);
  auto* odd = c.allocate<float>(n * n);
  const auto repeat = [](float* first, float* second, auto step) {
    for (int round = 0; round < 50; ++round) {
      step(second, first);
      step(first, second);
    }
  };
  std::vector<float> want = c.read(start, n * n);
  std::vector<float> spare = want;
  const auto mean_around = [n](const float* from, std::size_t i) {
    return 0.25F * (from[i - n] + from[i - 1] + from[i + 1] + from[i + n]);
  };
  repeat(want.data(), spare.data(), [&](float* to, const float* from) {
    for (std::size_t row = 1; row < n - 1; ++row)
      for (std::size_t i = (row * n) + 1; i < (row * n) + n - 1; ++i) to[i] = mean_around(from, i);
  });
  const auto reset = [&] {
    for (float* grid : {even, odd}) c.queue.copy(start, grid, n * n);
  };
  const auto check = [&] { return c.read(even, n * n) == want; };
  const auto step = [&](float* to, const float* from) {
    c.queue.parallel_for(sycl::range{n - 2, n - 2}, [=](sycl::id<2> inner) {
      const std::size_t i = ((inner[0] + 1) * n) + inner[1] + 1;
      to[i] = mean_around(from, i);
    });
  };
  std::vector<bench::contender> all{{"falx", [&] { repeat(even, odd, step); }, check, reset}};
#ifdef FALX_BENCH_OPENMP
  const auto openmp_step = [&](float* to, const float* from) { peers::openmp_stencil(to, from, n); };
  all.push_back({"OpenMP", [&] { repeat(even, odd, openmp_step); }, check, reset});
#endif
  c.time(all);
  c.target("falx", "OpenMP", 1.05);
}

void multiply(sycl::queue& queue, float* product, const float* a, const float* b, std::size_t n) {
  constexpr std::size_t tile = peers::tile;
  queue.submit([&](sycl::handler& commands) {
    const sycl::local_accessor<float, 2> from_a({tile, tile}, commands);
    const sycl::local_accessor<float, 2> from_b({tile, tile}, commands);
    commands.parallel_for(sycl::nd_range<2>{{n, n}, {tile, tile}}, [=](sycl::nd_item<2> item) {
      const std::size_t row = item.get_global_id(0);
      const std::size_t column = item.get_global_id(1);
      const std::size_t y = item.get_local_id(0);
      const std::size_t x = item.get_local_id(1);
      float sum = 0;
      for (std::size_t base = 0; base < n; base += tile) {
        from_a[y][x] = a[row * n + base + x];
        from_b[y][x] = b[(base + y) * n + column];
        sycl::group_barrier(item.get_group());
        for (std::size_t k = 0; k < tile; ++k) sum += from_a[y][k] * from_b[k][x];
        sycl::group_barrier(item.get_group());
      }
      product[row * n + column] = sum;
    });
  });
}

void tiled_matmul(bench::contest& c) {
  const std::size_t n = c.size;
  auto* product = c.allocate<float>(n * n);
  const float* a = c.array(n * n, bench::unit);
  const float* b = c.array(n * n, other_unit);
  const auto spoil = [&] { c.queue.fill(product, -1.0F, n * n); };
  const auto check = [&] {
    const auto got = c.read(product, n * n);
    for (std::size_t at = 0; at < n * n; at += n * n / 499) {
      double want = 0;
      for (std::size_t k = 0; k < n; ++k) want += double{bench::unit(at / n * n + k)} * other_unit(k * n + at % n);
      if (!(std::abs(got[at] - want) < 1e-4 * want)) return false;
    }
    return true;
  };
  std::vector<bench::contender> all{{"falx", [&] { multiply(c.queue, product, a, b, n); }, check, spoil}};
  const bool on_gpu = c.queue.get_device().is_gpu();
#ifdef FALX_BENCH_CUDA
  if (on_gpu) all.push_back({"CUDA", [&] { peers::cuda_tiled_matmul(product, a, b, n); }, check, spoil});
#endif
  c.time(all);
  c.target("falx", on_gpu ? "CUDA" : "DPC++", on_gpu ? 1.05 : 1.5);
}

const bench::workload triad_on_cpu("triad", bench::cpu, {1U << 10U, 1U << 16U, 1U << 20U, 1U << 25U}, triad);
const bench::workload triad_on_gpu("triad", bench::gpu, {1U << 10U, 1U << 16U, 1U << 22U, 1U << 28U}, triad);
const bench::workload stencil_on_cpu("repeated_stencil", bench::cpu, {1024, 2048}, repeated_stencil);
const bench::workload matmul_on_cpu("tiled_matmul", bench::cpu, {512}, tiled_matmul);
const bench::workload matmul_on_gpu("tiled_matmul", bench::gpu, {4096}, tiled_matmul);

} // namespace
