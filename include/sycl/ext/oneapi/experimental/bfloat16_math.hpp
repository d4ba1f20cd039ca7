// The extension sycl_ext_oneapi_bfloat16_math_functions. It comes with <sycl/sycl.hpp>.
#pragma once

#include <sycl/sycl.hpp>
