// Kernel bundles and sycl::kernel.
#include "api/command_group.hpp"
#include "api/kernel_attributes.hpp"
#include "api/kernel_id.hpp"

#include <falx/api/kernel.hpp>

#include <algorithm>

namespace falx::detail {
namespace {

template <class T> bool contains(const std::vector<T>& list, const T& value) {
  return std::ranges::find(list, value) != list.end();
}

template <class T> void add_new(std::vector<T>& list, const std::vector<T>& more) {
  for (const T& value : more)
    if (!contains(list, value)) list.push_back(value);
}

void check_devices(const sycl::context& owner, const std::vector<sycl::device>& devices) {
  if (devices.empty()) fail(sycl::errc::invalid, "kernel bundle: the list of devices is empty; give at least one");
  for (const sycl::device& member : devices)
    if (!contains(owner.get_devices(), member))
      fail(sycl::errc::invalid, "kernel bundle: %s is not in the context; choose from context::get_devices()",
           device_of(member).name.c_str());
}

/// All devices of a context run the same code.
bool runs_in(const sycl::context& owner, const sycl::kernel_id& kernel) {
  return is_compatible({kernel}, owner.get_devices().front());
}

kernel_attributes attributes_of(const sycl::kernel& subject) { return traits_of(id_of(subject)).attributes; }

} // namespace

bool bundle_contents::has(const sycl::kernel_id& kernel) const noexcept { return contains(kernels, kernel); }
bool bundle_contents::has(const sycl::kernel_id& kernel, const sycl::device& where) const noexcept {
  return has(kernel) && is_compatible({kernel}, where);
}
bool bundle_contents::takes_kernel_handler() const noexcept {
  return std::ranges::any_of(kernels,
                             [](const sycl::kernel_id& kernel) { return traits_of(kernel).takes_kernel_handler; });
}

bundle_contents find_bundle(sycl::bundle_state state, const sycl::context& owner,
                            const std::vector<sycl::device>& devices, const std::vector<sycl::kernel_id>* wanted) {
  check_devices(owner, devices);
  if (state != sycl::bundle_state::executable)
    fail(sycl::errc::invalid,
         "get_kernel_bundle: no device has an online compiler or linker; ask for bundle_state::executable");
  bundle_contents found{owner, {}, {}};
  add_new(found.devices, devices);
  if (wanted == nullptr) {
    found.kernels = sycl::get_kernel_ids();
    std::erase_if(found.kernels, [&](const sycl::kernel_id& kernel) { return !runs_in(owner, kernel); });
    return found;
  }
  add_new(found.kernels, *wanted);
  for (const sycl::kernel_id& kernel : found.kernels)
    if (!runs_in(owner, kernel))
      fail(sycl::errc::invalid,
           "get_kernel_bundle: the program has no code of the kernel %s for %s; check its name and --falx-targets",
           kernel.get_name(), device_of(devices.front()).name.c_str());
  return found;
}

bool bundle_exists(sycl::bundle_state state, const sycl::context& owner, const std::vector<sycl::device>& devices,
                   const std::vector<sycl::kernel_id>* wanted) {
  check_devices(owner, devices);
  const auto runs = [&](const sycl::kernel_id& kernel) { return runs_in(owner, kernel); };
  return state == sycl::bundle_state::executable &&
         (wanted != nullptr ? std::ranges::all_of(*wanted, runs) : std::ranges::any_of(sycl::get_kernel_ids(), runs));
}

bundle_contents join_bundles(const std::vector<bundle_contents>& parts) {
  if (parts.empty()) fail(sycl::errc::invalid, "join: the list of bundles is empty; give at least one");
  bundle_contents joined = parts.front();
  for (const bundle_contents& part : parts) {
    if (part.context != joined.context || !std::ranges::is_permutation(part.devices, joined.devices))
      fail(sycl::errc::invalid, "join: the bundles differ in context or devices; get them all for the same ones");
    add_new(joined.kernels, part.kernels);
  }
  return joined;
}

void fail_online(const char* call) {
  fail(sycl::errc::feature_not_supported,
       "%s: no device has an online compiler or linker; use bundle_state::executable", call);
}

} // namespace falx::detail

