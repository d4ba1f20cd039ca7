#pragma once

#include <cstdlib>
#include <string>

namespace falx::detail {

/// The value of an environment variable. Empty if it is not set.
inline std::string setting(const char* name) {
  const char* value = std::getenv(name); // NOLINT(concurrency-mt-unsafe): libfalx never writes the environment
  return value != nullptr ? value : "";
}

} // namespace falx::detail
