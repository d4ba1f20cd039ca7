// What the files of the test driver_device_only share.
#pragma once

#include <sycl/sycl.hpp>

constexpr int on_device = 1;
constexpr int on_host = 2;

/// Not inlined, so the linker sees a copy from each file.
[[gnu::noinline]] inline int where() {
#ifdef __SYCL_DEVICE_ONLY__
  return on_device;
#else
  return on_host;
#endif
}

/// Each returns where().
SYCL_EXTERNAL int where_in_other_file();
int where_on_other_host();
