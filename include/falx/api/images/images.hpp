// sycl::unsampled_image, sycl::sampled_image and their accessors.
#pragma once

#include <falx/api/images/image_access.hpp>
#include <falx/api/images/image_object.hpp>

#include <memory>
#include <type_traits>

namespace sycl {

enum class image_target { device, host_task };

template <int Dimensions = 1, class Allocator = image_allocator> class unsampled_image;
template <int Dimensions = 1, class Allocator = image_allocator> class sampled_image;

} // namespace sycl

namespace falx::detail {

constexpr sycl::target target_of(sycl::image_target where) {
  return where == sycl::image_target::device ? sycl::target::device : sycl::target::host_task;
}

/// Two colour types of read-only accessors, which differ in const.
template <class A, class B>
concept ConstTwin = std::is_same_v<const A, const B> && !std::is_same_v<A, B>;

} // namespace falx::detail

namespace sycl {

template <class T, int Dimensions, access_mode Mode, image_target Target = image_target::device>
class unsampled_image_accessor
    : public falx::detail::unsampled_access<unsampled_image_accessor<T, Dimensions, Mode, Target>, T, Dimensions, Mode,
                                            falx::detail::target_of(Target)> {
public:
  template <class Allocator>
  unsampled_image_accessor(unsampled_image<Dimensions, Allocator>& source, handler& commands,
                           const property_list& list = {})
      : unsampled_image_accessor::unsampled_access(source, list, commands) {}
  template <falx::detail::ConstTwin<T> U>
  unsampled_image_accessor(const unsampled_image_accessor<U, Dimensions, Mode, Target>& other)
      : unsampled_image_accessor::unsampled_access(other) {}
};

template <class T, int Dimensions = 1, access_mode Mode = falx::detail::default_mode<T>>
class host_unsampled_image_accessor
    : public falx::detail::unsampled_access<host_unsampled_image_accessor<T, Dimensions, Mode>, T, Dimensions, Mode,
                                            target::host_buffer> {
public:
  template <class Allocator>
  host_unsampled_image_accessor(unsampled_image<Dimensions, Allocator>& source, const property_list& list = {})
      : host_unsampled_image_accessor::unsampled_access(source, list) {}
  template <falx::detail::ConstTwin<T> U>
  host_unsampled_image_accessor(const host_unsampled_image_accessor<U, Dimensions, Mode>& other)
      : host_unsampled_image_accessor::unsampled_access(other) {}
};

template <class T, int Dimensions, image_target Target = image_target::device>
class sampled_image_accessor : public falx::detail::sampled_access<sampled_image_accessor<T, Dimensions, Target>, T,
                                                                   Dimensions, falx::detail::target_of(Target)> {
public:
  template <class Allocator>
  sampled_image_accessor(sampled_image<Dimensions, Allocator>& source, handler& commands,
                         const property_list& list = {})
      : sampled_image_accessor::sampled_access(source, list, commands) {}
  template <falx::detail::ConstTwin<T> U>
  sampled_image_accessor(const sampled_image_accessor<U, Dimensions, Target>& other)
      : sampled_image_accessor::sampled_access(other) {}
};

template <class T, int Dimensions>
class host_sampled_image_accessor : public falx::detail::sampled_access<host_sampled_image_accessor<T, Dimensions>, T,
                                                                        Dimensions, target::host_buffer> {
public:
  template <class Allocator>
  host_sampled_image_accessor(sampled_image<Dimensions, Allocator>& source, const property_list& list = {})
      : host_sampled_image_accessor::sampled_access(source, list) {}
  template <falx::detail::ConstTwin<T> U>
  host_sampled_image_accessor(const host_sampled_image_accessor<U, Dimensions>& other)
      : host_sampled_image_accessor::sampled_access(other) {}
};

template <int Dimensions, class Allocator>
class unsampled_image
    : public falx::detail::image_object<unsampled_image<Dimensions, Allocator>, Dimensions, Allocator> {
  using base = falx::detail::image_object<unsampled_image, Dimensions, Allocator>;

public:
  FALX_DETAIL_IMAGE_CONSTRUCTORS(unsampled_image, (image_format format), static_cast<void*>(nullptr),
                                 falx::detail::pixel_format_of(format))
  FALX_DETAIL_IMAGE_CONSTRUCTORS(unsampled_image, (void* pixels, image_format format), pixels,
                                 falx::detail::pixel_format_of(format))
  FALX_DETAIL_IMAGE_CONSTRUCTORS(unsampled_image, (const std::shared_ptr<void>& pixels, image_format format), pixels,
                                 falx::detail::pixel_format_of(format))

  template <class T, access_mode Mode = falx::detail::default_mode<T>, image_target Target = image_target::device>
  unsampled_image_accessor<T, Dimensions, Mode, Target> get_access(handler& commands, const property_list& list = {}) {
    return {*this, commands, list};
  }
  template <class T, access_mode Mode = falx::detail::default_mode<T>>
  host_unsampled_image_accessor<T, Dimensions, Mode> get_host_access(const property_list& list = {}) {
    return {*this, list};
  }
};

template <int Dimensions, class Allocator>
class sampled_image
    : public falx::detail::sampled_image_object<sampled_image<Dimensions, Allocator>, Dimensions, Allocator> {
  using base = falx::detail::sampled_image_object<sampled_image, Dimensions, Allocator>;

public:
  FALX_DETAIL_IMAGE_CONSTRUCTORS(sampled_image, (const void* pixels, image_format format, image_sampler sampler),
                                 pixels, falx::detail::pixel_format_of(format), sampler)
  FALX_DETAIL_IMAGE_CONSTRUCTORS(sampled_image,
                                 (const std::shared_ptr<const void>& pixels, image_format format,
                                  image_sampler sampler),
                                 pixels, falx::detail::pixel_format_of(format), sampler)

  template <class T, image_target Target = image_target::device>
  sampled_image_accessor<T, Dimensions, Target> get_access(handler& commands, const property_list& list = {}) {
    return {*this, commands, list};
  }
  template <class T> host_sampled_image_accessor<T, Dimensions> get_host_access(const property_list& list = {}) {
    return {*this, list};
  }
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
