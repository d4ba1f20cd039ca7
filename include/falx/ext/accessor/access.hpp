// The functions that make tagged accessors.
#pragma once

#include <falx/api/api.hpp>
#include <falx/ext/accessor/memory_objects.hpp>
#include <falx/ext/accessor/modes.hpp>
#include <falx/ext/accessor/tagged_accessor.hpp>

#include <type_traits>
#include <utility>

namespace falx::detail {

/// `Modes` of void asks for read_write, or for read where the elements are const.
template <class Modes, class Element>
using modes_or_default =
    std::conditional_t<!std::is_void_v<Modes>, Modes,
                       std::conditional_t<std::is_const_v<Element>, modes::read, modes::read_write>>;

template <class Modes, class Element> constexpr bool check_constness() {
  constexpr bool allowed = !std::is_const_v<Element> || rights<Modes>::template only_read<std::remove_const_t<Element>>;
  static_assert(allowed, "a const object gives only modes that read, such as falx::modes::read");
  return allowed;
}

template <class Modes, class Element, std::size_t Dimensions, address_space Space, bool Strided>
auto tag_view(const memory_view<Element, Dimensions, Space, Strided>& view) {
  using chosen = modes_or_default<Modes, Element>;
  if constexpr (check_constness<chosen, Element>())
    return tagged_accessor<std::remove_const_t<Element>, Dimensions, chosen, std::size_t, Space, Strided>(view);
}

template <class Modes, class T, std::size_t Dimensions, class Wider, class Index, address_space Space, bool Strided>
auto narrow(const tagged_accessor<T, Dimensions, Wider, Index, Space, Strided>& wider) {
  using chosen = modes_or_default<Modes, T>;
  static_assert(rights<chosen>::template within<Wider>,
                "a tagged accessor narrows only to modes that it has: nothing widens its rights");
  return tagged_accessor<T, Dimensions, chosen, Index, Space, Strided>(wider);
}

/// The modes become the command group's dependency on the buffer. A write does not discard the other elements.
template <class Modes, class Buffer> auto tag_buffer(Buffer& buffer, sycl::handler& commands) {
  using value = typename Buffer::value_type;
  using element = std::conditional_t<std::is_const_v<Buffer>, const value, value>;
  using allowed = rights<modes_or_default<Modes, element>>;
  constexpr bool only_read = std::is_const_v<element> || allowed::template only_read<std::remove_const_t<value>>;
  constexpr auto dependency = only_read
                                  ? sycl::access_mode::read
                                  : (allowed::only_write ? sycl::access_mode::write : sycl::access_mode::read_write);
  std::remove_const_t<Buffer> shared = buffer;
  const auto whole = shared.template get_access<dependency>(commands);
  const auto shape =
      falx::dense(whole.template get_multi_ptr<sycl::access::decorated::no>().get(), to_array(whole.get_range()));
  using view = memory_view<std::conditional_t<only_read, const value, value>,
                           std::tuple_size_v<decltype(shape.extents)>, address_space::global>;
  return tag_view<modes_or_default<Modes, element>>(view{shape.first, shape.extents, shape.pitches});
}

template <class Object> inline constexpr bool is_tagged = false;
template <class T, std::size_t Dimensions, class Modes, class Index, address_space Space, bool Strided>
inline constexpr bool is_tagged<tagged_accessor<T, Dimensions, Modes, Index, Space, Strided>> = true;

template <class Object> inline constexpr bool is_sycl_buffer = false;
template <class T, int Dimensions, class Allocator>
inline constexpr bool is_sycl_buffer<sycl::buffer<T, Dimensions, Allocator>> = true;

/// A container whose elements end with it.
template <class Object>
concept OwnsElements =
    Contiguous<Object> &&
    !std::same_as<decltype(std::data(std::declval<Object&>())), decltype(std::data(std::declval<const Object&>()))>;

template <class Modes, class Object, class... More> auto tag(Object&& object, More&&... more) {
  using plain = std::remove_cvref_t<Object>;
  if constexpr (is_tagged<plain>) {
    return narrow<Modes>(object, more...);
  } else if constexpr (is_sycl_buffer<plain>) {
    static_assert(sizeof...(More) == 1, "a buffer is accessed with its command group: falx::access(buffer, handler)");
    return tag_buffer<Modes>(object, more...);
  } else {
    static_assert(
        requires { memory_traits<plain>::view(object, more...); },
        "falx::access takes a contiguous container, a span, an mdspan, a pointer with its extents, a buffer with a "
        "handler, a local or tagged accessor, or a type for which falx::memory_traits is specialised");
    static_assert(std::is_lvalue_reference_v<Object> || !OwnsElements<plain>,
                  "an accessor of a temporary container would dangle: give the container a name");
    return tag_view<Modes>(memory_traits<plain>::view(object, more...));
  }
}

} // namespace falx::detail

namespace falx {

/// An accessor of `object` that acts as mode `First`, and narrows to any of the modes.
template <class First, class... Others, class Object, class... More> auto access_with(Object&& object, More&&... more) {
  return detail::tag<detail::modes_of<First, Others...>>(std::forward<Object>(object), more...);
}

/// With modes::read_write, or with modes::read if the elements of `object` are const.
template <class Object, class... More> auto access(Object&& object, More&&... more) {
  return detail::tag<void>(std::forward<Object>(object), more...);
}

template <class Object, class... More> auto read_access(Object&& object, More&&... more) {
  return detail::tag<modes::read>(std::forward<Object>(object), more...);
}

template <class Object, class... More> auto write_access(Object&& object, More&&... more) {
  return detail::tag<modes::write>(std::forward<Object>(object), more...);
}

} // namespace falx
