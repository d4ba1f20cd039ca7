// sycl_ext_oneapi_accessor_properties: properties that are a part of an accessor's type.
// They are promises of the program. An accessor that has them behaves as one that does not.
#pragma once

#include <falx/api/memory/accessor.hpp>

#include <type_traits>

#define SYCL_EXT_ONEAPI_ACCESSOR_PROPERTIES 1

namespace falx::detail {

template <class Property> struct accessor_promise {
  friend constexpr bool operator==(accessor_promise, accessor_promise) { return true; }
};

template <class T> inline constexpr bool is_accessor_promise = false;
template <class Property> inline constexpr bool is_accessor_promise<accessor_promise<Property>> = true;

template <class T>
concept AccessorProperty = RuntimeProperty<T> || is_accessor_promise<T>;

} // namespace falx::detail

namespace sycl::ext::oneapi {

namespace property {
struct no_alias {};
struct no_offset {};
} // namespace property

inline constexpr falx::detail::accessor_promise<property::no_alias> no_alias;
inline constexpr falx::detail::accessor_promise<property::no_offset> no_offset;

template <class Property> struct is_compile_time_property : std::false_type {};
template <> struct is_compile_time_property<property::no_alias> : std::true_type {};
template <> struct is_compile_time_property<property::no_offset> : std::true_type {};

template <class... Properties> class accessor_property_list : public property_list {
  template <class Property>
  static constexpr bool m_promises = (std::is_same_v<Properties, falx::detail::accessor_promise<Property>> || ...);

public:
  /// Equal for two lists with the same compile-time properties.
  static constexpr int promises = (2 * m_promises<property::no_alias>)+m_promises<property::no_offset>;

  accessor_property_list() = default;
  template <falx::detail::AccessorProperty... Given>
    requires(accessor_property_list<Given...>::promises == promises)
  accessor_property_list(const Given&... given) {
    (keep(given), ...);
  }
  template <class... Others>
    requires(accessor_property_list<Others...>::promises == promises)
  accessor_property_list(const accessor_property_list<Others...>& other) : property_list(other) {}
  accessor_property_list(const property_list& list)
    requires(promises == 0)
      : property_list(list) {}

  template <falx::detail::RuntimeProperty Property> bool has_property() const noexcept {
    return property_list::has_property<Property>();
  }
  template <falx::detail::RuntimeProperty Property> Property get_property() const {
    return property_list::get_property<Property>();
  }
  template <class Property>
    requires is_compile_time_property<Property>::value
  static constexpr bool has_property() {
    return m_promises<Property>;
  }
  template <class Property>
    requires m_promises<Property>
  static constexpr falx::detail::accessor_promise<Property> get_property() {
    return {};
  }

private:
  template <class Given> void keep(const Given& given) {
    if constexpr (falx::detail::RuntimeProperty<Given>) add(given);
  }
};

template <falx::detail::AccessorProperty... Given> accessor_property_list(Given...) -> accessor_property_list<Given...>;

} // namespace sycl::ext::oneapi

namespace sycl {

/// It derives from the accessor without properties, so that whatever takes an accessor takes this one.
template <class T, int Dimensions, access_mode Mode, target Target, access::placeholder IsPlaceholder, class First,
          class... Rest>
  requires(Target != target::local)
class accessor<T, Dimensions, Mode, Target, IsPlaceholder, ext::oneapi::accessor_property_list<First, Rest...>>
    : public accessor<T, Dimensions, Mode, Target, IsPlaceholder> {
  using plain = accessor<T, Dimensions, Mode, Target, IsPlaceholder>;
  using list = ext::oneapi::accessor_property_list<First, Rest...>;

public:
  using plain::plain;
  using plain::operator=;

  accessor() = default;
  template <class OtherList>
    requires(OtherList::promises == list::promises)
  accessor(const accessor<T, Dimensions, Mode, Target, IsPlaceholder, OtherList>& other) noexcept : plain(other) {}

  template <falx::detail::RuntimeProperty Property> bool has_property() const noexcept {
    return plain::template has_property<Property>();
  }
  template <falx::detail::RuntimeProperty Property> Property get_property() const {
    return plain::template get_property<Property>();
  }
  template <class Property>
    requires ext::oneapi::is_compile_time_property<Property>::value
  static constexpr bool has_property() {
    return list::template has_property<Property>();
  }
  template <class Property>
    requires ext::oneapi::is_compile_time_property<Property>::value
  static constexpr auto get_property() {
    return list::template get_property<Property>();
  }
};

// A braced list deduces no properties, and is for the plain guides.
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are parameter lists
#define FALX_DETAIL_GUIDES(...)                                                                                        \
  template <class T, int D, class Allocator, class... Given>                                                           \
    requires(sizeof...(Given) > 0)                                                                                     \
  accessor(const buffer<T, D, Allocator>&, __VA_ARGS__ const ext::oneapi::accessor_property_list<Given...>&)           \
      -> accessor<T, D, falx::detail::default_mode<T>, target::device, access::placeholder::false_t,                   \
                  ext::oneapi::accessor_property_list<Given...>>;                                                      \
  template <class T, int D, class Allocator, access_mode Mode, target Target, class... Given>                          \
    requires(sizeof...(Given) > 0)                                                                                     \
  accessor(const buffer<T, D, Allocator>&, __VA_ARGS__ mode_target_tag_t<Mode, Target>,                                \
           const ext::oneapi::accessor_property_list<Given...>&)                                                       \
      -> accessor<T, D, Mode, Target, access::placeholder::false_t, ext::oneapi::accessor_property_list<Given...>>;
#define FALX_DETAIL_SHAPES(...)                                                                                        \
  FALX_DETAIL_GUIDES(__VA_ARGS__)                                                                                      \
  FALX_DETAIL_GUIDES(__VA_ARGS__ std::type_identity_t<range<D>>, )                                                     \
  FALX_DETAIL_GUIDES(__VA_ARGS__ std::type_identity_t<range<D>>, std::type_identity_t<id<D>>, )
// NOLINTEND(bugprone-macro-parentheses)

FALX_DETAIL_SHAPES()
FALX_DETAIL_SHAPES(handler&, )

#undef FALX_DETAIL_SHAPES
#undef FALX_DETAIL_GUIDES

} // namespace sycl
