// The commands of the passes and of the link, up to their inputs and outputs.
#pragma once

#include "compiler/driver/setup.hpp"

namespace falx::detail::driver {

/// The host pass of `source`, which is its last argument.
arguments host_command(const setup& job, const argument& source, bool gpu_code);

/// Parses `source` as the host pass does, and writes nothing.
arguments parse_command(const setup& job, const argument& source);

/// A device pass of `source`. It makes bitcode that is not optimised yet, and no dependency file.
arguments device_command(const setup& job, const argument& source, const gpu_target& target);

/// The CPU's device pass of `source`, with the same outputs.
arguments cpu_device_command(const setup& job, const argument& source, bool gpu_code);

/// Preprocesses `source`, and lists the macros that it tests.
arguments macro_search_command(const setup& job, const argument& source);

/// An argument for the front-end plugin: see frontend/plugin.cpp.
arguments plugin_argument(const std::string& name, const fs::path& file);

/// Has a device pass write its dependencies to `file`, with a target of one letter. None if `file` is empty.
arguments dependency_flags(const command_line& line, const fs::path& file);

/// Lists the headers that `source` includes.
arguments scan_command(const setup& job, const argument& source);

/// A step of falx-device-link, up to its inputs and that step's own flags.
arguments device_link_command(const setup& job, const std::string& step, const fs::path& output);

/// The final link, with `objects` in the places of the sources.
arguments link_command(const setup& job, const arguments& objects);

} // namespace falx::detail::driver
