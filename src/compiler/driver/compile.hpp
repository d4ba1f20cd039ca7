// Compiles one source file: the host pass and, if the file needs it, the device pass.
#pragma once

#include "compiler/driver/setup.hpp"

namespace falx::detail::driver {

/// Makes `output`, or the compiler's default if that is empty, and never links. `more` is for the host pass.
/// Throws tool_failure, and then leaves no output.
void compile(const setup& job, const argument& source, const std::string& output, arguments more);

} // namespace falx::detail::driver
