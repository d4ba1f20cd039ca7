// Complex numbers for kernels, in sycl::ext::cplx.
#pragma once

#include <falx/core/hide_macros.inc>

#include <falx/ext/complex/cplx.hpp>
#include <sycl/sycl.hpp>

#include <falx/core/restore_macros.inc>
