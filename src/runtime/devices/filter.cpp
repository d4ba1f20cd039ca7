#include "runtime/devices/filter.hpp"

#include "runtime/backend.hpp"

#include <falx/core/exception.hpp>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <sstream>
#include <string>

namespace falx::detail {
namespace {

[[noreturn]] void reject(const std::string& part) {
  fail(sycl::errc::invalid,
       "ONEAPI_DEVICE_SELECTOR: cannot read \"%s\". Write backend:devices, as in *:gpu, *:0 or !*:cpu, "
       "with ',' between devices and ';' between terms.",
       part.c_str());
}

bool backend_matches(const std::string& name, const device& candidate) {
  if (name == "*") return true;
  if (const backend* named = backend_called(name)) return named->id == candidate.backend;
  // Scripts that serve several implementations name back ends that Falx lacks.
  if (name == "level_zero" || name == "hip") return false;
  reject(name);
}

bool device_matches(const std::string& name, const device& candidate) {
  if (name == "*") return true;
  if (name == "cpu" || name == "gpu") return (candidate.kind == device_kind::gpu) == (name == "gpu");
  if (name == "fpga" || name == "acc") return false;
  unsigned ordinal = 0;
  const auto [end, error] = std::from_chars(name.data(), name.data() + name.size(), ordinal);
  if (error != std::errc{} || *end != '\0') reject(name);
  return ordinal == candidate.ordinal;
}

/// Reads the whole term, so that a mistake shows whatever the devices of this machine are.
bool term_matches(const std::string& term, const device& candidate) {
  const std::size_t colon = term.find(':');
  if (colon == std::string::npos || colon + 1 == term.size()) reject(term);
  bool any = false;
  std::istringstream names(term.substr(colon + 1));
  for (std::string name; std::getline(names, name, ',');) any = device_matches(name, candidate) || any;
  return backend_matches(term.substr(0, colon), candidate) && any;
}

} // namespace

bool passes_filter(std::string_view selector, const device& candidate) {
  std::string lower(selector);
  std::ranges::transform(lower, lower.begin(), [](unsigned char c) { return static_cast<char>(std::tolower(c)); });
  bool has_accepting_term = false;
  bool accepted = false;
  bool discarded = false;
  std::istringstream terms(lower);
  for (std::string term; std::getline(terms, term, ';');) {
    if (term.starts_with('!')) {
      discarded = term_matches(term.substr(1), candidate) || discarded;
    } else {
      has_accepting_term = true;
      accepted = term_matches(term, candidate) || accepted;
    }
  }
  return (accepted || !has_accepting_term) && !discarded;
}

} // namespace falx::detail
