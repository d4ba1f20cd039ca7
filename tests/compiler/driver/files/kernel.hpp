// The least that makes a kernel, so that tests of the toolchain do not have to parse SYCL.
#pragma once

#include <falx/target/external.hpp>

#if FALX_DETAIL_GPU_PASS
template <class Name> struct tag;
template <class Name, class Body> [[clang::sycl_kernel_entry_point(tag<Name>)]] void entry(Body body) { body(); }
template <class Name, class Body> void kernel(Body) { static_cast<void>(&entry<Name, Body>); }
#else
template <class Name, class Body> void kernel(Body) {}
#endif

/// The file's PTX, or "none".
static inline const char* own_ptx() {
#if FALX_DETAIL_HAS_GPU_CODE
  // A device_file starts with its images, and an image has its code in the second word.
  extern const char* const* const first asm("__falx_file") __attribute__((visibility("hidden")));
  return first[1];
#else
  return "none";
#endif
}

extern "C" int printf(const char*, ...);
