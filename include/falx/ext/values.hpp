// Value types and functions from the oneAPI extensions.
#pragma once

#include <falx/ext/bfloat16/bfloat16.hpp>
#include <falx/ext/complex/complex.hpp>
#include <falx/ext/complex/functions.hpp>
#include <falx/ext/printf/printf.hpp>

// Programs written for DPC++ define these two themselves, to switch the extensions on.
#ifndef SYCL_EXT_ONEAPI_COMPLEX
#define SYCL_EXT_ONEAPI_COMPLEX 1
#endif
#ifndef SYCL_EXT_ONEAPI_COMPLEX_ALGORITHMS
#define SYCL_EXT_ONEAPI_COMPLEX_ALGORITHMS 2
#endif
