// SYCL objects from those of a back end's own API, which stay the program's.
#pragma once

#include <falx/api/interop.hpp>
#include <falx/api/queue.hpp>

namespace sycl {

template <backend Backend> platform make_platform(const backend_input_t<Backend, platform>& native) {
  return falx::detail::platform_from(Backend, falx::detail::to_handle(native));
}

template <backend Backend>
context make_context(const backend_input_t<Backend, context>& native, const async_handler& on_error = {}) {
  return falx::detail::context_from(Backend, falx::detail::to_handle(native), on_error);
}

template <backend Backend> device make_device(const backend_input_t<Backend, device>& native) {
  return falx::detail::device_from(Backend, falx::detail::to_handle(native));
}

/// The queue is in order, as the stream is.
template <backend Backend>
queue make_queue(const backend_input_t<Backend, queue>& native, const context& owner,
                 const async_handler& on_error = {}) {
  return falx::detail::queue_from(Backend, falx::detail::to_handle(native), owner, on_error);
}

template <backend Backend> event make_event(const backend_input_t<Backend, event>& native, const context& owner) {
  return falx::detail::event_from(Backend, falx::detail::to_handle(native), owner);
}

} // namespace sycl
