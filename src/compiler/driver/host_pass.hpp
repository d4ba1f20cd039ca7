// The host pass of a C++ file, with the CPU's device pass before it where the file needs one.
#pragma once

#include "compiler/driver/messages.hpp"
#include "compiler/driver/setup.hpp"

namespace falx::detail::driver {

/// `host` is the whole command of the host pass. If that writes dependencies, the result is a file with those of the
/// device pass; otherwise it is empty. Throws tool_failure.
fs::path run_host_pass(const setup& job, const argument& source, bool gpu_code, const arguments& host,
                       message_filter& messages, const temporary_folder& folder);

} // namespace falx::detail::driver
