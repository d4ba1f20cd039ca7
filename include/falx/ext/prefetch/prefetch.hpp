// sycl_ext_oneapi_prefetch: a work-item or a group asks for global memory to be brought into a cache.
#pragma once

#include <falx/api/fwd.hpp>
#include <falx/core/id.hpp>
#include <falx/core/multi_ptr.hpp>
#include <falx/core/properties.hpp>
#include <falx/kernel/groups/group.hpp>
#include <falx/target/prefetch.hpp>

#include <cstddef>
#include <cstdint>
#include <type_traits>

#define SYCL_EXT_ONEAPI_PREFETCH 1

namespace sycl::ext::oneapi::experimental {

enum class cache_level { L1, L2, L3, L4 };
struct nontemporal;

struct prefetch_hint_key : falx::detail::static_property_key {
  template <cache_level Level, class Hint>
  using value_t = property_value<prefetch_hint_key, std::integral_constant<cache_level, Level>, Hint>;
};

template <cache_level Level, class Hint> inline constexpr prefetch_hint_key::value_t<Level, Hint> prefetch_hint;
inline constexpr prefetch_hint_key::value_t<cache_level::L1, void> prefetch_hint_L1;
inline constexpr prefetch_hint_key::value_t<cache_level::L2, void> prefetch_hint_L2;
inline constexpr prefetch_hint_key::value_t<cache_level::L3, void> prefetch_hint_L3;
inline constexpr prefetch_hint_key::value_t<cache_level::L4, void> prefetch_hint_L4;
inline constexpr prefetch_hint_key::value_t<cache_level::L1, nontemporal> prefetch_hint_L1_nt;
inline constexpr prefetch_hint_key::value_t<cache_level::L2, nontemporal> prefetch_hint_L2_nt;
inline constexpr prefetch_hint_key::value_t<cache_level::L3, nontemporal> prefetch_hint_L3_nt;
inline constexpr prefetch_hint_key::value_t<cache_level::L4, nontemporal> prefetch_hint_L4_nt;

} // namespace sycl::ext::oneapi::experimental

namespace falx::detail::prefetching {

namespace experimental = sycl::ext::oneapi::experimental;

template <class T>
concept Hints = experimental::is_property_list_v<T>;

template <class T>
concept GlobalPointer = std::is_pointer_v<T> || requires {
  requires space_contains(T::address_space, sycl::access::address_space::global_space);
};

template <class T> const T* raw(const T* address) { return address; }
template <class T, sycl::access::address_space Space, sycl::access::decorated Decorated>
const T* raw(sycl::multi_ptr<T, Space, Decorated> address) {
  return address.get_raw();
}

template <class Level, class Hint>
void fetch_line(const void* address, experimental::property_value<experimental::prefetch_hint_key, Level, Hint>) {
  target::prefetch<static_cast<int>(Level::value) + 1, std::is_void_v<Hint>>(address);
}

/// Fetches the share of member `rank`, of `members`, in the lines that hold `count` elements.
template <Hints Properties, class T>
void fetch(const T* first, std::size_t count, std::size_t rank = 0, std::size_t members = 1) {
  constexpr std::size_t line = target::prefetch_line_bytes;
  const std::size_t bytes = count * sizeof(std::conditional_t<std::is_void_v<T>, char, T>);
  const std::size_t before = reinterpret_cast<std::uintptr_t>(first) % line;
  const char* first_line = static_cast<const char*>(static_cast<const void*>(first)) - before;
  for (std::size_t offset = rank * line; offset < before + bytes; offset += members * line) {
    if constexpr (Properties::template has_property<experimental::prefetch_hint_key>())
      fetch_line(first_line + offset, Properties::template get_property<experimental::prefetch_hint_key>());
    else
      fetch_line(first_line + offset, experimental::prefetch_hint_L1);
  }
}

} // namespace falx::detail::prefetching

namespace sycl::ext::oneapi::experimental {

// A count is of elements, or of bytes where the pointer is to void.

template <falx::detail::prefetching::GlobalPointer Pointer,
          falx::detail::prefetching::Hints Properties = empty_properties_t>
void prefetch(Pointer first, std::size_t count, Properties = {}) {
  falx::detail::prefetching::fetch<Properties>(falx::detail::prefetching::raw(first), count);
}
template <falx::detail::prefetching::GlobalPointer Pointer,
          falx::detail::prefetching::Hints Properties = empty_properties_t>
void prefetch(Pointer element, Properties hints = {}) {
  experimental::prefetch(element, 1, hints);
}

template <class T, int Dimensions, access_mode Mode, access::placeholder IsPlaceholder,
          falx::detail::prefetching::Hints Properties = empty_properties_t>
  requires(Mode == access_mode::read || Mode == access_mode::read_write)
void prefetch(const accessor<T, Dimensions, Mode, target::device, IsPlaceholder>& elements,
              std::type_identity_t<id<Dimensions>> first, std::size_t count, Properties hints = {}) {
  experimental::prefetch(&elements[first], count, hints);
}
template <class T, int Dimensions, access_mode Mode, access::placeholder IsPlaceholder,
          falx::detail::prefetching::Hints Properties = empty_properties_t>
void prefetch(const accessor<T, Dimensions, Mode, target::device, IsPlaceholder>& elements,
              std::type_identity_t<id<Dimensions>> index, Properties hints = {}) {
  experimental::prefetch(elements, index, 1, hints);
}

template <class Group, falx::detail::prefetching::GlobalPointer Pointer,
          falx::detail::prefetching::Hints Properties = empty_properties_t>
  requires is_group_v<Group>
void joint_prefetch(Group team, Pointer first, std::size_t count, Properties = {}) {
  falx::detail::prefetching::fetch<Properties>(falx::detail::prefetching::raw(first), count, team.get_local_linear_id(),
                                               team.get_local_linear_range());
}
template <class Group, falx::detail::prefetching::GlobalPointer Pointer,
          falx::detail::prefetching::Hints Properties = empty_properties_t>
void joint_prefetch(Group team, Pointer element, Properties hints = {}) {
  experimental::joint_prefetch(team, element, 1, hints);
}

template <class Group, class T, int Dimensions, access_mode Mode, access::placeholder IsPlaceholder,
          falx::detail::prefetching::Hints Properties = empty_properties_t>
  requires(Mode == access_mode::read || Mode == access_mode::read_write)
void joint_prefetch(Group team, const accessor<T, Dimensions, Mode, target::device, IsPlaceholder>& elements,
                    std::type_identity_t<id<Dimensions>> first, std::size_t count, Properties hints = {}) {
  experimental::joint_prefetch(team, &elements[first], count, hints);
}
template <class Group, class T, int Dimensions, access_mode Mode, access::placeholder IsPlaceholder,
          falx::detail::prefetching::Hints Properties = empty_properties_t>
void joint_prefetch(Group team, const accessor<T, Dimensions, Mode, target::device, IsPlaceholder>& elements,
                    std::type_identity_t<id<Dimensions>> index, Properties hints = {}) {
  experimental::joint_prefetch(team, elements, index, 1, hints);
}

} // namespace sycl::ext::oneapi::experimental
