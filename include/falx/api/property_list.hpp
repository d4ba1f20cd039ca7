// sycl::property_list, and what the classes that take one have in common.
#pragma once

#include <falx/api/fwd.hpp>

#include <memory>
#include <type_traits>

namespace falx::detail {

enum class property_key : unsigned {
  in_order,
  enable_profiling,
  discard_events,
  priority_low,
  priority_normal,
  priority_high,
  adopted_stream,
  no_cycle_check,
  assume_buffer_outlives_graph,
  updatable,
  graph_profiling,
  depends_on,
  depends_on_all_leaves,
  initial_threshold,
  maximum_size,
  read_only_pool,
  zero_init,
  no_init,
  use_host_ptr,
  use_mutex,
  context_bound,
  initialize_to_identity,
  immediate_command_list,
  no_immediate_command_list
};

/// The base of every run-time property.
template <property_key Key> struct property_tag {};

template <property_key Key> std::integral_constant<property_key, Key> key_of(const property_tag<Key>*);

template <class T>
concept RuntimeProperty = requires(const T* property) { detail::key_of(property); };

template <RuntimeProperty T> inline constexpr property_key key_for = decltype(key_of(static_cast<T*>(nullptr)))::value;

/// Throws errc::invalid.
[[noreturn]] void fail_missing_property(property_key key);

} // namespace falx::detail

namespace sycl {

template <class Property> struct is_property : std::bool_constant<falx::detail::RuntimeProperty<Property>> {};
template <class Property> inline constexpr bool is_property_v = is_property<Property>::value;

template <class Property, class SyclObject> struct is_property_of : std::false_type {};
template <class Property, class SyclObject>
inline constexpr bool is_property_of_v = is_property_of<Property, SyclObject>::value;

/// Allocates only for a property that carries a value.
class property_list {
public:
  property_list() = default;
  template <falx::detail::RuntimeProperty... Properties> property_list(const Properties&... properties) {
    (add(properties), ...);
  }

  template <class Property> bool has_property() const noexcept {
    if constexpr (is_property_v<Property>)
      return (m_present & bit<Property>) != 0;
    else
      return false;
  }

  template <falx::detail::RuntimeProperty Property> Property get_property() const {
    if constexpr (std::is_empty_v<Property>) {
      if (has_property<Property>()) return {};
    } else {
      for (const value* entry = m_values.get(); entry != nullptr; entry = entry->next.get())
        if (entry->key == falx::detail::key_for<Property>) return static_cast<const value_of<Property>*>(entry)->held;
    }
    falx::detail::fail_missing_property(falx::detail::key_for<Property>);
  }

private:
  template <class...> friend class ext::oneapi::accessor_property_list;

  struct value {
    falx::detail::property_key key;
    std::shared_ptr<const value> next;
  };
  template <class Property> struct value_of : value {
    Property held;
  };

  template <class Property>
  static constexpr unsigned bit = 1U << static_cast<unsigned>(falx::detail::key_for<Property>);

  template <class Property> void add(const Property& property) {
    m_present |= bit<Property>;
    if constexpr (!std::is_empty_v<Property>)
      m_values = std::make_shared<value_of<Property>>(
          value_of<Property>{{falx::detail::key_for<Property>, m_values}, property});
  }

  unsigned m_present = 0;
  std::shared_ptr<const value> m_values;
};

} // namespace sycl

namespace falx::detail {

/// The property interface of `Derived`, which befriends this class and has `properties()`.
template <class Derived> class with_properties {
public:
  template <class Property> bool has_property() const noexcept {
    return static_cast<const Derived&>(*this).properties().template has_property<Property>();
  }
  template <class Property> Property get_property() const {
    return static_cast<const Derived&>(*this).properties().template get_property<Property>();
  }
};

} // namespace falx::detail
