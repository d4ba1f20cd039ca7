falx_add_test(group_algorithms SOURCES algorithms.cpp by_shuffles.cpp cases.cpp sizes.cpp)
if(TEST group_algorithms.opencl)
  # The driver's compiler then crashes in every run if it uses freed memory: see src/backends/opencl/driver.cpp.
  set_property(TEST group_algorithms.opencl APPEND PROPERTY ENVIRONMENT
               GLIBC_TUNABLES=glibc.malloc.perturb=77:glibc.malloc.tcache_count=0)
endif()
