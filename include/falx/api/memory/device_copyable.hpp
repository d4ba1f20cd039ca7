// sycl::is_device_copyable
#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <tuple>
#include <type_traits>
#include <utility>
#include <variant>

#define SYCL_DEVICE_COPYABLE 1

namespace sycl {

/// The second parameter is for partial specializations with std::enable_if_t.
template <class T, class = void> struct is_device_copyable : std::is_trivially_copyable<T> {};
template <class T> inline constexpr bool is_device_copyable_v = is_device_copyable<T>::value;

template <class T> struct is_device_copyable<const T> : is_device_copyable<T> {};
template <class T> struct is_device_copyable<volatile T> : is_device_copyable<T> {};
template <class T> struct is_device_copyable<const volatile T> : is_device_copyable<T> {};

template <class T, std::size_t N>
struct is_device_copyable<std::array<T, N>> : std::bool_constant<N == 0 || is_device_copyable_v<T>> {};
template <class T> struct is_device_copyable<std::optional<T>> : std::bool_constant<is_device_copyable_v<T>> {};
template <class T, class U>
struct is_device_copyable<std::pair<T, U>> : std::bool_constant<is_device_copyable_v<T> && is_device_copyable_v<U>> {};
template <class... Ts>
struct is_device_copyable<std::tuple<Ts...>> : std::bool_constant<(is_device_copyable_v<Ts> && ...)> {};
template <class... Ts>
struct is_device_copyable<std::variant<Ts...>> : std::bool_constant<(is_device_copyable_v<Ts> && ...)> {};

} // namespace sycl
