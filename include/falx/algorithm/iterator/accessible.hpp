// How an iterator says that a kernel may use it as it is.
#pragma once

#include <falx/algorithm/iterator/facade.hpp>
#include <falx/api/api.hpp>
#include <falx/runtime/kernel.hpp>

#include <iterator>
#include <string_view>
#include <type_traits>

namespace falx::detail::algo {

/// Stops unqualified lookup, so that only the functions beside an iterator are found.
template <class = void> void is_onedpl_indirectly_device_accessible() = delete;

template <class T> using hook_result = decltype(is_onedpl_indirectly_device_accessible(std::declval<T>()));

template <class T>
concept PassedDirectlyByMember = T::is_passed_directly::value;

template <class T> constexpr bool spelled_with(std::string_view text) {
  return std::string_view(signature_of<T>()).find(text) != std::string_view::npos;
}

/// Whether `It` holds, or wraps what holds, the address of a standard view. The iterators of those views are nested
/// classes with private names, which only their spelling identifies.
template <class It>
inline constexpr bool points_to_view =
    std::is_class_v<It> && (spelled_with<It>(">::_Iterator") || spelled_with<It>(">::__iterator")) &&
    (spelled_with<It>("transform_view<") || spelled_with<It>("cartesian_product_view<") ||
     spelled_with<It>("concat_view<") || spelled_with<It>("repeat_view<"));

template <class T> inline constexpr bool is_usm_allocator = false;
template <class T, sycl::usm::alloc Kind, std::size_t Alignment>
inline constexpr bool is_usm_allocator<sycl::usm_allocator<T, Kind, Alignment>> = true;

/// The allocator of the vector that `It` belongs to, or void. The standard library names the vector in the type.
template <class It> struct allocator_behind : std::type_identity<void> {};
template <template <class...> class It, class Pointer, class Container>
  requires std::is_pointer_v<Pointer> && requires { typename Container::allocator_type; }
struct allocator_behind<It<Pointer, Container>> : std::type_identity<typename Container::allocator_type> {};

template <class It> inline constexpr bool is_of_usm_container = is_usm_allocator<typename allocator_behind<It>::type>;
template <class It>
inline constexpr bool is_of_host_container =
    !std::is_void_v<typename allocator_behind<It>::type> && !is_of_usm_container<It>;

/// The iterator of std::views::iota, which holds nothing but a number.
template <class It>
inline constexpr bool is_iota_iterator = std::is_class_v<It> && spelled_with<It>("= std::ranges::iota_view<");

} // namespace falx::detail::algo

namespace oneapi::dpl {

/// Specialise it as true, or give the iterator `using is_passed_directly = std::true_type;`.
template <class T, class Enable = void>
struct is_passed_directly : std::bool_constant<falx_detail::PassedDirectlyByMember<T>> {};

template <class T> inline constexpr bool is_passed_directly_v = is_passed_directly<T>::value;

} // namespace oneapi::dpl

namespace falx::detail::algo {

template <class T> constexpr bool device_accessible() {
  if constexpr (requires { typename hook_result<T>; }) {
    static_assert(
        requires { typename std::bool_constant<hook_result<T>::value>; },
        "is_onedpl_indirectly_device_accessible must return a type like std::true_type or std::false_type");
    return hook_result<T>::value;
  } else if constexpr (is_instance<T, std::reverse_iterator> || is_instance<T, std::move_iterator>) {
    return device_accessible<typename T::iterator_type>();
  } else {
    return std::is_pointer_v<T> || is_of_usm_container<T> || oneapi::dpl::is_passed_directly_v<T>;
  }
}

} // namespace falx::detail::algo

namespace oneapi::dpl {

template <class T>
struct is_indirectly_device_accessible : std::bool_constant<falx_detail::device_accessible<std::remove_cvref_t<T>>()> {
};

template <class T> inline constexpr bool is_indirectly_device_accessible_v = is_indirectly_device_accessible<T>::value;

} // namespace oneapi::dpl
