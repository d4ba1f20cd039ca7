#include "api/command_group.hpp"

#include <algorithm>
#include <array>
#include <ostream>

namespace falx::detail {
namespace {

const device& as_gpu(const device& where) {
  if (!where.is_gpu())
    fail(sycl::errc::backend_mismatch, "get_native: %s is no CUDA device; ask get_backend first", where.name.c_str());
  return where;
}

} // namespace

int cuda_object(const sycl::device& gpu) { return static_cast<int>(as_gpu(device_of(gpu)).ordinal); }
CUctx_st* cuda_object(const sycl::context& gpus) {
  return static_cast<CUctx_st*>(native_context(as_gpu(device_of(gpus.get_devices().front()))));
}
CUstream_st* cuda_object(const sycl::queue& commands) {
  return static_cast<CUstream_st*>(native_stream(command_queue_of(commands)));
}

} // namespace falx::detail

namespace sycl {

using falx::detail::as_gpu;

std::ostream& operator<<(std::ostream& out, backend which) {
  constexpr std::array names{"ext_falx_cpu", "ext_oneapi_cuda", "opencl", "ext_oneapi_level_zero", "ext_oneapi_hip"};
  return out << names.at(static_cast<std::size_t>(which));
}

backend interop_handle::get_backend() const noexcept { return device(*m_state->where).get_backend(); }
CUstream_st* interop_handle::stream() const { return static_cast<CUstream_st*>(native_stream(*m_state->queue)); }
int interop_handle::ordinal() const { return falx::detail::cuda_object(device(*m_state->where)); }
CUctx_st* interop_handle::primary_context() const {
  return static_cast<CUctx_st*>(native_context(as_gpu(*m_state->where)));
}

std::uintptr_t interop_handle::memory(std::uint64_t serial) const {
  as_gpu(*m_state->where);
  for (const auto& [known, start] : m_state->buffers)
    if (known == serial) return reinterpret_cast<std::uintptr_t>(start);
  falx::detail::fail(
      errc::invalid,
      "get_native_mem: the accessor is not one of this command group; make it with the handler, or call require");
}

} // namespace sycl
