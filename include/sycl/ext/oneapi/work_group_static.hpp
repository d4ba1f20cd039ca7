// The extension sycl_ext_oneapi_work_group_static. It comes with <sycl/sycl.hpp>.
#pragma once

#include <sycl/sycl.hpp>
