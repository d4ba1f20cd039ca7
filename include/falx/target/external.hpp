// The mark of a function that kernels of other files may call.
#pragma once

#include <falx/core/config.hpp>

#ifdef FALX_DETAIL_DEVICE_PASS
#define SYCL_EXTERNAL __attribute__((falx_external)) // the front-end plugin knows it
#elif defined(FALX_DETAIL_PASS_CPU)
#define SYCL_EXTERNAL __attribute__((__annotate__("falx_external"))) // the CPU passes know it
#else
#define SYCL_EXTERNAL
#endif
