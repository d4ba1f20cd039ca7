// The device code and the device variables of the program's files. Any thread may call these.
#pragma once

#include <falx/runtime/image.hpp>

#include <cstdint>
#include <vector>

namespace falx::detail {

/// Each registered file's best image of its SYCL_EXTERNAL functions.
std::vector<const device_image*> exports_for(const device& where);

/// Tells a file from one that a library had at the same address before it was unloaded.
std::uint64_t registration_of(const device_file& file);

/// The device_global that an image calls `symbol`. Throws errc::build if the host has none.
device_variable find_variable(const char* symbol);

/// The copy of `variable` on `where`. The first call makes it.
std::byte* locate_variable(const device& where, const device_variable& variable);

} // namespace falx::detail
