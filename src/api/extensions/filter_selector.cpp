#include "runtime/backend.hpp"

#include <falx/core/exception.hpp>
#include <falx/ext/filter_selector/filter_selector.hpp>

#include <algorithm>
#include <charconv>
#include <map>
#include <optional>
#include <sstream>
#include <utility>

namespace falx::detail {
namespace {

struct selector_filter {
  std::optional<sycl::backend> backend;
  std::optional<sycl::aspect> type;
  std::optional<std::size_t> number; ///< counts the devices that have the back end and the type
};

/// The names are those of ONEAPI_DEVICE_SELECTOR.
std::optional<sycl::backend> read_backend(const std::string& name) {
  if (const backend* named = backend_called(name)) return named->id;
  if (name == "level_zero") return sycl::backend::ext_oneapi_level_zero;
  if (name == "hip") return sycl::backend::ext_oneapi_hip;
  return std::nullopt;
}

std::optional<selector_filter> read_filter(const std::string& text) {
  static const std::map<std::string, sycl::aspect> types{{"cpu", sycl::aspect::cpu},
                                                         {"host", sycl::aspect::cpu},
                                                         {"gpu", sycl::aspect::gpu},
                                                         {"accelerator", sycl::aspect::accelerator}};
  selector_filter filter;
  std::istringstream parts(text + ':');
  for (std::string part; std::getline(parts, part, ':');) {
    std::size_t number = 0;
    const auto [end, error] = std::from_chars(part.data(), part.data() + part.size(), number);
    if (!filter.backend && read_backend(part))
      filter.backend = read_backend(part);
    else if (!filter.type && types.contains(part))
      filter.type = types.at(part);
    else if (!filter.number && error == std::errc{} && *end == '\0')
      filter.number = number;
    else
      return std::nullopt;
  }
  return filter;
}

} // namespace
} // namespace falx::detail

namespace sycl::ext::oneapi {

filter_selector::filter_selector(const std::string& filters, falx::detail::aspect_filter rank)
    : m_rank(std::move(rank)) {
  std::istringstream list(filters + ',');
  for (std::string text; std::getline(list, text, ',');) {
    const auto filter = falx::detail::read_filter(text);
    if (!filter)
      falx::detail::fail(errc::runtime,
                         "filter_selector(\"%s\"): cannot read \"%s\". Write backend:type:number or some of the three, "
                         "as in gpu:1 or cpu, with ',' between filters.",
                         filters.c_str(), text.c_str());
    std::size_t number = 0;
    for (const device& candidate : device::get_devices()) {
      if (filter->backend && candidate.get_backend() != *filter->backend) continue;
      if (filter->type && !candidate.has(*filter->type)) continue;
      if (!filter->number || *filter->number == number) m_passed.push_back(candidate);
      ++number;
    }
  }
}

int filter_selector::operator()(const device& candidate) const {
  // FALX_DEVICE only ranks here: the program has named its devices.
  return std::ranges::find(m_passed, candidate) != m_passed.end() ? std::max(m_rank(candidate), 0) : -1;
}

} // namespace sycl::ext::oneapi
