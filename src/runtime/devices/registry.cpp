// The back ends of this build, and their devices.
#include "runtime/backend.hpp"
#include "runtime/devices/filter.hpp"
#include "runtime/environment.hpp"

#include <falx/core/exception.hpp>

#include <algorithm>
#include <array>
#include <atomic>
#include <cassert>
#include <utility>

namespace falx::detail {
namespace {

// Constant initialisation, since back ends register in no particular order.
constinit std::array<const backend*, 8> registered{};
constinit std::size_t registered_count = 0;
constinit std::atomic<unsigned> offered_formats{0};

} // namespace

bool register_backend(const backend& added) noexcept {
  assert(registered_count < registered.size());
  const auto rank = [](const backend* each) { return std::pair(each->id == sycl::backend::ext_falx_cpu, each->id); };
  const auto known = std::span(registered).first(++registered_count);
  known.back() = &added;
  std::ranges::sort(known, {}, rank);
  return true;
}

std::span<const backend* const> backends() { return std::span(registered).first(registered_count); }

const backend& backend_named(sycl::backend id) {
  const auto found = std::ranges::find(backends(), id, &backend::id);
  assert(found != backends().end());
  return **found;
}

void offer_format(image_format format) { offered_formats |= static_cast<unsigned>(format_set{} | format); }
bool is_offered(image_format format) { return contains(format_set{offered_formats.load()}, format); }

const backend* backend_called(std::string_view name) {
  const backend* found = nullptr;
  for (const backend* each : backends())
    if (std::ranges::count(each->selector_names, name) > 0 &&
        (found == nullptr || found->find_devices().devices.empty()))
      found = each;
  return found;
}

std::vector<std::string> unusable_devices() {
  std::vector<std::string> reasons;
  for (const backend* each : backends()) std::ranges::copy(each->find_devices().unusable, std::back_inserter(reasons));
  return reasons;
}

const device& cpu_device() {
  static const device& found = *backend_named(sycl::backend::ext_falx_cpu).find_devices().devices.front();
  return found;
}

std::span<const device* const> visible_devices() {
  // Never destroyed: static objects of the program may ask until the very end.
  static const auto& visible = *new std::vector<const device*>([] {
    const std::string selector = setting("ONEAPI_DEVICE_SELECTOR");
    std::vector<const device*> found;
    for (const backend* each : backends())
      for (const device* candidate : each->find_devices().devices)
        if (passes_filter(selector, *candidate)) found.push_back(candidate);
    return found;
  }());
  return visible;
}

std::string gpu_absence() {
  std::string reasons;
  for (const backend* each : backends()) {
    const device_search& found = each->find_devices();
    if (std::ranges::count(found.devices, device_kind::gpu, &device::kind) > 0) return {};
    if (!found.absence.empty()) reasons += (reasons.empty() ? "" : " ") + found.absence;
  }
  return reasons;
}

void require_backend(const char* call, const device& subject, sycl::backend wanted) {
  if (subject.backend != wanted)
    fail(sycl::errc::backend_mismatch, "%s: %s belongs to another back end; ask get_backend first", call,
         subject.name.c_str());
}

native_handle native_device(const device& subject) { return subject.operations->native_device(); }
native_handle native_context(const device& subject) { return subject.operations->native_context(); }

} // namespace falx::detail
