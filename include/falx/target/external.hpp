// The mark of a function that kernels of other files may call.
#pragma once

#include <falx/core/config.hpp>

#ifdef __SYCL_DEVICE_ONLY__
#define SYCL_EXTERNAL __attribute__((falx_external)) // the front-end plugin knows it
#else
#define SYCL_EXTERNAL
#endif
