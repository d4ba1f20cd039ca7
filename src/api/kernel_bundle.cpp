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
    if (!internals::state(owner).has(member))
      fail(sycl::errc::invalid, "kernel bundle: %s is not in the context; choose from context::get_devices()",
           device_of(member).name.c_str());
}

/// All devices of a context run the same code.
bool runs_in(const sycl::context& owner, const sycl::kernel_id& kernel) {
  return is_compatible({kernel}, owner.get_devices().front());
}

/// The kernels of `parts`, which are of one context and at least one.
bundle_contents unite(const std::vector<bundle_contents>& parts, const std::vector<sycl::device>& devices) {
  bundle_contents united{parts.front().context, {}, {}};
  add_new(united.devices, devices);
  for (const bundle_contents& part : parts) {
    for (const auto& [key, value] : part.constants.entries)
      if (united.constants.find(key) == nullptr) united.constants.set(key, value.data(), value.size());
    for (const sycl::kernel_id& kernel : part.kernels) {
      if (united.has(kernel)) continue;
      united.kernels.push_back(kernel);
      united.constants_by_kernel.push_back(part.constants_of(kernel));
    }
  }
  return united;
}

/// What `call`, which is compile, link or build, makes of `parts`.
bundle_contents translate(const char* call, const std::vector<bundle_contents>& parts,
                          const std::vector<sycl::device>& devices) {
  if (parts.empty() || devices.empty())
    fail(sycl::errc::invalid, "%s: the list of %s is empty; give at least one", call,
         parts.empty() ? "bundles" : "devices");
  for (const bundle_contents& part : parts) {
    if (part.context != parts.front().context)
      fail(sycl::errc::invalid, "%s: the bundles differ in context; get them all for the same one", call);
    for (const sycl::device& member : devices)
      if (!contains(part.devices, member))
        fail(sycl::errc::invalid, "%s: a bundle is not for %s; choose from kernel_bundle::get_devices()", call,
             device_of(member).name.c_str());
  }
  return unite(parts, devices);
}

kernel_attributes attributes_of(const sycl::kernel& subject) { return traits_of(id_of(subject)).attributes; }

} // namespace

const constant_values& bundle_contents::constants_of(const sycl::kernel_id& kernel) const {
  if (constants_by_kernel.empty()) return constants;
  return constants_by_kernel.at(static_cast<std::size_t>(std::ranges::find(kernels, kernel) - kernels.begin()));
}

void bundle_contents::set_constant(constant_key key, const void* value, std::size_t bytes) {
  constants.set(key, value, bytes);
  for (constant_values& own : constants_by_kernel) own.set(key, value, bytes);
}

bool bundle_contents::has(const sycl::kernel_id& kernel) const noexcept { return contains(kernels, kernel); }
bool bundle_contents::has(const sycl::kernel_id& kernel, const sycl::device& where) const noexcept {
  return has(kernel) && is_compatible({kernel}, where);
}
bool bundle_contents::takes_kernel_handler() const noexcept {
  return std::ranges::any_of(kernels,
                             [](const sycl::kernel_id& kernel) { return traits_of(kernel).takes_kernel_handler; });
}

bundle_contents find_bundle(const sycl::context& owner, const std::vector<sycl::device>& devices,
                            const std::vector<sycl::kernel_id>* wanted) {
  check_devices(owner, devices);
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

bool bundle_exists(const sycl::context& owner, const std::vector<sycl::device>& devices,
                   const std::vector<sycl::kernel_id>* wanted) {
  check_devices(owner, devices);
  const auto runs = [&](const sycl::kernel_id& kernel) { return runs_in(owner, kernel); };
  return wanted != nullptr ? std::ranges::all_of(*wanted, runs) : std::ranges::any_of(sycl::get_kernel_ids(), runs);
}

bundle_contents join_bundles(const std::vector<bundle_contents>& parts) {
  if (parts.empty()) {
    const sycl::context any;
    return {any, any.get_devices(), {}};
  }
  for (const bundle_contents& part : parts)
    if (part.context != parts.front().context || !std::ranges::is_permutation(part.devices, parts.front().devices))
      fail(sycl::errc::invalid, "join: the bundles differ in context or devices; get them all for the same ones");
  return unite(parts, parts.front().devices);
}

} // namespace falx::detail

namespace sycl {

using falx::detail::attributes_of;
using falx::detail::fail;

namespace {
using input_bundle = kernel_bundle<bundle_state::input>;
using object_bundle = kernel_bundle<bundle_state::object>;
using executable_bundle = kernel_bundle<bundle_state::executable>;
} // namespace

object_bundle compile(const input_bundle& input, const std::vector<device>& devices, const property_list&) {
  return object_bundle(falx::detail::translate("compile", {contents_of(input)}, devices));
}
object_bundle compile(const input_bundle& input, const property_list& list) {
  return compile(input, input.get_devices(), list);
}

executable_bundle build(const input_bundle& input, const std::vector<device>& devices, const property_list&) {
  return executable_bundle(falx::detail::translate("build", {contents_of(input)}, devices));
}
executable_bundle build(const input_bundle& input, const property_list& list) {
  return build(input, input.get_devices(), list);
}

executable_bundle link(const std::vector<object_bundle>& objects, const std::vector<device>& devices,
                       const property_list&) {
  std::vector<falx::detail::bundle_contents> parts;
  parts.reserve(objects.size());
  for (const object_bundle& each : objects) parts.push_back(contents_of(each));
  return executable_bundle(falx::detail::translate("link", parts, devices));
}
executable_bundle link(const std::vector<object_bundle>& objects, const property_list& list) {
  std::vector<device> common = objects.empty() ? std::vector<device>() : objects.front().get_devices();
  for (const object_bundle& each : objects)
    std::erase_if(common, [&](const device& member) { return std::ranges::count(each.get_devices(), member) == 0; });
  return link(objects, common, list);
}
executable_bundle link(const object_bundle& object, const std::vector<device>& devices, const property_list& list) {
  return link(std::vector{object}, devices, list);
}
executable_bundle link(const object_bundle& object, const property_list& list) {
  return link(std::vector{object}, list);
}

void handler::use_kernel_bundle(const kernel_bundle<bundle_state::executable>& bundle) {
  if (bundle.get_context() != m_queue->context)
    fail(errc::invalid,
         "use_kernel_bundle: the bundle is of another context than the queue; get it from queue::get_context()");
  if (!extras().constants.entries.empty())
    fail(errc::invalid, "use_kernel_bundle: the command group has set a specialization constant; use either, not both");
  extras().bundle = bundle;
}

void handler::check_bundle(const falx::detail::kernel_definition& definition) {
  if (!m_extras || !m_extras->bundle || definition.record == nullptr) return; // null before static initialization
  const kernel_id name(*definition.record);
  if (!m_extras->bundle->has_kernel(name))
    fail(errc::kernel_not_supported,
         "submit: the kernel %s is not in the command group's bundle; get a bundle that has it", name.get_name());
  m_extras->constants = contents_of(*m_extras->bundle).constants_of(name);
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
