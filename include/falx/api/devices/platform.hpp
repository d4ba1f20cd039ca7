// sycl::platform. There is one for each back end.
#pragma once

#include <falx/api/devices/device.hpp>

#include <string>
#include <vector>

namespace sycl {

class platform : public falx::detail::with_identity<platform>, public falx::detail::with_info<platform> {
public:
  FALX_DETAIL_INLINE platform() : platform(device().get_backend()) {}
  template <falx::detail::DeviceSelector Selector>
  explicit platform(const Selector& selector) : platform(device(selector).get_backend()) {}

  backend get_backend() const noexcept { return m_backend; }
  std::vector<device> get_devices(info::device_type type = info::device_type::all) const;
  FALX_DETAIL_INLINE bool has(aspect wanted) const { return all_have(wanted, falx::detail::file_has_tangles); }
  bool has_extension(const std::string& extension) const;
  bool is_host() const { return false; } // NOLINT(*-to-static): SYCL 1.2.1's host platform is gone

  context khr_get_default_context() const;
  context ext_oneapi_get_default_context() const;

  static std::vector<platform> get_platforms();

private:
  friend with_identity;
  friend device;
  explicit platform(backend which) noexcept : m_backend(which) {}
  int identity() const noexcept { return static_cast<int>(m_backend); }
  bool all_have(aspect wanted, bool tangles) const;

  backend m_backend;
};

} // namespace sycl
