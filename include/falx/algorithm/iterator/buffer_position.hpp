// dpl::begin and dpl::end of a buffer.
#pragma once

#include <falx/algorithm/call.hpp>
#include <falx/algorithm/iterator/facade.hpp>
#include <falx/api/api.hpp>

#include <cstddef>
#include <optional>
#include <type_traits>
#include <utility>

namespace falx::detail::algo {

/// A place in a buffer. Only an algorithm with a device policy can reach the element there.
template <class T, class Allocator>
class buffer_position : public iterator_facade<buffer_position<T, Allocator>, std::remove_const_t<T>, T&> {
  using buffer = sycl::buffer<T, 1, Allocator>;

public:
  buffer_position() = default;
  buffer_position(buffer data, std::size_t index, bool no_init)
      : m_buffer(std::move(data)), m_index(static_cast<std::ptrdiff_t>(index)), m_no_init(no_init) {}

  buffer get_buffer() const { return m_buffer.value(); }
  [[nodiscard]] std::size_t get_idx() const { return static_cast<std::size_t>(m_index); }

  /// Not deleted, so that the standard's views take this for an iterator.
  [[gnu::error("only an algorithm with a device policy can reach the elements behind dpl::begin(buffer) or a view of a "
               "buffer: use a host_accessor")]] T&
  operator[](std::ptrdiff_t) const;
  buffer_position& operator+=(std::ptrdiff_t n) {
    m_index += n;
    return *this;
  }
  friend std::ptrdiff_t operator-(const buffer_position& a, const buffer_position& b) { return a.m_index - b.m_index; }
  friend std::true_type is_onedpl_indirectly_device_accessible(buffer_position) { return {}; }

  friend T* on_device(const buffer_position& it, call& device, use how) {
    const auto size = static_cast<std::ptrdiff_t>(it.m_buffer ? it.m_buffer->size() : 0);
    const std::ptrdiff_t room = how.backwards ? it.m_index : size - it.m_index;
    const bool bounded = !how.unbounded && how.mode != access::append;
    if (it.m_index < 0 || it.m_index > size || (bounded && how.count > static_cast<std::size_t>(room)))
      device.refuse("it needs %zu elements at index %td of a buffer of %td. Check the lengths of the sequences.",
                    how.count, it.m_index, size);
    if ((how.count == 0 && !how.unbounded) || size == 0) return nullptr;
    const bool replaces_all = bounded && how.mode == access::write && how.count == static_cast<std::size_t>(size);
    sycl::access_mode mode = sycl::access_mode::read_write;
    if (how.mode == access::read || std::is_const_v<T>)
      mode = sycl::access_mode::read;
    else if (how.mode != access::update && (replaces_all || it.m_no_init))
      mode = sycl::access_mode::discard_write;
    return static_cast<T*>(device.lease(state_of(*it.m_buffer), mode)) + it.m_index;
  }

private:
  std::optional<buffer> m_buffer;
  std::ptrdiff_t m_index = 0;
  bool m_no_init = false;
};

} // namespace falx::detail::algo

namespace oneapi::dpl {

// The access mode is only a hint: each algorithm knows what it reads and writes.

template <class T, class Allocator, sycl::access_mode Mode = sycl::access_mode::read_write>
falx_detail::buffer_position<T, Allocator> begin(const sycl::buffer<T, 1, Allocator>& data,
                                                 sycl::mode_tag_t<Mode> = sycl::read_write) {
  return {data, 0, false};
}

template <class T, class Allocator, sycl::access_mode Mode>
falx_detail::buffer_position<T, Allocator> begin(const sycl::buffer<T, 1, Allocator>& data, sycl::mode_tag_t<Mode>,
                                                 sycl::property::no_init) {
  return {data, 0, true};
}

template <class T, class Allocator> auto begin(const sycl::buffer<T, 1, Allocator>& data, sycl::property::no_init) {
  return dpl::begin(data, sycl::read_write, sycl::no_init);
}

template <class T, class Allocator, sycl::access_mode Mode = sycl::access_mode::read_write>
falx_detail::buffer_position<T, Allocator> end(const sycl::buffer<T, 1, Allocator>& data,
                                               sycl::mode_tag_t<Mode> = sycl::read_write) {
  return {data, data.size(), false};
}

template <class T, class Allocator, sycl::access_mode Mode>
falx_detail::buffer_position<T, Allocator> end(const sycl::buffer<T, 1, Allocator>& data, sycl::mode_tag_t<Mode>,
                                               sycl::property::no_init) {
  return {data, data.size(), true};
}

template <class T, class Allocator> auto end(const sycl::buffer<T, 1, Allocator>& data, sycl::property::no_init) {
  return dpl::end(data, sycl::read_write, sycl::no_init);
}

} // namespace oneapi::dpl
