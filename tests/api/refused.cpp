// Programs that must not build.
#include <sycl/sycl.hpp>

#if defined(LITERAL_SIZE)
void launch(sycl::queue& queue) {
  queue.parallel_for(sycl::nd_range<1>(32, 32), [](sycl::nd_item<1>) [[sycl::reqd_sub_group_size(16)]] {});
}
#elif defined(TEMPLATE_SIZE)
template <int Size> void launch(sycl::queue& queue) {
  queue.parallel_for(sycl::nd_range<1>(32, 32), [](sycl::nd_item<1>) [[sycl::reqd_sub_group_size(Size)]] {});
}
template void launch<8>(sycl::queue&);
#elif defined(MUTABLE_KERNEL)
void launch(sycl::queue& queue) {
  queue.parallel_for(1, [count = 0](sycl::id<1>) mutable { ++count; });
}
#endif
