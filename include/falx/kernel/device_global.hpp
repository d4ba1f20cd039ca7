// sycl_ext_oneapi_device_global: a variable at namespace scope that each device has a copy of.
#pragma once

#include <falx/core/config.hpp>
#include <falx/core/multi_ptr.hpp>
#include <falx/core/properties.hpp>
#include <falx/runtime/image.hpp>
#include <falx/target/variable.hpp>

#include <cstddef>
#include <cstdint>
#include <type_traits>

#define SYCL_EXT_ONEAPI_DEVICE_GLOBAL 1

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

/// It starts on every device with the value that its constructor gives it.
template <class T, class Properties = empty_properties_t> class device_global {
  static_assert(std::is_trivially_destructible_v<T>, "the type of a device_global must be trivially destructible");

public:
  using element_type = std::remove_extent_t<T>;

  constexpr device_global() : m_storage() {}
  template <class First, class... Rest>
    requires(!std::is_same_v<First, device_global>)
  constexpr explicit device_global(const First& first, const Rest&... rest) : m_storage(first, rest...) {}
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

  friend falx::detail::device_variable variable_of(const device_global& variable) { return {&variable, sizeof(T)}; }

private:
  FALX_DETAIL_INLINE T* address() const noexcept { return m_storage.address(); }

  falx::detail::target::variable_storage<T> m_storage;
};

} // namespace sycl::ext::oneapi::experimental
