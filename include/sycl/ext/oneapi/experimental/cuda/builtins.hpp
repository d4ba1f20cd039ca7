// The extension sycl_ext_oneapi_cuda_tex_cache_read. It comes with <sycl/sycl.hpp>.
#pragma once

#include <sycl/sycl.hpp>
