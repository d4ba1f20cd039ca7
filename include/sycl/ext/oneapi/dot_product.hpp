// The extension sycl_ext_oneapi_dot_accumulate. It comes with <sycl/sycl.hpp>.
#pragma once

#include <sycl/sycl.hpp>
