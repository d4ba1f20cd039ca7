// Uses that a static_assert refuses. rights.cpp has those that overload resolution refuses.
#include <falx/accessor.hpp>

#include <vector>

#ifdef FORBIDDEN
struct no_mode {};

void write_a_const_container(const std::vector<int>& values) { falx::write_access(values); }
void update_a_const_span(std::span<const float> values) {
  falx::access_with<falx::modes::read, falx::modes::atomic>(values);
}
void widen_read(falx::buffer_accessor<int, 1, falx::modes::read> values) { falx::access(values); }
void read_write_only(falx::buffer_accessor<int, 1, falx::modes::write> values) { falx::read_access(values); }
void outlive_a_container() { falx::access(std::vector<char>(3)); }
void omit_the_handler(sycl::buffer<int>& buffer) { falx::access(buffer); }
void omit_the_extents(int* pointer) { falx::access(pointer); }
void cache_local_memory(sycl::local_accessor<int> local) { falx::access_with<falx::modes::cached_read>(local); }
void use_no_mode(std::span<int> values) { falx::access_with<no_mode>(values); }
#endif
