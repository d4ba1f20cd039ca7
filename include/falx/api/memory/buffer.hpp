// sycl::buffer
#pragma once

#include <falx/api/memory/accessor.hpp>
#include <falx/api/memory/buffer_properties.hpp>
#include <falx/api/memory/buffer_state.hpp>

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <iterator>
#include <memory>
#include <type_traits>
#include <utility>
#include <vector>

namespace falx::detail {

template <class Container, class T>
concept ContainerOf = requires(Container& container) {
  { std::data(container) } -> std::convertible_to<const T*>;
  std::size(container);
};

template <class T>
concept Iterator = requires { typename std::iterator_traits<T>::iterator_category; };

template <class T>
concept AllocatorLike = requires(T allocator) { allocator.allocate(std::size_t{1}); };

template <class T> inline constexpr bool is_weak_ptr = false;
template <class T> inline constexpr bool is_weak_ptr<std::weak_ptr<T>> = true;
template <class T> inline constexpr bool is_shared_ptr = false;
template <class T> inline constexpr bool is_shared_ptr<std::shared_ptr<T>> = true;

/// Uninitialised elements, which go back to `allocator` with their last owner.
template <class Allocator> std::shared_ptr<void> allocate_elements(Allocator allocator, std::size_t count) {
  auto* elements = allocator.allocate(count);
  return {elements, [allocator, count](decltype(elements) unused) mutable { allocator.deallocate(unused, count); }};
}

} // namespace falx::detail

