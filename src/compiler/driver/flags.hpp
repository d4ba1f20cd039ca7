// The commands of the passes and of the link, up to their inputs and outputs.
#pragma once

#include "compiler/driver/setup.hpp"

namespace falx::detail::driver {

/// The host pass of `source`, which is its last argument.
arguments host_command(const setup& job, const argument& source, bool gpu_code);

/// The device pass of `source`. It makes bitcode that is not optimised yet, and no dependency file.
arguments device_command(const setup& job, const argument& source);

/// Lists the headers that `source` includes.
arguments scan_command(const setup& job, const argument& source);

/// Turns the device pass's bitcode into a file that defines the file's images: an object, or bitcode if named .bc.
arguments device_link_command(const setup& job, const fs::path& bitcode, const fs::path& images);

/// The final link, with `objects` in the places of the sources.
arguments link_command(const setup& job, const arguments& objects);

} // namespace falx::detail::driver
