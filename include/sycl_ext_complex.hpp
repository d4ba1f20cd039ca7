// Complex numbers for kernels, in sycl::ext::cplx.
#pragma once

#include <falx/ext/complex/cplx.hpp>
#include <sycl/sycl.hpp>
