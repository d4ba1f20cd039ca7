// Each macro selects a mistake that must not compile.
#include <sycl/sycl.hpp>

namespace ex = sycl::ext::oneapi::experimental;

void misuse([[maybe_unused]] sycl::nd_item<1> item) {
#if defined(CHUNK_SIZE)
  ex::chunked_partition<3>(item.get_sub_group());
#elif defined(CHUNK_PARENT)
  ex::chunked_partition<2>(ex::binary_partition(item.get_sub_group(), true));
#elif defined(WORK_GROUP_PARENT)
  ex::binary_partition(item.get_group(), true);
#endif
}

#ifdef INDIRECT_TANGLE
bool is_first(sycl::sub_group lanes) { return ex::entangle(lanes).leader(); }
bool (*pointer)(sycl::sub_group) = &is_first;
#endif
