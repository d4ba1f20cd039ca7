// One kernel, on tagged accessors if TAGGED is defined, and else on raw pointers.
#include <falx/accessor.hpp>

#ifdef TAGGED
using input = falx::buffer_accessor<float, 1, falx::modes::read>;
using output = falx::buffer_accessor<float, 1, falx::modes::write>;
#else
using input = const float*;
using output = float*;
#endif

void triad(sycl::queue& queue, std::size_t size, output a, input b, input c) {
  queue.parallel_for(size, [=](sycl::id<1> i) { a[i] = b[i] + 3 * c[i]; });
}

extern "C" void triad_loop(std::size_t size, const output& a, const input& b, const input& c) {
  for (std::size_t i = 0; i < size; ++i) a[i] = b[i] + 3 * c[i];
}
