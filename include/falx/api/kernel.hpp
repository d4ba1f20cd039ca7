// sycl::kernel and its descriptors.
#pragma once

#include <falx/api/kernel_bundle.hpp>

#include <cstddef>
#include <cstdint>
#include <string>

namespace sycl {

class kernel : public falx::detail::with_identity<kernel>, public falx::detail::with_info<kernel> {
public:
  kernel() = delete;

  backend get_backend() const noexcept { return m_bundle.get_backend(); }
  context get_context() const { return m_bundle.get_context(); }
  kernel_bundle<bundle_state::executable> get_kernel_bundle() const { return m_bundle; }

  using with_info::get_info;
  template <class Descriptor> typename Descriptor::return_type get_info(const device& where) const {
    return Descriptor::query(*this, where);
  }

  template <class Descriptor>
  typename Descriptor::return_type ext_oneapi_get_info(const queue& where, const auto&... more) const {
    return Descriptor::query(*this, where, more...);
  }

  friend const kernel_id& id_of(const kernel& subject) noexcept { return subject.m_name; }

private:
  friend with_identity;
  friend kernel_bundle<bundle_state::executable>;
  /// Throws errc::invalid unless `bundle` has the kernel.
  kernel(kernel_bundle<bundle_state::executable> bundle, const kernel_id& name);
  const void* identity() const noexcept;
  auto& owner() noexcept { return m_bundle.m_state; }

  kernel_bundle<bundle_state::executable> m_bundle;
  kernel_id m_name;
};

template <bundle_state State>
kernel kernel_bundle<State>::get_kernel(const kernel_id& name) const
  requires(State == bundle_state::executable)
{
  return {*this, name};
}

namespace info::kernel {
FALX_DETAIL_INFO(sycl::kernel, num_args, std::uint32_t);
FALX_DETAIL_INFO(sycl::kernel, attributes, std::string);
} // namespace info::kernel

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are a name and a type
#define FALX_DETAIL_KERNEL_INFO(NAME, TYPE)                                                                            \
  struct NAME {                                                                                                        \
    using return_type = TYPE;                                                                                          \
    static return_type query(const sycl::kernel& subject, const sycl::device& where);                                  \
  }
// NOLINTEND(bugprone-macro-parentheses)

namespace info::kernel_device_specific {
FALX_DETAIL_KERNEL_INFO(global_work_size, range<3>);
FALX_DETAIL_KERNEL_INFO(work_group_size, std::size_t);
FALX_DETAIL_KERNEL_INFO(compile_work_group_size, range<3>);
FALX_DETAIL_KERNEL_INFO(preferred_work_group_size_multiple, std::size_t);
FALX_DETAIL_KERNEL_INFO(private_mem_size, std::size_t);
FALX_DETAIL_KERNEL_INFO(max_num_sub_groups, std::uint32_t);
FALX_DETAIL_KERNEL_INFO(compile_num_sub_groups, std::uint32_t);
FALX_DETAIL_KERNEL_INFO(max_sub_group_size, std::uint32_t);
FALX_DETAIL_KERNEL_INFO(compile_sub_group_size, std::uint32_t);
} // namespace info::kernel_device_specific

#undef FALX_DETAIL_KERNEL_INFO

} // namespace sycl
