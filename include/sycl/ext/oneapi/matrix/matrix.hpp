// The extension sycl_ext_oneapi_matrix. It comes with <sycl/sycl.hpp>.
#pragma once

#include <sycl/sycl.hpp>
