// sycl::kernel_id, and the list of the program's kernels.
#pragma once

#include <falx/api/fwd.hpp>
#include <falx/api/identity.hpp>
#include <falx/core/config.hpp>
#include <falx/runtime/kernel.hpp>

#include <vector>

namespace falx::detail {

/// One per kernel name.
struct kernel_record {
  const char* signature;
};

template <class Name> constinit inline kernel_record record_of{signature_of<Name>()};

/// While it lives, its kernel is on the list of the program's kernels.
struct kernel_definition {
  kernel_definition(const kernel_record& name, const kernel_attributes& stated, format_set images,
                    bool with_kernel_handler) noexcept;
  kernel_definition(const kernel_definition&) = delete;
  kernel_definition& operator=(const kernel_definition&) = delete;
  ~kernel_definition();

  const kernel_record* record;
  const kernel_attributes* attributes;
  format_set formats;
  bool takes_kernel_handler;
};

/// `Call` is a kernel_call. The priority puts a kernel on the list before any initialiser of the user's asks for it.
template <class Call, bool TakesKernelHandler, format_set Formats = file_formats>
[[gnu::init_priority(101)]] inline const kernel_definition definition_of{
    record_of<typename Call::name>, described::attributes_of<Call>, Formats, TakesKernelHandler};

/// Throws errc::runtime unless the program has a kernel of that name.
const kernel_record& require_defined(const kernel_record& name);

} // namespace falx::detail

namespace sycl {

class kernel_id : public falx::detail::with_identity<kernel_id> {
public:
  kernel_id() = delete;
  explicit kernel_id(const falx::detail::kernel_record& record) noexcept : m_record(&record) {}

  const char* get_name() const noexcept;

private:
  friend with_identity;
  friend falx::detail::internals;
  const void* identity() const noexcept { return m_record; }

  const falx::detail::kernel_record* m_record;
};

template <class KernelName> kernel_id get_kernel_id() {
  return kernel_id(falx::detail::require_defined(falx::detail::record_of<KernelName>));
}

std::vector<kernel_id> get_kernel_ids();

/// False if a kernel's attributes ask for what the device lacks, and for a GPU if its file was built without GPU code.
bool is_compatible(const std::vector<kernel_id>& kernels, const device& where);
template <class KernelName> bool is_compatible(const device& where) {
  return is_compatible({kernel_id(falx::detail::record_of<KernelName>)}, where);
}

} // namespace sycl
