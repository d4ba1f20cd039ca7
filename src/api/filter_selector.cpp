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

std::optional<selector_filter> read_filter(const std::string& text) {
  // A program that asks for OpenCL's or the host's CPU gets Falx's, as it does with ONEAPI_DEVICE_SELECTOR.
  static const std::map<std::string, sycl::backend> backends{{"cuda", sycl::backend::ext_oneapi_cuda},
                                                             {"hip", sycl::backend::ext_oneapi_hip},
                                                             {"level_zero", sycl::backend::ext_oneapi_level_zero},
                                                             {"opencl", sycl::backend::ext_falx_cpu},
                                                             {"native_cpu", sycl::backend::ext_falx_cpu},
                                                             {"host", sycl::backend::ext_falx_cpu}};
  static const std::map<std::string, sycl::aspect> types{{"cpu", sycl::aspect::cpu},
                                                         {"host", sycl::aspect::cpu},
                                                         {"gpu", sycl::aspect::gpu},
                                                         {"accelerator", sycl::aspect::accelerator}};
  selector_filter filter;
  std::istringstream parts(text + ':');
  for (std::string part; std::getline(parts, part, ':');) {
    std::size_t number = 0;
    const auto [end, error] = std::from_chars(part.data(), part.data() + part.size(), number);
    if (!filter.backend && backends.contains(part))
      filter.backend = backends.at(part);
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
                         "as in cuda:gpu:1 or cpu, with ',' between filters.",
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
  return std::ranges::find(m_passed, candidate) != m_passed.end() ? m_rank(candidate) : -1;
}

} // namespace sycl::ext::oneapi
