// sycl_ext_oneapi_device_global: a variable at namespace scope that each device has a copy of.
#pragma once

#include <falx/core/config.hpp>
#include <falx/core/multi_ptr.hpp>
#include <falx/core/properties.hpp>
#include <falx/target/identity.hpp>

#include <cstddef>
#include <cstdint>
#include <source_location>
#include <type_traits>

#define SYCL_EXT_ONEAPI_DEVICE_GLOBAL 1

namespace falx::detail {

/// The start of a device_global. In GPU code the device link names the variable after `key` and `bytes`, and libfalx
/// sets `on_gpu` when it loads that code. So all files of a program share one copy per GPU.
struct global_header {
  std::uint64_t key;
  std::size_t bytes;
  void* on_gpu;
};

/// Leaves out the file's folder, which two files may spell differently.
constexpr std::uint64_t hash_location(const std::source_location& place, std::uint64_t seed) {
  const char* name = place.file_name();
  for (const char* next = name; *next != 0; ++next)
    if (*next == '/') name = next + 1;
  return hash_text(name, seed ^ (std::uint64_t{place.line()} << 32U) ^ (std::uint64_t{place.column()} << 16U));
}

} // namespace falx::detail

namespace sycl::ext::oneapi::experimental {

// These two allow optimisations that Falx does not make.
struct device_image_scope_key : falx::detail::static_property_key {
  using value_t = property_value<device_image_scope_key>;
};
inline constexpr device_image_scope_key::value_t device_image_scope;

enum class host_access_enum : std::uint16_t { read, write, read_write, none };
struct host_access_key : falx::detail::static_property_key {
  template <host_access_enum Access>
  using value_t = property_value<host_access_key, std::integral_constant<host_access_enum, Access>>;
};
template <host_access_enum Access> inline constexpr host_access_key::value_t<Access> host_access;
inline constexpr auto host_access_read = host_access<host_access_enum::read>;
inline constexpr auto host_access_write = host_access<host_access_enum::write>;
inline constexpr auto host_access_read_write = host_access<host_access_enum::read_write>;
inline constexpr auto host_access_none = host_access<host_access_enum::none>;

/// It starts as all zero on every device.
template <class T, class Properties = empty_properties_t> class device_global {
  static_assert(std::is_trivially_destructible_v<T>, "the type of a device_global must be trivially destructible");

public:
  using element_type = std::remove_extent_t<T>;

  constexpr device_global(const std::source_location& place = std::source_location::current())
      : m_header{falx::detail::hash_location(place, sizeof(T)), sizeof(T), nullptr} {}
  device_global(const device_global&) = delete;
  device_global& operator=(const device_global&) = delete;
  ~device_global() = default;

  T& get() noexcept { return *address(); }
  const T& get() const noexcept { return *address(); }
  operator T&() noexcept { return get(); }
  operator const T&() const noexcept { return get(); }

  device_global& operator=(const T& value) noexcept {
    get() = value;
    return *this;
  }

  template <access::decorated IsDecorated> auto get_multi_ptr() noexcept {
    return global_ptr<T, IsDecorated>(address());
  }
  template <access::decorated IsDecorated> auto get_multi_ptr() const noexcept {
    return global_ptr<const T, IsDecorated>(address());
  }

  decltype(auto) operator[](std::ptrdiff_t index) noexcept
    requires requires(T& value) { value[index]; }
  {
    return get()[index];
  }
  decltype(auto) operator[](std::ptrdiff_t index) const noexcept
    requires requires(const T& value) { value[index]; }
  {
    return get()[index];
  }

  T& operator->() noexcept
    requires(std::is_pointer_v<T> || requires(T& value) { value.operator->(); })
  {
    return get();
  }
  const T& operator->() const noexcept
    requires(std::is_pointer_v<T> || requires(const T& value) { value.operator->(); })
  {
    return get();
  }

  template <class Key> static constexpr bool has_property() { return Properties::template has_property<Key>(); }
  template <class Key> static constexpr auto get_property() { return Properties::template get_property<Key>(); }

  friend const falx::detail::global_header& header_of(const device_global& variable) { return variable.m_header; }

private:
  FALX_DETAIL_INLINE T* address() const noexcept {
    return static_cast<T*>(falx::detail::gpu_pass ? m_header.on_gpu : static_cast<void*>(&m_on_cpu[0]));
  }

  mutable falx::detail::global_header m_header;
  // GPU code has only the header. With no padding after it the variable keeps its type, by which the link knows it.
  alignas(falx::detail::gpu_pass ? 8 : alignof(T)) mutable std::byte m_on_cpu[falx::detail::gpu_pass ? 8 : sizeof(T)]{};
};

} // namespace sycl::ext::oneapi::experimental
