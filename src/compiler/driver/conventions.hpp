// The habits of other compilers that builds bring to falx++.
#pragma once

#include "compiler/driver/command_line.hpp"

#include <string>

namespace falx::detail::driver {

/// Rewrites another spelling of a flag as the one that falx++ knows.
void respell(argument& flag);

/// Whether the flag tunes or quietens something that only DPC++ or AdaptiveCpp has.
bool means_nothing_here(const argument& flag);

/// --falx-targets' list for that of --acpp-targets. It is empty where AdaptiveCpp would choose at run time.
std::string targets_of_acpp(const std::string& list);

/// Throws for a request that no Falx program can meet, and that the compiler or the linker would explain badly.
void refuse_impossible(const command_line& line, bool links);

/// The first lines of --version.
std::string version_text(const command_line& line);

} // namespace falx::detail::driver
