// The properties of a reduction, in SYCL's run-time form and oneAPI's compile-time one.
#pragma once

#include <falx/api/property_list.hpp>
#include <falx/core/properties.hpp>

#include <concepts>

#define SYCL_EXT_ONEAPI_REDUCTION_PROPERTIES 1

namespace sycl::property::reduction {

struct initialize_to_identity : falx::detail::property_tag<falx::detail::property_key::initialize_to_identity> {};

} // namespace sycl::property::reduction

namespace sycl::ext::oneapi::experimental {

struct deterministic_key : falx::detail::static_property_key {
  using value_t = property_value<deterministic_key>;
};
inline constexpr deterministic_key::value_t deterministic;

struct initialize_to_identity_key : falx::detail::static_property_key {
  using value_t = property_value<initialize_to_identity_key>;
};
inline constexpr initialize_to_identity_key::value_t initialize_to_identity;

} // namespace sycl::ext::oneapi::experimental

namespace falx::detail {

template <class T>
concept StaticProperties = sycl::ext::oneapi::experimental::is_property_list_v<T>;

/// The last argument of sycl::reduction.
template <class T>
concept ReductionProperties = StaticProperties<T> || RuntimeProperty<T> || std::same_as<T, sycl::property_list>;

template <class Properties, class Key>
concept HasStaticProperty = StaticProperties<Properties> && Properties::template has_property<Key>();

template <ReductionProperties Properties> bool asks_to_initialize([[maybe_unused]] const Properties& properties) {
  if constexpr (StaticProperties<Properties>)
    return HasStaticProperty<Properties, sycl::ext::oneapi::experimental::initialize_to_identity_key>;
  else
    return sycl::property_list(properties).has_property<sycl::property::reduction::initialize_to_identity>();
}

} // namespace falx::detail
