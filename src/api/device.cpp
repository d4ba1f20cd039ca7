// Devices, platforms and selectors.
#include "runtime/backend.hpp"

#include <falx/api/devices/selectors.hpp>
#include <falx/api/internals.hpp>

#include <algorithm>

namespace falx::detail {

void fail_no_device() {
  fail(sycl::errc::runtime, "no device matches the selector. %s", describe_device_choice().c_str());
}

int default_score(const sycl::device& candidate, format_set formats) {
  return default_score(device_of(candidate), formats);
}

int rank_in_kind(const sycl::device& candidate) {
  const device& facts = device_of(candidate);
  if (facts.kind == device_kind::gpu && facts.runs_host_code()) return 2; // it is meant to stand in for any GPU
  return facts.may_be_default ? 1 : 0;
}

const device& default_device(format_set formats) {
  return device_of(sycl::device([=](const sycl::device& candidate) { return default_score(candidate, formats); }));
}

aspect_filter::aspect_filter(std::vector<sycl::aspect> wanted, std::vector<sycl::aspect> denied, format_set formats,
                             bool tangles)
    : m_wanted(std::move(wanted)), m_denied(std::move(denied)), m_formats(formats), m_tangles(tangles) {}

int aspect_filter::operator()(const sycl::device& candidate) const {
  const int score = default_score(candidate, m_formats);
  if (m_wanted.empty() && m_denied.empty()) return score;
  const auto present = [&](sycl::aspect one) { return has_aspect(device_of(candidate), one, m_tangles); };
  if (!std::ranges::all_of(m_wanted, present) || std::ranges::any_of(m_denied, present)) return -1;
  return std::max(score + 1, 0);
}

} // namespace falx::detail

namespace sycl {

platform device::get_platform() const { return platform(get_backend()); }

bool device::has_extension(const std::string& extension) const {
  return std::ranges::count(get_info<info::device::extensions>(), extension) != 0;
}

std::vector<device> device::get_devices(info::device_type type) {
  std::vector<device> found;
  for (const falx::detail::device* facts : falx::detail::visible_devices()) {
    const device candidate(*facts);
    if (type == info::device_type::all || type == candidate.get_info<info::device::device_type>() ||
        (type == info::device_type::automatic && found.empty()))
      found.push_back(candidate);
  }
  return found;
}

std::vector<device> platform::get_devices(info::device_type type) const {
  const bool only_first = type == info::device_type::automatic;
  std::vector<device> found = device::get_devices(only_first ? info::device_type::all : type);
  std::erase_if(found, [&](const device& candidate) { return candidate.get_backend() != m_backend; });
  if (only_first && !found.empty()) return {found.front()};
  return found;
}

bool platform::all_have(aspect wanted, bool tangles) const {
  return std::ranges::all_of(get_devices(), [&](const device& member) {
    return falx::detail::has_aspect(falx::detail::device_of(member), wanted, tangles);
  });
}

bool platform::has_extension(const std::string& extension) const {
  return std::ranges::count(get_info<info::platform::extensions>(), extension) != 0;
}

std::vector<platform> platform::get_platforms() {
  std::vector<platform> found;
  for (const device& member : device::get_devices())
    if (found.empty() || found.back() != member.get_platform()) found.push_back(member.get_platform());
  return found;
}

namespace info::platform {
std::string name::query(const sycl::platform& subject) {
  return std::string(falx::detail::backend_named(subject.get_backend()).platform_name);
}
std::string vendor::query(const sycl::platform&) { return "The Falx project"; }
std::string version::query(const sycl::platform& subject) {
  return subject.get_devices().at(0).get_info<device::driver_version>();
}
std::string profile::query(const sycl::platform&) { return "FULL_PROFILE"; }
std::vector<std::string> extensions::query(const sycl::platform&) { return {}; }
} // namespace info::platform

device device_selector::select_device() const { return device(*this); }
int cpu_selector::operator()(const device& candidate) const { return cpu_selector_v(candidate); }
int gpu_selector::operator()(const device& candidate) const { return gpu_selector_v(candidate); }
int accelerator_selector::operator()(const device& candidate) const { return accelerator_selector_v(candidate); }

} // namespace sycl
