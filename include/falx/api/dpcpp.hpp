// What <sycl/sycl.hpp> adds under falx++ --falx-dpcpp: the macros by which programs know DPC++ and its version.
// __INTEL_LLVM_COMPILER is not among them. It promises Intel's own compiler, with ESIMD and its pragmas.
#pragma once

#include <falx/api/devices/conventions.hpp>

// NOLINTBEGIN(*-reserved-identifier): DPC++'s names
#define __SYCL_COMPILER_VERSION 20250605
#define __LIBSYCL_MAJOR_VERSION 8
#define __LIBSYCL_MINOR_VERSION 0
#define __LIBSYCL_PATCH_VERSION 0
// NOLINTEND(*-reserved-identifier)
#define SYCL_IMPLEMENTATION_ONEAPI 1

// Its header brings these too, and programs have come to rely on that.
#include <bitset>
#include <chrono>
#include <complex>
#include <iomanip>
#include <list>
#include <set>
#include <thread>
#include <unordered_set>

namespace falx::detail {
inline const bool answers_as_dpcpp = answer_as_dpcpp();
} // namespace falx::detail
