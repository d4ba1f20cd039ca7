// No device of Falx has aspect::image. A program may name the image classes, and is told so if it uses one.
#pragma once

#include <falx/api/memory/buffer_properties.hpp>

#include <cstddef>

namespace falx::detail {

template <int Dimensions> struct refused_image {
  template <class... Arguments> refused_image(const Arguments&...) {
    static_assert(Dimensions < 0, "Falx has no images: keep the pixels in a sycl::buffer or in USM");
  }
};

} // namespace falx::detail

namespace sycl {

namespace property::image {
using buffer::context_bound;
using buffer::use_host_ptr;
using buffer::use_mutex;
} // namespace property::image

enum class image_target { device, host_task };
using image_allocator = buffer_allocator<std::byte>;

template <int Dimensions = 1, class Allocator = image_allocator>
class unsampled_image : falx::detail::refused_image<Dimensions> {
  using falx::detail::refused_image<Dimensions>::refused_image;
};
template <int Dimensions = 1, class Allocator = image_allocator>
class sampled_image : falx::detail::refused_image<Dimensions> {
  using falx::detail::refused_image<Dimensions>::refused_image;
};

template <class T, int Dimensions, access_mode Mode, image_target Target = image_target::device>
class unsampled_image_accessor : falx::detail::refused_image<Dimensions> {
  using falx::detail::refused_image<Dimensions>::refused_image;
};
template <class T, int Dimensions = 1, access_mode Mode = falx::detail::default_mode<T>>
class host_unsampled_image_accessor : falx::detail::refused_image<Dimensions> {
  using falx::detail::refused_image<Dimensions>::refused_image;
};
template <class T, int Dimensions, image_target Target = image_target::device>
class sampled_image_accessor : falx::detail::refused_image<Dimensions> {
  using falx::detail::refused_image<Dimensions>::refused_image;
};
template <class T, int Dimensions> class host_sampled_image_accessor : falx::detail::refused_image<Dimensions> {
  using falx::detail::refused_image<Dimensions>::refused_image;
};

template <class Property, int Dimensions, class Allocator>
struct is_property_of<Property, unsampled_image<Dimensions, Allocator>> : is_property_of<Property, buffer<std::byte>> {
};
template <class Property, int Dimensions, class Allocator>
struct is_property_of<Property, sampled_image<Dimensions, Allocator>> : is_property_of<Property, buffer<std::byte>> {};
template <class T, int Dimensions, access_mode Mode, image_target Target>
struct is_property_of<property::no_init, unsampled_image_accessor<T, Dimensions, Mode, Target>> : std::true_type {};
template <class T, int Dimensions, access_mode Mode>
struct is_property_of<property::no_init, host_unsampled_image_accessor<T, Dimensions, Mode>> : std::true_type {};

} // namespace sycl
