// The properties, tags and default allocator of buffers and accessors.
#pragma once

#include <falx/api/devices/context.hpp>
#include <falx/api/property_list.hpp>

#include <cstddef>
#include <memory>
#include <mutex>
#include <utility>

namespace sycl {

namespace property {

struct no_init : falx::detail::property_tag<falx::detail::property_key::no_init> {};

namespace buffer {

class use_host_ptr : public falx::detail::property_tag<falx::detail::property_key::use_host_ptr> {};

class use_mutex : public falx::detail::property_tag<falx::detail::property_key::use_mutex> {
public:
  use_mutex(std::mutex& mutex) : m_mutex(&mutex) {}
  std::mutex* get_mutex_ptr() const { return m_mutex; }

private:
  std::mutex* m_mutex;
};

class context_bound : public falx::detail::property_tag<falx::detail::property_key::context_bound> {
public:
  context_bound(context bound) : m_context(std::move(bound)) {}
  context get_context() const { return m_context; }

private:
  context m_context;
};

} // namespace buffer
} // namespace property

inline constexpr property::no_init no_init;

template <class T, int Dimensions, class Allocator>
struct is_property_of<property::buffer::use_host_ptr, buffer<T, Dimensions, Allocator>> : std::true_type {};
template <class T, int Dimensions, class Allocator>
struct is_property_of<property::buffer::use_mutex, buffer<T, Dimensions, Allocator>> : std::true_type {};
template <class T, int Dimensions, class Allocator>
struct is_property_of<property::buffer::context_bound, buffer<T, Dimensions, Allocator>> : std::true_type {};
template <class T, int Dimensions, access_mode Mode, target Target, access::placeholder IsPlaceholder>
struct is_property_of<property::no_init, accessor<T, Dimensions, Mode, Target, IsPlaceholder>> : std::true_type {};
template <class T, int Dimensions, access_mode Mode>
struct is_property_of<property::no_init, host_accessor<T, Dimensions, Mode>> : std::true_type {};

template <access_mode Mode, target Target> struct mode_target_tag_t {
  explicit mode_target_tag_t() = default;
};
template <access_mode Mode> using mode_tag_t = mode_target_tag_t<Mode, target::device>;

inline constexpr mode_tag_t<access_mode::read> read_only{};
inline constexpr mode_tag_t<access_mode::read_write> read_write{};
inline constexpr mode_tag_t<access_mode::write> write_only{};
inline constexpr mode_target_tag_t<access_mode::read, target::host_task> read_only_host_task{};
inline constexpr mode_target_tag_t<access_mode::read_write, target::host_task> read_write_host_task{};
inline constexpr mode_target_tag_t<access_mode::write, target::host_task> write_only_host_task{};
inline constexpr mode_target_tag_t<access_mode::read, target::constant_buffer> read_constant{};

template <class T> class buffer_allocator : public std::allocator<std::remove_const_t<T>> {
public:
  template <class U> struct rebind {
    using other = buffer_allocator<U>;
  };

  buffer_allocator() = default;
  template <class U> buffer_allocator(const buffer_allocator<U>&) noexcept {}
};

} // namespace sycl
