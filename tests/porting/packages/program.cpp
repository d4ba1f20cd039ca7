#ifdef IntelSYCL
#include <sycl/queue.hpp>
#else
#include <sycl/sycl.hpp>
static_assert(!falx::detail::has_gpu_code, "ACPP_TARGETS is omp");
#endif

int main() { return sycl::device::get_devices().empty() ? 1 : 0; }
