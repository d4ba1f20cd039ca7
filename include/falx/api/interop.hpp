// The objects of a back end's own API behind SYCL's, and sycl::interop_handle.
#pragma once

#include <falx/api/fwd.hpp>
#include <falx/core/exception.hpp>
#include <falx/runtime/device.hpp>

#include <cstdint>
#include <iosfwd>
#include <type_traits>

namespace falx::detail {

struct interop_state;

/// What stands for `T` in the API of `Backend`, as `type`. Each back end's folder in ext/ specialises it.
template <sycl::backend Backend, class T> struct native_type {
  static_assert(sizeof(T) == 0, "this back end has no native object for this class in Falx");
};

/// The same for what get_native returns.
template <sycl::backend Backend, class T> struct returned_native_type : native_type<Backend, T> {};

template <class Native> Native from_handle(native_handle handle) {
  if constexpr (std::is_pointer_v<Native>)
    return reinterpret_cast<Native>(handle); // NOLINT(performance-no-int-to-ptr)
  else if constexpr (std::is_class_v<Native>)
    return {from_handle<typename Native::value_type>(handle)};
  else
    return static_cast<Native>(handle);
}

template <class Native> native_handle to_handle(Native object) {
  if constexpr (std::is_pointer_v<Native>)
    return reinterpret_cast<native_handle>(object);
  else
    return static_cast<native_handle>(object);
}

// These throw errc::backend_mismatch unless the object belongs to `wanted`.
native_handle native_object(sycl::backend wanted, const sycl::platform& subject);
native_handle native_object(sycl::backend wanted, const sycl::device& subject);
native_handle native_object(sycl::backend wanted, const sycl::context& subject); ///< that of its first device
native_handle native_object(sycl::backend wanted, const sycl::queue& subject);
native_handle native_object(sycl::backend wanted, const sycl::event& subject);

// The native objects stay the program's.
sycl::platform platform_from(sycl::backend owner, native_handle object);
sycl::context context_from(sycl::backend owner, native_handle object, const sycl::async_handler& on_error);
sycl::device device_from(sycl::backend owner, native_handle object);
sycl::queue queue_from(sycl::backend owner, native_handle stream, const sycl::context& in,
                       const sycl::async_handler& on_error);
sycl::event event_from(sycl::backend owner, native_handle object, const sycl::context& in);

} // namespace falx::detail

namespace sycl {

std::ostream& operator<<(std::ostream& out, backend which);

template <backend Backend> class backend_traits {
public:
  template <class T> using input_type = typename falx::detail::native_type<Backend, T>::type;
  template <class T> using return_type = typename falx::detail::returned_native_type<Backend, T>::type;
};

template <backend Backend, class T> using backend_input_t = typename backend_traits<Backend>::template input_type<T>;
template <backend Backend, class T> using backend_return_t = typename backend_traits<Backend>::template return_type<T>;

template <backend Backend, class T> backend_return_t<Backend, T> get_native(const T& object) {
  return falx::detail::from_handle<backend_return_t<Backend, T>>(falx::detail::native_object(Backend, object));
}

/// While a host task or a native command that takes one runs on a GPU's queue, that GPU's context is current. Its event
/// is complete when the work that it put on the stream is.
class interop_handle {
public:
  interop_handle() = delete;

  backend get_backend() const noexcept;

  template <backend Backend> backend_return_t<Backend, queue> get_native_queue() const {
    return falx::detail::from_handle<backend_return_t<Backend, queue>>(queue_handle(Backend));
  }
  template <backend Backend> backend_return_t<Backend, device> get_native_device() const {
    return falx::detail::from_handle<backend_return_t<Backend, device>>(device_handle(Backend));
  }
  template <backend Backend> backend_return_t<Backend, context> get_native_context() const {
    return falx::detail::from_handle<backend_return_t<Backend, context>>(context_handle(Backend));
  }

  /// The start of the buffer, whatever the accessor's offset.
  template <backend Backend, class T, int Dimensions, access_mode Mode, access::placeholder IsPlaceholder>
  backend_return_t<Backend, buffer<T, 1>>
  get_native_mem(const accessor<T, Dimensions, Mode, target::device, IsPlaceholder>& elements) const {
    return falx::detail::from_handle<backend_return_t<Backend, buffer<T, 1>>>(
        memory_handle(Backend, origin_of(elements).serial));
  }

private:
  friend handler;
  interop_handle(const falx::detail::interop_state& state, falx::detail::native_handle stream)
      : m_state(&state), m_stream(stream) {}

  falx::detail::native_handle queue_handle(backend wanted) const;
  falx::detail::native_handle device_handle(backend wanted) const;
  falx::detail::native_handle context_handle(backend wanted) const;
  falx::detail::native_handle memory_handle(backend wanted, std::uint64_t serial) const;

  const falx::detail::interop_state* m_state;
  falx::detail::native_handle m_stream;
};

} // namespace sycl
