// The printf of the oneAPI extensions. It comes with <sycl/sycl.hpp>.
#pragma once

#include <sycl/sycl.hpp>
