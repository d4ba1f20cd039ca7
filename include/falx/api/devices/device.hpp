// sycl::device
#pragma once

#include <falx/api/devices/info.hpp>
#include <falx/api/identity.hpp>
#include <falx/core/architecture.hpp>
#include <falx/core/config.hpp>
#include <falx/runtime/device.hpp>

#include <string>
#include <type_traits>
#include <vector>

namespace falx::detail {

template <class T>
concept DeviceSelector = std::is_invocable_r_v<int, const T&, const sycl::device&>;

/// get_info() and get_backend_info() of `Derived`.
template <class Derived> class with_info {
public:
  template <class Descriptor> FALX_DETAIL_INLINE typename Descriptor::return_type get_info() const {
    return Descriptor::query(static_cast<const Derived&>(*this));
  }
  template <class Descriptor> typename Descriptor::return_type get_backend_info() const {
    return get_info<Descriptor>();
  }
};

/// Throws errc::runtime, and says which devices there are.
[[noreturn]] void fail_no_device();

/// The first of `candidates` with the highest score, which must not be negative.
template <class Devices, DeviceSelector Selector>
auto select_from(const Devices& candidates, const Selector& selector) {
  auto best = candidates.end();
  int best_score = -1;
  for (auto candidate = candidates.begin(); candidate != candidates.end(); ++candidate) {
    if (const int score = selector(*candidate); score > best_score) {
      best_score = score;
      best = candidate;
    }
  }
  if (best == candidates.end()) fail_no_device();
  return *best;
}

const device& default_device(format_set formats);

} // namespace falx::detail

namespace sycl::ext::oneapi {
enum class peer_access { access_supported, atomics_supported };
} // namespace sycl::ext::oneapi

namespace sycl {

class device : public falx::detail::with_identity<device>, public falx::detail::with_info<device> {
public:
  FALX_DETAIL_INLINE device() : device(falx::detail::default_device(falx::detail::file_formats)) {}
  template <falx::detail::DeviceSelector Selector>
  explicit device(const Selector& selector) : device(falx::detail::select_from(get_devices(), selector)) {}
  explicit device(const falx::detail::device& facts) noexcept : m_facts(&facts) {}

  backend get_backend() const noexcept { return m_facts->backend; }
  bool is_cpu() const { return m_facts->kind == falx::detail::device_kind::cpu; }
  bool is_gpu() const { return m_facts->is_gpu(); }
  bool is_accelerator() const { return has(aspect::accelerator); }
  bool is_host() const { return false; } // NOLINT(*-to-static): SYCL 1.2.1's host device is gone
  platform get_platform() const;

  FALX_DETAIL_INLINE bool has(aspect wanted) const {
    return falx::detail::has_aspect(*m_facts, wanted, falx::detail::file_has_tangles);
  }
  bool has_extension(const std::string& extension) const;

  bool ext_oneapi_architecture_is(ext::oneapi::experimental::architecture wanted) const;
  bool ext_oneapi_architecture_is(ext::oneapi::experimental::arch_category wanted) const;

  /// Only the CPU can be partitioned. On any other device these throw errc::feature_not_supported.
  template <info::partition_property Property>
    requires(Property == info::partition_property::partition_equally)
  std::vector<device> create_sub_devices(std::size_t count) const {
    return partition_equally(count);
  }
  template <info::partition_property Property>
    requires(Property == info::partition_property::partition_by_counts)
  std::vector<device> create_sub_devices(const std::vector<std::size_t>& counts) const {
    return partition_by_counts(counts);
  }
  template <info::partition_property Property>
    requires(Property == info::partition_property::partition_by_affinity_domain)
  std::vector<device> create_sub_devices(info::partition_affinity_domain domain) const {
    return partition_by_domain(domain);
  }

  bool ext_oneapi_can_access_peer(const device& peer,
                                  ext::oneapi::peer_access kind = ext::oneapi::peer_access::access_supported) const;
  void ext_oneapi_enable_peer_access(const device& peer) const;
  void ext_oneapi_disable_peer_access(const device& peer) const;

  static std::vector<device> get_devices(info::device_type type = info::device_type::all);

private:
  friend with_identity;
  friend falx::detail::internals;
  const void* identity() const noexcept { return m_facts; }
  std::vector<device> partition_equally(std::size_t count) const;
  std::vector<device> partition_by_counts(const std::vector<std::size_t>& counts) const;
  std::vector<device> partition_by_domain(info::partition_affinity_domain domain) const;

  const falx::detail::device* m_facts;
};

} // namespace sycl
