// falx++'s part in compiling CPU kernels apart from their file: see compiler/cpu/files/protocol.hpp.
#pragma once

#include "compiler/driver/setup.hpp"

#include <functional>

namespace falx::detail::driver {

/// Flags that tell the headers and the passes about x86-64 levels, and whether kernels may be compiled apart.
arguments cpu_kernel_flags(const setup& job);

/// Calls `host_pass`, which writes the file `object`. Then compiles the kernels that it has left aside, in parallel,
/// and adds them to that object.
void compile_with_parts(const setup& job, const fs::path& object, const temporary_folder& folder,
                        const std::function<void()>& host_pass);

/// Objects with better versions of the kernels in `program` that call functions of other files.
arguments compile_across_files(const setup& job, const fs::path& program, const temporary_folder& folder);

} // namespace falx::detail::driver
