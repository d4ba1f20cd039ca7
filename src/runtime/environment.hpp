#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace falx::detail {

/// The value of an environment variable. Empty if it is not set.
std::string setting(const char* name);

/// The same as a number. Throws errc::invalid unless it is one from `least` to `most`.
std::optional<std::uint64_t> number_setting(const char* name, std::uint64_t least, std::uint64_t most);

} // namespace falx::detail
