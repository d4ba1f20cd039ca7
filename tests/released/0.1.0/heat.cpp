// Heat spreads through a square plate whose edges are held at zero: explicit finite differences on a five-point
// stencil. The plate starts as one sine wave, which the scheme damps by a known factor, so the result has an exact
// check.
#include <sycl/sycl.hpp>

#include <chrono>
#include <cmath>
#include <cstdio>
#include <numbers>
#include <utility>

int main() {
  constexpr std::size_t side = 2048; // points, with both edges
  constexpr int steps = 200;
  constexpr double rate = 0.2;
  constexpr double wave = 40 * std::numbers::pi / (side - 1); // radians from one point to the next

  sycl::queue queue{sycl::property::queue::in_order{}};
  auto* now = sycl::malloc_device<double>(side * side, queue);
  auto* next = sycl::malloc_device<double>(side * side, queue);
  auto* largest_error = sycl::malloc_host<double>(1, queue);
  if (now == nullptr || next == nullptr || largest_error == nullptr) {
    std::puts("The device has too little memory.");
    return 1;
  }

  const auto start_at = [](sycl::id<2> point) {
    return sycl::sin(wave * static_cast<double>(point[0])) * sycl::sin(wave * static_cast<double>(point[1]));
  };
  queue.parallel_for(sycl::range{side, side}, [=](sycl::item<2> point) {
    now[point.get_linear_id()] = next[point.get_linear_id()] = start_at(point);
  });
  queue.wait();

  const auto start = std::chrono::steady_clock::now();
  for (int step = 0; step < steps; ++step) {
    queue.parallel_for(sycl::range{side - 2, side - 2}, [=](sycl::id<2> inner) {
      const std::size_t i = (inner[0] + 1) * side + inner[1] + 1;
      next[i] = now[i] + rate * (now[i - 1] + now[i + 1] + now[i - side] + now[i + side] - 4 * now[i]);
    });
    std::swap(now, next);
  }
  queue.wait();
  const std::chrono::duration<double> time = std::chrono::steady_clock::now() - start;

  const double damping = std::pow(1 - 4 * rate * (1 - std::cos(wave)), steps);
  *largest_error = 0;
  queue.parallel_for(sycl::range{side, side}, sycl::reduction(largest_error, sycl::maximum<double>()),
                     [=](sycl::item<2> point, auto& largest) {
                       const double error = sycl::fabs(now[point.get_linear_id()] - damping * start_at(point));
                       largest.combine(sycl::isnan(error) ? 1 : error);
                     });
  queue.wait();

  const bool right = *largest_error < 1e-12;
  const double updates = static_cast<double>(steps) * (side - 2) * (side - 2);
  std::printf("Heat equation, %zu x %zu points, %d steps, on %s\n", side, side, steps,
              queue.get_device().get_info<sycl::info::device::name>().c_str());
  std::printf("  result  %s: the peak fell to %.6f, and the largest error is %.1e\n", right ? "ok" : "WRONG", damping,
              *largest_error);
  std::printf("  speed   %.1f ms, %.2f billion points a second\n", time.count() * 1e3, updates / time.count() / 1e9);

  sycl::free(now, queue);
  sycl::free(next, queue);
  sycl::free(largest_error, queue);
  return right ? 0 : 1;
}
