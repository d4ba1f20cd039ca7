// The extension sycl_ext_oneapi_group_load_store. It comes with <sycl/sycl.hpp>.
#pragma once

#include <sycl/sycl.hpp>
