// The wording of errors from kernels, the same for every device.
#pragma once

#include <falx/core/exception.hpp>
#include <falx/runtime/failure.hpp>

#include <string>

namespace falx::detail {

/// "work-item {2, 5} (item 21 of work-group 3)", or "work-item 37" in a range kernel. Empty if `item` names none.
std::string describe(const item_name& item);

/// "file:line", or nothing if there is no file.
std::string describe_line(const char* file, unsigned line);

/// `signature` is null outside a kernel, and `line` may be empty.
sycl::exception kernel_failure(const char* signature, const item_name& item, const std::string& line,
                               const std::string& text);

} // namespace falx::detail
