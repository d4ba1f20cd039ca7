// sycl_ext_oneapi_kernel_properties: a kernel's attributes as properties of its launch, or of its type.
#pragma once

#include <falx/core/aspect.hpp>
#include <falx/core/properties.hpp>
#include <falx/runtime/described.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <type_traits>

#define SYCL_EXT_ONEAPI_KERNEL_PROPERTIES 1

namespace falx::detail {

template <auto Value> using constant = std::integral_constant<decltype(Value), Value>;

/// The key of a property that gives `Field` the sizes of a work-group.
template <std::size_t (kernel_attributes::*Field)[3]> struct sizes_key : static_property_key {
  template <class... Sizes> static constexpr void apply(kernel_attributes& attributes) {
    static_assert(sizeof...(Sizes) >= 1 && sizeof...(Sizes) <= 3 && ((Sizes::value > 0) && ...),
                  "the property takes one to three sizes, and none may be 0");
    std::size_t* next = attributes.*Field;
    ((*next++ = Sizes::value), ...);
  }
};

template <std::size_t kernel_attributes::* Field> struct number_key : static_property_key {
  template <class Number> static constexpr void apply(kernel_attributes& attributes) {
    static_assert(Number::value > 0, "the property takes a size that is not 0");
    attributes.*Field = Number::value;
  }
};

} // namespace falx::detail

namespace sycl::ext::oneapi::experimental {

/// A kernel's type states its properties with a member function `get(properties_tag) const`.
struct properties_tag {};

struct work_group_size_key : falx::detail::sizes_key<&falx::detail::kernel_attributes::required_size> {
  template <std::size_t... Sizes> using value_t = property_value<work_group_size_key, falx::detail::constant<Sizes>...>;
};
struct work_group_size_hint_key : falx::detail::sizes_key<&falx::detail::kernel_attributes::size_hint> {
  template <std::size_t... Sizes>
  using value_t = property_value<work_group_size_hint_key, falx::detail::constant<Sizes>...>;
};
struct max_work_group_size_key : falx::detail::sizes_key<&falx::detail::kernel_attributes::max_size> {
  template <std::size_t... Sizes>
  using value_t = property_value<max_work_group_size_key, falx::detail::constant<Sizes>...>;
};
struct max_linear_work_group_size_key : falx::detail::number_key<&falx::detail::kernel_attributes::max_items> {
  template <std::size_t Size>
  using value_t = property_value<max_linear_work_group_size_key, falx::detail::constant<Size>>;
};
struct sub_group_size_key : falx::detail::number_key<&falx::detail::kernel_attributes::sub_group_size> {
  template <std::uint32_t Size> using value_t = property_value<sub_group_size_key, falx::detail::constant<Size>>;
};
struct device_has_key : falx::detail::static_property_key {
  template <aspect... Aspects> using value_t = property_value<device_has_key, falx::detail::constant<Aspects>...>;

  template <class... Aspects> static constexpr void apply(falx::detail::kernel_attributes& attributes) {
    attributes.aspects |= falx::detail::aspect_mask(Aspects::value...);
  }
};

template <class Key, class... Sizes>
  requires(std::is_same_v<Key, work_group_size_key> || std::is_same_v<Key, work_group_size_hint_key> ||
           std::is_same_v<Key, max_work_group_size_key>)
struct property_value<Key, Sizes...> : falx::detail::property_value_base<Key> {
  constexpr std::size_t operator[](int dimension) const { return std::array{Sizes::value...}[dimension]; }
};
template <class Key, class Size>
  requires(std::is_same_v<Key, sub_group_size_key> || std::is_same_v<Key, max_linear_work_group_size_key>)
struct property_value<Key, Size> : falx::detail::property_value_base<Key> {
  using value_t = Size;
  static constexpr auto value = Size::value;
};
template <class... Aspects>
struct property_value<device_has_key, Aspects...> : falx::detail::property_value_base<device_has_key> {
  static constexpr std::array<aspect, sizeof...(Aspects)> value{Aspects::value...};
};

template <std::size_t... Sizes> inline constexpr work_group_size_key::value_t<Sizes...> work_group_size;
template <std::size_t... Sizes> inline constexpr work_group_size_hint_key::value_t<Sizes...> work_group_size_hint;
template <std::size_t... Sizes> inline constexpr max_work_group_size_key::value_t<Sizes...> max_work_group_size;
template <std::size_t Size> inline constexpr max_linear_work_group_size_key::value_t<Size> max_linear_work_group_size;
template <std::uint32_t Size> inline constexpr sub_group_size_key::value_t<Size> sub_group_size;
template <aspect... Aspects> inline constexpr device_has_key::value_t<Aspects...> device_has;

} // namespace sycl::ext::oneapi::experimental

namespace falx::detail {

using no_properties = sycl::ext::oneapi::experimental::empty_properties_t;

template <class T>
concept PropertyList = sycl::ext::oneapi::experimental::is_property_list_v<std::remove_cvref_t<T>>;

/// A property that is no attribute, such as one of another extension, changes nothing here.
template <class Value> constexpr void apply_property(kernel_attributes&, const Value*) {}
template <class Key, class... Arguments>
  requires requires(kernel_attributes& attributes) { Key::template apply<Arguments...>(attributes); }
constexpr void apply_property(kernel_attributes& attributes,
                              const sycl::ext::oneapi::experimental::property_value<Key, Arguments...>*) {
  Key::template apply<Arguments...>(attributes);
}

template <class OfLaunch, class OfKernel> struct stated_attributes;
template <template <class...> class List, class... OfLaunch, class... OfKernel>
struct stated_attributes<List<OfLaunch...>, List<OfKernel...>> {
  template <class Value>
  static constexpr bool agrees =
      ((std::is_same_v<Value, OfKernel> || !std::is_same_v<typename Value::key_t, typename OfKernel::key_t>) && ...);
  static_assert((agrees<OfLaunch> && ...),
                "the launch and the kernel's get(properties_tag) give a property two values");

  static_assert(!(IsOwnKey<OfKernel> || ...),
                "a property with a run-time value belongs to the launch, not to get(properties_tag)");

  static constexpr kernel_attributes value = [] {
    kernel_attributes attributes;
    (apply_property(attributes, static_cast<const OfLaunch*>(nullptr)), ...);
    (apply_property(attributes, static_cast<const OfKernel*>(nullptr)), ...);
    return attributes;
  }();
};

template <class Kernel> no_properties properties_of(const Kernel&);
template <class Kernel>
  requires requires(Kernel& kernel) {
    { kernel.get(sycl::ext::oneapi::experimental::properties_tag{}) } -> PropertyList;
  }
auto properties_of(const Kernel&)
    -> std::remove_cvref_t<decltype(std::declval<Kernel&>().get(sycl::ext::oneapi::experimental::properties_tag{}))>;

/// The kernel_call of a launch that has `Properties`.
template <class Name, class Properties, class Kernel, class... Arguments>
using call_with =
    kernel_call<Name, stated_attributes<Properties, decltype(properties_of(std::declval<const Kernel&>()))>, Kernel,
                Arguments...>;

} // namespace falx::detail
