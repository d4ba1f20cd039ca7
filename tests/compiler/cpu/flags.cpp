// Built with -fveclib=none and coverage: a kernel's sines are the C library's, and each item is counted.
// CHECK: counted_sine
// CHECK: Function count: 100000
#include <sycl/sycl.hpp>

#include <cmath>

extern "C" float counted_sine(float x) { return std::sin(x); }

int main() {
  constexpr int count = 100000;
  sycl::queue queue(sycl::cpu_selector_v);
  auto* sines = sycl::malloc_shared<float>(count, queue);
  queue.parallel_for(count, [=](sycl::id<1> i) { sines[i] = counted_sine(static_cast<float>(i)); }).wait();
  bool same = true;
  for (int i = 0; i < count; ++i) {
    const volatile auto x = static_cast<float>(i);
    same = same && sines[i] == std::sin(x);
  }
  sycl::free(sines, queue);
  return same ? 0 : 1;
}
