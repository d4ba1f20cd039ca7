// CMake scans each C++20 file for modules with the clang-scan-deps that it finds beside the compiler. That tool reads
// the compiler's command line itself, so falx++ stands in for it there, and gives it the line of the host pass.
#pragma once

#include "compiler/driver/process.hpp"

namespace falx::detail::driver {

/// `words` are the scanner's own flags, "--", and a command that compiles one file.
void scan_modules(const arguments& words);

} // namespace falx::detail::driver
