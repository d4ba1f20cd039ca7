# What builds that were written for DPC++ look for: its driver, libsycl, and the headers of its own layout.
# falx++ searches those headers only under --falx-dpcpp.

set(headers "${FALX_PREFIX}/lib/falx/dpcpp")
set(parts
  access/access accessor aliases aspects atomic atomic_fence atomic_ref backend backend/cuda backend_types bit_cast
  buffer builtins context detail/core device device_selector event exception exception_list feature_test functional group
  group_algorithm group_barrier h_item half_type handler id image info/info_desc interop_handle item kernel
  kernel_bundle kernel_handler known_identity marray memory_enums multi_ptr nd_item nd_range platform pointers
  properties/all_properties property_list queue range reduction sampler stream sub_group sycl_span types usm
  usm/usm_allocator usm/usm_enums vector version
  ext/intel/usm_pointers
  ext/oneapi/accessor_property_list ext/oneapi/backend/cuda ext/oneapi/device_global/device_global
  ext/oneapi/filter_selector ext/oneapi/free_function_queries ext/oneapi/functional ext/oneapi/group_local_memory
  ext/oneapi/kernel_properties/properties ext/oneapi/owner_less ext/oneapi/properties/properties
  ext/oneapi/sub_group_mask ext/oneapi/weak_object ext/oneapi/work_group_scratch_memory
  ext/oneapi/experimental/backend/cuda ext/oneapi/experimental/ballot_group ext/oneapi/experimental/chunk
  ext/oneapi/experimental/clock ext/oneapi/experimental/current_device ext/oneapi/experimental/device_architecture
  ext/oneapi/experimental/fixed_size_group ext/oneapi/experimental/fragment
  ext/oneapi/experimental/non_uniform_groups ext/oneapi/experimental/opportunistic_group
  ext/oneapi/experimental/async_alloc/async_alloc ext/oneapi/experimental/async_alloc/memory_pool
  ext/oneapi/experimental/enqueue_functions ext/oneapi/experimental/graph ext/oneapi/experimental/group_helpers_sorters
  ext/oneapi/experimental/group_sort ext/oneapi/experimental/root_group ext/oneapi/memcpy2d
  ext/oneapi/experimental/prefetch ext/oneapi/experimental/tangle ext/oneapi/experimental/tangle_group
  ext/oneapi/experimental/user_defined_reductions ext/oneapi/experimental/work_group_memory)
foreach(part IN LISTS parts)
  file(CONFIGURE OUTPUT "${headers}/sycl/${part}.hpp" CONTENT "#include <sycl/sycl.hpp>\n")
endforeach()

# Programs expand this list to print the name of an aspect.
set(aspect_header "${PROJECT_SOURCE_DIR}/include/falx/core/aspect.hpp")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${aspect_header}")
file(STRINGS "${aspect_header}" aspects REGEX "^  [a-z0-9_]+,$")
list(TRANSFORM aspects REPLACE "  (.+)," "__SYCL_ASPECT(\\1, static_cast<int>(::sycl::aspect::\\1))\n")
string(JOIN "" aspects ${aspects})
file(CONFIGURE OUTPUT "${headers}/sycl/info/aspects.def" CONTENT "@aspects@" @ONLY)
file(CONFIGURE OUTPUT "${headers}/sycl/info/aspects_deprecated.def" CONTENT "// Each has another name in aspects.def.\n")
install(DIRECTORY "${headers}" DESTINATION lib/falx COMPONENT falx)

falx_add_link(lib/libsycl.so libfalx.so)
falx_add_link(bin/falx-dpc++ falx++)
