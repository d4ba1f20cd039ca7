// oneAPI's lists of properties.
#pragma once

#include <concepts>
#include <type_traits>
#include <utility>

namespace falx::detail {

/// The base of every compile-time property's key.
struct static_property_key {};

template <class Key> struct property_value_base {
  using key_t = Key;
};

/// The base of a property whose value is known only at run time. Such a property is its own key.
template <class Self> struct runtime_property : static_property_key, property_value_base<Self> {};

template <class T>
concept IsOwnKey = std::is_base_of_v<runtime_property<T>, T>;

} // namespace falx::detail

namespace sycl::ext::oneapi::experimental {

template <class Key, class... Arguments> struct property_value : falx::detail::property_value_base<Key> {};

template <class Key, class... Left, class... Right>
constexpr bool operator==(const property_value<Key, Left...>&, const property_value<Key, Right...>&) {
  return std::same_as<property_value<Key, Left...>, property_value<Key, Right...>>;
}

template <class T> struct is_property_key : std::is_base_of<falx::detail::static_property_key, T> {};
template <class T> inline constexpr bool is_property_key_v = is_property_key<T>::value;

template <class T> struct is_property_value : std::false_type {};
template <class Key, class... Arguments>
struct is_property_value<property_value<Key, Arguments...>> : is_property_key<Key> {};
template <falx::detail::IsOwnKey T> struct is_property_value<T> : std::true_type {};
template <class T> inline constexpr bool is_property_value_v = is_property_value<std::remove_cv_t<T>>::value;

template <class... Values> class properties {
  static_assert((is_property_value_v<Values> && ...), "A properties list takes property values, such as deterministic");

  template <class Key> static constexpr int m_count = (int{std::same_as<Key, typename Values::key_t>} + ... + 0);
  static_assert(((m_count<typename Values::key_t> == 1) && ...), "A properties list may name each property once");

  struct all : Values... {};
  template <class Key, class... Arguments>
  static constexpr property_value<Key, Arguments...> find(property_value<Key, Arguments...> value) {
    return value;
  }

public:
  constexpr properties() = default;
  constexpr properties(Values... values)
    requires(sizeof...(Values) > 0)
      : m_values{values...} {}

  template <class Key> static constexpr bool has_property() { return m_count<Key> != 0; }

  template <class Key>
    requires(m_count<Key> != 0 && !falx::detail::IsOwnKey<Key>)
  static constexpr auto get_property() {
    return decltype(find<Key>(std::declval<all>())){};
  }
  template <falx::detail::IsOwnKey Key>
    requires(m_count<Key> != 0)
  constexpr Key get_property() const {
    return m_values;
  }

private:
  [[no_unique_address]] all m_values{};
};

using empty_properties_t = properties<>;

template <class T> struct is_property_list : std::false_type {};
template <class... Values> struct is_property_list<properties<Values...>> : std::true_type {};
template <class T> inline constexpr bool is_property_list_v = is_property_list<std::remove_cv_t<T>>::value;

} // namespace sycl::ext::oneapi::experimental
