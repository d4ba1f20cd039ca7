#include "runtime/images/files.hpp"

#include <falx/api/handler.hpp>
#include <falx/core/exception.hpp>

namespace falx::detail {

void* locate_global(const device& where, const device_variable& variable, std::size_t offset, std::size_t bytes) {
  if (offset > variable.bytes || bytes > variable.bytes - offset)
    fail(sycl::errc::invalid,
         "copy: %zu bytes at offset %zu are outside a device_global of %zu bytes; use a smaller count or offset", bytes,
         offset, variable.bytes);
  return locate_variable(where, variable) + offset;
}

} // namespace falx::detail