namespace sycl {

template <class T, int Dimensions, class Allocator>
class buffer : public falx::detail::with_identity<buffer<T, Dimensions, Allocator>>,
               public falx::detail::with_properties<buffer<T, Dimensions, Allocator>> {
  using element = std::remove_const_t<T>;

  template <class U> using allocator_for = typename std::allocator_traits<Allocator>::template rebind_alloc<U>;
  template <class U, int D> using reinterpreted = buffer<U, D, allocator_for<std::remove_const_t<U>>>;

public:
  using value_type = T;
  using reference = T&;
  using const_reference = const T&;
  using allocator_type = Allocator;

  buffer(const range<Dimensions>& extent, Allocator allocator, const property_list& list = {})
      : buffer(static_cast<T*>(nullptr), extent, allocator, list) {}
  buffer(const range<Dimensions>& extent, const property_list& list = {}) : buffer(extent, Allocator(), list) {}

  buffer(T* data, const range<Dimensions>& extent, Allocator allocator, const property_list& list = {})
      : m_extent(extent), m_allocator(allocator), m_state(borrow(data, nullptr, list)) {}
  buffer(T* data, const range<Dimensions>& extent, const property_list& list = {})
      : buffer(data, extent, Allocator(), list) {}

  template <std::same_as<element> U>
    requires(!std::is_const_v<T>)
  buffer(const U* data, const range<Dimensions>& extent, Allocator allocator, const property_list& list = {})
      : m_extent(extent), m_allocator(allocator), m_state(borrow(data, nullptr, list)) {}
  template <std::same_as<element> U>
    requires(!std::is_const_v<T>)
  buffer(const U* data, const range<Dimensions>& extent, const property_list& list = {})
      : buffer(data, extent, Allocator(), list) {}

  template <falx::detail::ContainerOf<T> Container>
    requires(Dimensions == 1)
  buffer(Container& container, Allocator allocator, const property_list& list = {})
      : buffer(std::data(container), range<Dimensions>(std::size(container)), allocator, list) {}
  template <falx::detail::ContainerOf<T> Container>
    requires(Dimensions == 1)
  buffer(Container& container, const property_list& list = {}) : buffer(container, Allocator(), list) {}

  buffer(const std::shared_ptr<T>& data, const range<Dimensions>& extent, Allocator allocator,
         const property_list& list = {})
      : m_extent(extent), m_allocator(allocator), m_state(borrow(data.get(), data, list)) {}
  buffer(const std::shared_ptr<T>& data, const range<Dimensions>& extent, const property_list& list = {})
      : buffer(data, extent, Allocator(), list) {}

  // NOLINTBEGIN(*-avoid-c-arrays): the specification's signatures
  buffer(const std::shared_ptr<T[]>& data, const range<Dimensions>& extent, Allocator allocator,
         const property_list& list = {})
      : buffer(std::shared_ptr<T>(data, data.get()), extent, allocator, list) {}
  buffer(const std::shared_ptr<T[]>& data, const range<Dimensions>& extent, const property_list& list = {})
      : buffer(data, extent, Allocator(), list) {}
  // NOLINTEND(*-avoid-c-arrays)

  template <falx::detail::Iterator Input>
    requires(Dimensions == 1)
  buffer(Input first, Input last, Allocator allocator, const property_list& list = {}) : m_allocator(allocator) {
    if constexpr (std::derived_from<typename std::iterator_traits<Input>::iterator_category,
                                    std::forward_iterator_tag>) {
      copy_in(first, last, list);
    } else {
      const std::vector<element> once(first, last);
      copy_in(once.begin(), once.end(), list);
    }
  }
  template <falx::detail::Iterator Input>
    requires(Dimensions == 1)
  buffer(Input first, Input last, const property_list& list = {}) : buffer(first, last, Allocator(), list) {}

  buffer(const buffer& parent, const id<Dimensions>& base, const range<Dimensions>& extent)
      : m_extent(extent), m_allocator(parent.m_allocator),
        m_state(make_sub_buffer_state(parent.m_state,
                                      falx::detail::make_box({extent, parent.m_extent}, base, sizeof(T)))) {}

  range<Dimensions> get_range() const { return m_extent; }
  std::size_t size() const noexcept { return m_extent.size(); }
  std::size_t byte_size() const noexcept { return size() * sizeof(T); }
  std::size_t get_count() const { return size(); }
  std::size_t get_size() const { return byte_size(); }
  Allocator get_allocator() const { return m_allocator; }
  bool is_sub_buffer() const { return falx::detail::is_sub_buffer(*m_state); }

  template <access_mode Mode = falx::detail::default_mode<T>, target Target = target::device>
  accessor<T, Dimensions, Mode, Target> get_access(handler& commands) {
    return {*this, commands};
  }
  template <access_mode Mode = falx::detail::default_mode<T>, target Target = target::device>
  accessor<T, Dimensions, Mode, Target> get_access(handler& commands, range<Dimensions> extent,
                                                   id<Dimensions> offset = {}) {
    return {*this, commands, extent, offset};
  }
  template <access_mode Mode> accessor<T, Dimensions, Mode, target::host_buffer> get_access() { return {*this}; }
  template <access_mode Mode>
  accessor<T, Dimensions, Mode, target::host_buffer> get_access(range<Dimensions> extent, id<Dimensions> offset = {}) {
    return {*this, extent, offset};
  }
  template <class... Arguments> auto get_access(Arguments&&... arguments) {
    return accessor(*this, std::forward<Arguments>(arguments)...);
  }
  template <class... Arguments> auto get_host_access(Arguments&&... arguments) {
    return host_accessor(*this, std::forward<Arguments>(arguments)...);
  }

  template <class Destination = std::nullptr_t> void set_final_data(Destination destination = nullptr) {
    const std::size_t count = size();
    if constexpr (std::is_null_pointer_v<Destination>) {
      falx::detail::set_final_data(*m_state, {});
    } else if constexpr (falx::detail::is_shared_ptr<Destination>) {
      set_final_data(typename Destination::weak_type(destination));
    } else if constexpr (falx::detail::is_weak_ptr<Destination>) {
      falx::detail::set_final_data(*m_state, [=](const void* data) {
        if (const auto alive = destination.lock()) deliver(data, count, alive.get());
      });
    } else {
      if constexpr (std::is_pointer_v<Destination>) {
        if (destination == nullptr) return set_final_data();
      }
      falx::detail::set_final_data(*m_state, [=](const void* data) { deliver(data, count, destination); });
    }
  }
  void set_write_back(bool wanted = true) { falx::detail::set_write_back(*m_state, wanted); }

  template <class U, int D> reinterpreted<U, D> reinterpret(range<D> extent) const {
    reinterpret_buffer(*m_state, falx::detail::make_box<D>({extent, extent}, {}, sizeof(U)), alignof(U));
    return {m_state, allocator_for<std::remove_const_t<U>>(m_allocator), extent};
  }
  template <class U, int D = Dimensions>
    requires(D == 1 || (D == Dimensions && sizeof(U) == sizeof(T)))
  reinterpreted<U, D> reinterpret() const {
    if constexpr (D == 1)
      return reinterpret<U, 1>(range<1>(byte_size() / sizeof(U)));
    else
      return reinterpret<U, D>(m_extent);
  }

  /// For library code: see algo::call::lease().
  friend const falx::detail::buffer_ptr& state_of(const buffer& subject) noexcept { return subject.m_state; }

private:
  template <class, int, class> friend class buffer;
  friend falx::detail::with_identity<buffer>;
  friend falx::detail::with_properties<buffer>;
  const void* identity() const noexcept { return m_state.get(); }
  const property_list& properties() const noexcept { return properties_of(*m_state); }

  buffer(falx::detail::buffer_ptr state, Allocator allocator, const range<Dimensions>& extent)
      : m_extent(extent), m_allocator(allocator), m_state(std::move(state)) {}

  falx::detail::buffer_setup describe() const {
    falx::detail::buffer_setup setup{falx::detail::make_box<Dimensions>({m_extent, m_extent}, {}, sizeof(T)),
                                     alignof(T)};
    if constexpr (!std::is_same_v<Allocator, buffer_allocator<element>> || alignof(T) > 128)
      setup.allocate = [allocator = allocator_for<element>(m_allocator), count = size()] {
        return falx::detail::allocate_elements(allocator, count);
      };
    return setup;
  }

  template <class U>
  falx::detail::buffer_ptr borrow(U* data, std::shared_ptr<const void> owner, const property_list& list) const {
    falx::detail::buffer_setup setup = describe();
    setup.data = data;
    setup.in_place = std::is_same_v<U, T>;
    setup.write_back = !std::is_const_v<U>;
    setup.borrowed = data != nullptr;
    setup.owner = std::move(owner);
    return make_buffer_state(std::move(setup), list);
  }

  template <class Forward> void copy_in(Forward first, Forward last, const property_list& list) {
    m_extent = static_cast<std::size_t>(std::distance(first, last));
    falx::detail::buffer_setup setup = describe();
    const std::shared_ptr<void> copy = falx::detail::allocate_elements(allocator_for<element>(m_allocator), size());
    std::uninitialized_copy(first, last, static_cast<element*>(copy.get()));
    setup.data = copy.get();
    setup.in_place = true;
    setup.owner = copy;
    m_state = make_buffer_state(std::move(setup), list);
  }

  template <class Output> static void deliver(const void* data, std::size_t count, Output destination) {
    if constexpr (std::is_pointer_v<Output>) {
      if (static_cast<const void*>(destination) == data) return;
    }
    if constexpr (std::is_same_v<Output, void*>)
      std::copy_n(static_cast<const T*>(data), count, static_cast<element*>(destination));
    else
      std::copy_n(static_cast<const T*>(data), count, destination);
  }

  range<Dimensions> m_extent;
  [[no_unique_address]] Allocator m_allocator;
  falx::detail::buffer_ptr m_state;
};

template <falx::detail::Iterator Input, falx::detail::AllocatorLike Allocator>
buffer(Input, Input, Allocator, const property_list& = {})
    -> buffer<typename std::iterator_traits<Input>::value_type, 1, Allocator>;
template <falx::detail::Iterator Input>
buffer(Input, Input, const property_list& = {}) -> buffer<typename std::iterator_traits<Input>::value_type, 1>;
template <class T, int Dimensions, falx::detail::AllocatorLike Allocator>
buffer(const T*, const range<Dimensions>&, Allocator, const property_list& = {}) -> buffer<T, Dimensions, Allocator>;
template <class T, int Dimensions>
buffer(const T*, const range<Dimensions>&, const property_list& = {}) -> buffer<T, Dimensions>;
template <class Container, falx::detail::AllocatorLike Allocator>
  requires falx::detail::ContainerOf<Container, typename Container::value_type>
buffer(Container&, Allocator, const property_list& = {}) -> buffer<typename Container::value_type, 1, Allocator>;
template <class Container>
  requires falx::detail::ContainerOf<Container, typename Container::value_type>
buffer(Container&, const property_list& = {}) -> buffer<typename Container::value_type, 1>;

} // namespace sycl