namespace sycl {

using falx::detail::attributes_of;
using falx::detail::fail;

#define REFUSE_ONLINE(RESULT, NAME, ...)                                                                               \
  kernel_bundle<bundle_state::RESULT> NAME(const __VA_ARGS__&, const property_list&) {                                 \
    falx::detail::fail_online(#NAME);                                                                                  \
  }                                                                                                                    \
  kernel_bundle<bundle_state::RESULT> NAME(const __VA_ARGS__&, const std::vector<device>&, const property_list&) {     \
    falx::detail::fail_online(#NAME);                                                                                  \
  }
REFUSE_ONLINE(object, compile, kernel_bundle<bundle_state::input>)
REFUSE_ONLINE(executable, build, kernel_bundle<bundle_state::input>)
REFUSE_ONLINE(executable, link, kernel_bundle<bundle_state::object>)
REFUSE_ONLINE(executable, link, std::vector<kernel_bundle<bundle_state::object>>)

void handler::use_kernel_bundle(const kernel_bundle<bundle_state::executable>& bundle) {
  if (bundle.get_context() != m_queue->context)
    fail(errc::invalid,
         "use_kernel_bundle: the bundle is of another context than the queue; get it from queue::get_context()");
  if (!extras().constants.empty())
    fail(errc::invalid, "use_kernel_bundle: the command group has set a specialization constant; use either, not both");
  extras().bundle = bundle;
}

void handler::check_bundle(const falx::detail::kernel_definition& definition) {
  if (!m_extras || !m_extras->bundle || definition.record == nullptr) return; // null before static initialization
  if (const kernel_id name(*definition.record); !m_extras->bundle->has_kernel(name))
    fail(errc::kernel_not_supported,
         "submit: the kernel %s is not in the command group's bundle; get a bundle that has it", name.get_name());
}

kernel::kernel(kernel_bundle<bundle_state::executable> bundle, const kernel_id& name)
    : m_bundle(std::move(bundle)), m_name(name) {
  if (!m_bundle.has_kernel(name))
    fail(errc::invalid, "get_kernel: the kernel %s is not in the bundle; ask has_kernel first", name.get_name());
}

const void* kernel::identity() const noexcept { return &*std::ranges::find(contents_of(m_bundle).kernels, m_name); }

namespace info::kernel {

std::uint32_t num_args::query(const sycl::kernel&) {
  fail(errc::invalid, "kernel::get_info<num_args>: only built-in and interop kernels have it, and Falx has none");
}
std::string attributes::query(const sycl::kernel& subject) { return spell(attributes_of(subject)); }

} // namespace info::kernel

namespace info::kernel_device_specific {

range<3> global_work_size::query(const sycl::kernel&, const sycl::device&) {
  fail(errc::invalid, "kernel::get_info<global_work_size>: only built-in kernels have it, and Falx has none");
}

std::size_t work_group_size::query(const sycl::kernel& subject, const sycl::device& where) {
  return std::min(where.get_info<device::max_work_group_size>(), max_items_of(attributes_of(subject)));
}
std::uint32_t max_num_sub_groups::query(const sycl::kernel& subject, const sycl::device& where) {
  return static_cast<std::uint32_t>(
      falx::detail::ceil_div(work_group_size::query(subject, where), max_sub_group_size::query(subject, where)));
}
std::size_t preferred_work_group_size_multiple::query(const sycl::kernel&, const sycl::device&) {
  return falx::detail::sub_group_size;
}
std::uint32_t max_sub_group_size::query(const sycl::kernel& subject, const sycl::device& where) {
  const std::uint32_t stated = compile_sub_group_size::query(subject, where);
  return stated != 0 ? stated : falx::detail::sub_group_size;
}

// A lower bound.
std::size_t private_mem_size::query(const sycl::kernel&, const sycl::device&) { return 0; }

range<3> compile_work_group_size::query(const sycl::kernel& subject, const sycl::device&) {
  const auto [x, y, z] = attributes_of(subject).required_size;
  return x == 0 ? range<3>(0, 0, 0) : range<3>(x, std::max<std::size_t>(y, 1), std::max<std::size_t>(z, 1));
}
std::uint32_t compile_sub_group_size::query(const sycl::kernel& subject, const sycl::device&) {
  return static_cast<std::uint32_t>(attributes_of(subject).sub_group_size);
}

// No attribute gives it.
std::uint32_t compile_num_sub_groups::query(const sycl::kernel&, const sycl::device&) { return 0; }

} // namespace info::kernel_device_specific
} // namespace sycl
