#include "runtime/environment.hpp"

#include <falx/core/exception.hpp>

#include <charconv>
#include <cstdlib>

namespace falx::detail {

std::string setting(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

std::optional<std::uint64_t> number_setting(const char* name, std::uint64_t least, std::uint64_t most) {
  const std::string text = setting(name);
  if (text.empty()) return std::nullopt;
  std::uint64_t value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc{} || *end != '\0' || value < least || value > most)
    fail(sycl::errc::invalid, "%s is \"%s\". Set it to a number from %lu to %lu, or unset it.", name, text.c_str(),
         least, most);
  return value;
}

} // namespace falx::detail
