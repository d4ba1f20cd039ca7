// The device code of the file being compiled.
#pragma once

#include <falx/core/config.hpp>
#include <falx/runtime/described.hpp>

#if FALX_DETAIL_HAS_GPU_CODE && !defined(FALX_DETAIL_DEVICE_PASS)

namespace falx::detail::described {

/// falx++ adds the definition to the object file and makes it local to that file. Each kernel_of points to it.
extern "C" [[gnu::visibility("hidden")]] const device_file __falx_file;

// Priority 101 comes before the constructors of globals, which may launch kernels, and after their destructors.
[[gnu::constructor(101)]] static void register_this_file() { register_file(__falx_file, file_variables); }
[[gnu::destructor(101)]] static void withdraw_this_file() { withdraw_file(__falx_file); }

} // namespace falx::detail::described

#endif
