// Links a program or a shared library.
#pragma once

#include "compiler/driver/setup.hpp"

namespace falx::detail::driver {

/// `objects` take the places of the sources. Where kernels call functions of other files, it then links their device
/// code, and the program again with that.
void link(const setup& job, const arguments& objects, const temporary_folder& folder);

} // namespace falx::detail::driver
