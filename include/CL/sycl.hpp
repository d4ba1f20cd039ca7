// The header of SYCL 1.2.1, which has everything in cl::sycl.
#pragma once

#include <sycl/sycl.hpp>

namespace cl {
namespace sycl = ::sycl;
} // namespace cl
