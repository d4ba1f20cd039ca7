// The CUDA objects behind SYCL's, and sycl::interop_handle. The types are those of <cuda.h>, which is not needed.
#pragma once

#include <falx/api/fwd.hpp>

#include <cstdint>
#include <iosfwd>

struct CUctx_st;    // NOLINT(readability-identifier-naming): CUDA's name
struct CUstream_st; // NOLINT(readability-identifier-naming): CUDA's name

namespace falx::detail {

struct interop_state;

template <class T> struct cuda_type;
template <> struct cuda_type<sycl::device> {
  using type = int;
};
template <> struct cuda_type<sycl::context> {
  using type = CUctx_st*;
};
template <> struct cuda_type<sycl::queue> {
  using type = CUstream_st*;
};
template <class T, int Dimensions, class Allocator> struct cuda_type<sycl::buffer<T, Dimensions, Allocator>> {
  using type = unsigned long long;
};

// These throw errc::backend_mismatch for the CPU.
int cuda_object(const sycl::device& gpu);
CUctx_st* cuda_object(const sycl::context& gpus); ///< the primary context of its first GPU
CUstream_st* cuda_object(const sycl::queue& commands);

} // namespace falx::detail

namespace sycl {

std::ostream& operator<<(std::ostream& out, backend which);

template <backend Backend> class backend_traits {
  static_assert(Backend == backend::ext_oneapi_cuda, "only backend::ext_oneapi_cuda has native objects in Falx");

public:
  template <class T> using input_type = typename falx::detail::cuda_type<T>::type;
  template <class T> using return_type = input_type<T>;
};

template <backend Backend, class T> using backend_input_t = typename backend_traits<Backend>::template input_type<T>;
template <backend Backend, class T> using backend_return_t = typename backend_traits<Backend>::template return_type<T>;

template <backend Backend, class T> backend_return_t<Backend, T> get_native(const T& object) {
  return falx::detail::cuda_object(object);
}

/// While a host task that takes one runs on a GPU's queue, that GPU's context is current. The task's event is complete
/// when the work that it put on the stream is.
class interop_handle {
public:
  interop_handle() = delete;

  backend get_backend() const noexcept;

  template <backend Backend> backend_return_t<Backend, queue> get_native_queue() const { return stream(); }
  template <backend Backend> backend_return_t<Backend, device> get_native_device() const { return ordinal(); }
  template <backend Backend> backend_return_t<Backend, context> get_native_context() const { return primary_context(); }

  /// The start of the buffer, whatever the accessor's offset.
  template <backend Backend, class T, int Dimensions, access_mode Mode, access::placeholder IsPlaceholder>
  backend_return_t<Backend, buffer<T, 1>>
  get_native_mem(const accessor<T, Dimensions, Mode, target::device, IsPlaceholder>& elements) const {
    return memory(origin_of(elements).serial);
  }

private:
  friend handler;
  explicit interop_handle(const falx::detail::interop_state& state) : m_state(&state) {}

  CUstream_st* stream() const;
  int ordinal() const;
  CUctx_st* primary_context() const;
  std::uintptr_t memory(std::uint64_t serial) const;

  const falx::detail::interop_state* m_state;
};

} // namespace sycl
