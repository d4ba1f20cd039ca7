#include "api/command_group.hpp"

#include <algorithm>
#include <array>
#include <ostream>

namespace falx::detail {
namespace {

const device& expect_backend(const device& where, sycl::backend wanted) {
  require_backend("get_native", where, wanted);
  return where;
}

} // namespace

native_handle native_object(sycl::backend wanted, const sycl::device& subject) {
  return native_device(expect_backend(device_of(subject), wanted));
}

native_handle native_object(sycl::backend wanted, const sycl::context& subject) {
  return native_context(expect_backend(device_of(subject.get_devices().front()), wanted));
}

native_handle native_object(sycl::backend wanted, const sycl::queue& subject) {
  expect_backend(device_of(subject), wanted);
  return native_stream(command_queue_of(subject));
}

} // namespace falx::detail

namespace sycl {

using falx::detail::native_handle;

std::ostream& operator<<(std::ostream& out, backend which) {
  constexpr std::array names{"ext_falx_cpu", "ext_oneapi_cuda", "opencl", "ext_oneapi_level_zero", "ext_oneapi_hip"};
  return out << names.at(static_cast<std::size_t>(which));
}

backend interop_handle::get_backend() const noexcept { return m_state->where->backend; }

native_handle interop_handle::queue_handle(backend wanted) const {
  falx::detail::expect_backend(*m_state->where, wanted);
  return host_action_stream(*m_state->queue);
}

native_handle interop_handle::device_handle(backend wanted) const {
  return native_device(falx::detail::expect_backend(*m_state->where, wanted));
}

native_handle interop_handle::context_handle(backend wanted) const {
  return native_context(falx::detail::expect_backend(*m_state->where, wanted));
}

native_handle interop_handle::memory_handle(backend wanted, std::uint64_t serial) const {
  falx::detail::expect_backend(*m_state->where, wanted);
  for (const auto& [known, start] : m_state->buffers)
    if (known == serial) return reinterpret_cast<std::uintptr_t>(start);
  falx::detail::fail(
      errc::invalid,
      "get_native_mem: the accessor is not one of this command group; make it with the handler, or call require");
}

} // namespace sycl
