// The names that sycl_ext_oneapi_free_function_queries had while it was experimental.
#pragma once

#include <falx/kernel/this_work_item.hpp>

namespace sycl::ext::oneapi::experimental {

using khr::this_group;
using khr::this_nd_item;
using khr::this_sub_group;

} // namespace sycl::ext::oneapi::experimental
