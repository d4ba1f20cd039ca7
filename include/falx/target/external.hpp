// The mark of a function that kernels of other files may call.
#pragma once

#include <falx/core/config.hpp>

#if FALX_DETAIL_GPU_PASS
// The section is how the device link recognises these functions, declared or defined.
#define SYCL_EXTERNAL [[clang::sycl_external, gnu::section("falx_external")]]
#else
#define SYCL_EXTERNAL
#endif
