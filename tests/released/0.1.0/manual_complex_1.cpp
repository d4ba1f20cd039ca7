#include <sycl_ext_complex.hpp>

namespace cplx = sycl::ext::cplx;

int main() {
  sycl::queue queue;
  auto* result = sycl::malloc_shared<std::complex<double>>(1, queue);
  // 64 turns of 1/128 of a circle make -1.
  queue.parallel_for(sycl::nd_range<1>(64, 64), [=](sycl::nd_item<1> item) {
    const cplx::complex<double> turn = cplx::polar(1.0, M_PI / 64);
    const auto product = sycl::reduce_over_group(item.get_group(), turn, sycl::multiplies<>());
    if (item.get_group().leader()) *result = product;
  });
  queue.wait();
  const bool right = std::abs(*result + 1.0) < 1e-13;
  sycl::free(result, queue);
  return right ? 0 : 1;
}
