// A function that entangles, for a kernel of this file and for one of tangles.cpp.
#include <kernel/groups/per_item.hpp>

std::uint32_t tangle_size(sycl::sub_group lanes) {
  return sycl::ext::oneapi::experimental::entangle(lanes).get_local_linear_range();
}

std::uint32_t tangle_size_in_its_own_file() {
  return falx::test::groups::per_item(4, [](sycl::nd_item<1> item) { return tangle_size(item.get_sub_group()); })[0];
}
