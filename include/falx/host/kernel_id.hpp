// sycl::kernel_id, and the list of the program's kernels.
#pragma once

#include <falx/host/fwd.hpp>
#include <falx/host/identity.hpp>
#include <falx/runtime/kernel.hpp>

#include <vector>

namespace falx::detail {

/// One per kernel name. It is on the list of the program's kernels while it lives.
struct kernel_record {
  explicit kernel_record(const char* name_signature) noexcept;
  kernel_record(const kernel_record&) = delete;
  kernel_record& operator=(const kernel_record&) = delete;
  ~kernel_record();

  const char* signature;
};

template <class Name> inline const kernel_record record_of{signature_of<Name>()};

} // namespace falx::detail

namespace sycl {

class kernel_id : public falx::detail::with_identity<kernel_id> {
public:
  kernel_id() = delete;
  explicit kernel_id(const falx::detail::kernel_record& record) noexcept : m_record(&record) {}

  const char* get_name() const noexcept;

private:
  friend with_identity;
  const void* identity() const noexcept { return m_record; }

  const falx::detail::kernel_record* m_record;
};

template <class KernelName> kernel_id get_kernel_id() { return kernel_id(falx::detail::record_of<KernelName>); }

std::vector<kernel_id> get_kernel_ids();

} // namespace sycl
