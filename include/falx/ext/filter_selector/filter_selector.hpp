// sycl_ext_oneapi_filter_selector: chooses a device by a text such as "gpu:1,cpu".
#pragma once

#include <falx/api/devices/selectors.hpp>

#include <string>
#include <vector>

#define SYCL_EXT_ONEAPI_FILTER_SELECTOR 1

namespace sycl::ext::oneapi {

/// Ranks the devices that pass any of the filters as the default selector does.
class filter_selector : public device_selector {
public:
  /// Throws errc::runtime if the text is not a list of backend:type:number.
  FALX_DETAIL_INLINE filter_selector(const std::string& filters) : filter_selector(filters, aspect_selector()) {}

  int operator()(const device& candidate) const override;
  /// Programs call this between two selections, though this selector keeps nothing from one to the next.
  void reset() const {}

private:
  filter_selector(const std::string& filters, falx::detail::aspect_filter rank);

  std::vector<device> m_passed;
  falx::detail::aspect_filter m_rank;
};

} // namespace sycl::ext::oneapi
