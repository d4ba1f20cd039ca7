// The memory objects that Falx knows.
#pragma once

#include <falx/api/api.hpp>
#include <falx/ext/accessor/memory_view.hpp>

#include <concepts>
#include <cstddef>
#include <iterator>
#include <type_traits>
#include <utility>

namespace falx::detail {

template <int Dimensions> std::array<std::size_t, Dimensions> to_array(const sycl::range<Dimensions>& extent) {
  std::array<std::size_t, Dimensions> sizes;
  for (int d = 0; d < Dimensions; ++d) sizes[d] = extent[d];
  return sizes;
}

template <class Object>
concept Contiguous = requires(Object& object) {
  requires std::is_pointer_v<decltype(std::data(object))>;
  std::size(object);
};

template <class Object>
concept LikeMdspan = requires(const Object& object) {
  requires std::is_pointer_v<std::remove_cvref_t<decltype(object.data_handle())>>;
  typename std::integral_constant<std::size_t, Object::rank()>;
  object.extent(0);
  object.stride(0);
};

/// The mapping has no gaps, and its type alone says that the last index varies fastest, as with std::layout_right.
template <class Object>
concept RowMajor = requires {
  requires Object::mapping_type::is_always_exhaustive();
  requires typename Object::mapping_type{}.stride(Object::rank() - 1) == 1;
};

template <class Allocator> inline constexpr address_space space_of_allocator = address_space::unknown;
template <class T> inline constexpr address_space space_of_allocator<std::allocator<T>> = address_space::host;
template <class T, sycl::usm::alloc Kind, std::size_t Alignment>
inline constexpr address_space space_of_allocator<sycl::usm_allocator<T, Kind, Alignment>> = address_space::shared;

/// Only an allocator tells where a container's elements are: a span, or an array inside a kernel, may be anywhere.
template <class Object> inline constexpr address_space space_of_container = address_space::unknown;
template <class Object>
  requires requires { typename Object::allocator_type; }
inline constexpr address_space space_of_container<Object> = space_of_allocator<typename Object::allocator_type>;

} // namespace falx::detail

namespace falx {

template <class T, std::size_t Dimensions, address_space Space, bool Strided>
struct memory_traits<memory_view<T, Dimensions, Space, Strided>> {
  static auto view(const memory_view<T, Dimensions, Space, Strided>& itself) { return itself; }
};

template <class Object>
  requires(detail::Contiguous<Object> && !detail::LikeMdspan<Object>)
struct memory_traits<Object> {
  template <class Container> static auto view(Container& elements) {
    using element = std::remove_pointer_t<decltype(std::data(elements))>;
    return memory_view<element, 1, detail::space_of_container<Object>>{std::data(elements), {std::size(elements)}};
  }
};

template <class T> struct memory_traits<T*> {
  static auto view(T* first, std::size_t count) { return falx::dense(first, {count}); }

  template <int Dimensions, class... Pitches>
  static auto view(T* first, const sycl::range<Dimensions>& extents, const Pitches&... pitches) {
    return view(first, detail::to_array(extents), pitches...);
  }
  template <std::size_t Dimensions> static auto view(T* first, const std::array<std::size_t, Dimensions>& extents) {
    return falx::dense(first, extents);
  }
  template <std::size_t Dimensions>
  static auto view(T* first, const std::array<std::size_t, Dimensions>& extents,
                   const std::type_identity_t<std::array<std::size_t, Dimensions - 1>>& pitches) {
    return falx::pitched(first, extents, pitches);
  }
};

template <detail::LikeMdspan Object> struct memory_traits<Object> {
  static auto view(const Object& object) {
    using element = std::remove_pointer_t<std::remove_cvref_t<decltype(object.data_handle())>>;
    constexpr std::size_t rank = Object::rank();
    memory_view<element, rank, address_space::unknown, !detail::RowMajor<Object>> result{object.data_handle(), {}};
    for (std::size_t d = 0; d < rank; ++d) result.extents[d] = static_cast<std::size_t>(object.extent(d));
    for (std::size_t d = 0; d < result.pitches.size(); ++d)
      result.pitches[d] = static_cast<std::size_t>(object.stride(d)) * sizeof(element);
    if (detail::RowMajor<Object> && object.extent(rank - 1) > 1 && object.stride(rank - 1) != 1)
      kernel_error("falx::access: this mapping's last stride is not 1, although that of its default is", nullptr, 0);
    return result;
  }
};

template <class T, int Dimensions> struct memory_traits<sycl::local_accessor<T, Dimensions>> {
  static auto view(const sycl::local_accessor<T, Dimensions>& local) {
    const auto shape = falx::dense(static_cast<T*>(nullptr), detail::to_array(local.get_range()));
    return memory_view<T, (Dimensions > 0 ? Dimensions : 1), address_space::local>{
        detail::local_offset{origin_of(local).offset}, shape.extents, shape.pitches};
  }
};

} // namespace falx
