// The extension sycl_ext_oneapi_bindless_images. It comes with <sycl/sycl.hpp>.
#pragma once

#include <sycl/sycl.hpp>
