// sycl::context
#pragma once

#include <falx/api/devices/platform.hpp>
#include <falx/api/property_list.hpp>
#include <falx/core/exception.hpp>

#include <memory>
#include <vector>

namespace falx::detail {
struct context_state;
} // namespace falx::detail

namespace sycl::ext::oneapi::experimental {
class memory_pool;
} // namespace sycl::ext::oneapi::experimental

namespace sycl {

class context : public falx::detail::with_identity<context>,
                public falx::detail::with_info<context>,
                public falx::detail::with_properties<context> {
public:
  FALX_DETAIL_INLINE explicit context(const property_list& list = {}) : context(device(), list) {}
  FALX_DETAIL_INLINE explicit context(const async_handler& on_error, const property_list& list = {})
      : context(device(), on_error, list) {}
  explicit context(const device& member, const property_list& list = {});
  explicit context(const device& member, const async_handler& on_error, const property_list& list = {});
  explicit context(const platform& whole, const property_list& list = {});
  explicit context(const platform& whole, const async_handler& on_error, const property_list& list = {});
  explicit context(const std::vector<device>& members, const property_list& list = {});
  explicit context(const std::vector<device>& members, const async_handler& on_error, const property_list& list = {});

  backend get_backend() const noexcept;
  platform get_platform() const;
  std::vector<device> get_devices() const;
  bool is_host() const { return false; } // NOLINT(*-to-static): SYCL 1.2.1's host context is gone

  ext::oneapi::experimental::memory_pool ext_oneapi_get_default_memory_pool(usm::alloc kind) const;
  ext::oneapi::experimental::memory_pool ext_oneapi_get_default_memory_pool(const device& where, usm::alloc kind) const;

private:
  friend with_identity;
  friend with_properties;
  friend falx::detail::internals;
  const void* identity() const noexcept { return m_state.get(); }
  const property_list& properties() const noexcept;

  std::shared_ptr<const falx::detail::context_state> m_state;
};

} // namespace sycl
