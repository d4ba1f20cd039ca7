// sycl::span.
#pragma once

#include <span>

namespace sycl {

using std::as_bytes;
using std::as_writable_bytes;
using std::dynamic_extent;
using std::span;

} // namespace sycl
