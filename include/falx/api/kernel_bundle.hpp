// Kernel bundles. Falx compiles ahead of time, so a bundle in any state is a list of kernels with the values of their
// specialization constants. Each kernel is an image of its own.
#pragma once

#include <falx/api/constant_values.hpp>
#include <falx/api/devices/context.hpp>
#include <falx/api/kernel_id.hpp>
#include <falx/kernel/kernel_handler.hpp>

#include <cstdint>
#include <memory>
#include <string>
#include <utility>
#include <vector>

namespace falx::detail {

struct bundle_contents {
  sycl::context context;
  std::vector<sycl::device> devices;
  std::vector<sycl::kernel_id> kernels;
  constant_values constants{};
  /// After a join, each kernel keeps the values of the bundle that it came from. Empty if all have `constants`.
  std::vector<constant_values> constants_by_kernel{};

  const constant_values& constants_of(const sycl::kernel_id& kernel) const;
  void set_constant(constant_key key, const void* value, std::size_t bytes);
  bool has(const sycl::kernel_id& kernel) const noexcept;
  bool has(const sycl::kernel_id& kernel, const sycl::device& where) const noexcept;
  bool takes_kernel_handler() const noexcept;
};

// `wanted` is null for all of the program's kernels. These throw errc::invalid as the specification says.
bundle_contents find_bundle(const sycl::context& owner, const std::vector<sycl::device>& devices,
                            const std::vector<sycl::kernel_id>* wanted);
bool bundle_exists(const sycl::context& owner, const std::vector<sycl::device>& devices,
                   const std::vector<sycl::kernel_id>* wanted);
bundle_contents join_bundles(const std::vector<bundle_contents>& parts);

} // namespace falx::detail

namespace sycl {

template <bundle_state State> class device_image : public falx::detail::with_identity<device_image<State>> {
public:
  device_image() = delete;
  explicit device_image(const kernel_id& only) noexcept : m_kernel(only) {}

  bool has_kernel(const kernel_id& name) const noexcept { return name == m_kernel; }
  bool has_kernel(const kernel_id& name, const device& where) const noexcept {
    return has_kernel(name) && is_compatible({name}, where);
  }

private:
  friend falx::detail::with_identity<device_image>;
  std::size_t identity() const noexcept { return std::hash<kernel_id>{}(m_kernel); }

  kernel_id m_kernel;
};

template <bundle_state State> class kernel_bundle : public falx::detail::with_identity<kernel_bundle<State>> {
public:
  using device_image_iterator = const device_image<State>*;

  kernel_bundle() = delete;
  explicit kernel_bundle(falx::detail::bundle_contents contents) {
    std::vector<device_image<State>> images(contents.kernels.begin(), contents.kernels.end());
    m_state = std::make_shared<state>(state{std::move(contents), std::move(images)});
  }

  bool empty() const noexcept { return m_state->kernels.empty(); }
  backend get_backend() const noexcept { return m_state->context.get_backend(); }
  context get_context() const noexcept { return m_state->context; }
  std::vector<device> get_devices() const noexcept { return m_state->devices; }
  std::vector<kernel_id> get_kernel_ids() const { return m_state->kernels; }

  bool has_kernel(const kernel_id& name) const noexcept { return m_state->has(name); }
  bool has_kernel(const kernel_id& name, const device& where) const noexcept { return m_state->has(name, where); }
  template <class KernelName> bool has_kernel() const noexcept {
    return has_kernel(kernel_id(falx::detail::record_of<KernelName>));
  }
  template <class KernelName> bool has_kernel(const device& where) const noexcept {
    return has_kernel(kernel_id(falx::detail::record_of<KernelName>), where);
  }

  kernel get_kernel(const kernel_id& name) const
    requires(State == bundle_state::executable);
  template <class KernelName>
    requires(State == bundle_state::executable)
  auto get_kernel() const {
    return get_kernel(kernel_id(falx::detail::record_of<KernelName>));
  }

  /// Any kernel that takes a kernel_handler counts as using every constant that a kernel of the program reads.
  bool contains_specialization_constants() const noexcept { return m_state->takes_kernel_handler(); }
  template <auto& SpecName> bool has_specialization_constant() const noexcept {
    return falx::detail::is_read_by_kernels<SpecName> && contains_specialization_constants();
  }
  bool native_specialization_constant() const noexcept { return false; }

  template <auto& SpecName> falx::detail::value_of_constant<SpecName> get_specialization_constant() const {
    return falx::detail::value_or_default<SpecName>(m_state->constants.find(falx::detail::key_of_constant<SpecName>()));
  }
  template <auto& SpecName>
    requires(State == bundle_state::input)
  void set_specialization_constant(falx::detail::value_of_constant<SpecName> value) {
    m_state->set_constant(falx::detail::key_of_constant<SpecName>(), std::addressof(value), sizeof(value));
  }

  device_image_iterator begin() const { return m_state->images.data(); }
  device_image_iterator end() const { return begin() + m_state->images.size(); }

  friend const falx::detail::bundle_contents& contents_of(const kernel_bundle& bundle) noexcept {
    return *bundle.m_state;
  }

private:
  struct state : falx::detail::bundle_contents {
    std::vector<device_image<State>> images;
  };

  friend falx::detail::with_identity<kernel_bundle>;
  friend kernel;
  const void* identity() const noexcept { return m_state.get(); }

  std::shared_ptr<state> m_state;
};

template <bundle_state State>
kernel_bundle<State> get_kernel_bundle(const context& owner, const std::vector<device>& devices) {
  return kernel_bundle<State>(falx::detail::find_bundle(owner, devices, nullptr));
}
template <bundle_state State>
kernel_bundle<State> get_kernel_bundle(const context& owner, const std::vector<device>& devices,
                                       const std::vector<kernel_id>& kernels) {
  return kernel_bundle<State>(falx::detail::find_bundle(owner, devices, &kernels));
}
template <bundle_state State, std::invocable<const device_image<State>&> Selector>
kernel_bundle<State> get_kernel_bundle(const context& owner, const std::vector<device>& devices, Selector selector) {
  falx::detail::bundle_contents contents = falx::detail::find_bundle(owner, devices, nullptr);
  std::erase_if(contents.kernels, [&](const kernel_id& name) { return !selector(device_image<State>(name)); });
  return kernel_bundle<State>(std::move(contents));
}
template <bundle_state State, std::invocable<const device_image<State>&> Selector>
kernel_bundle<State> get_kernel_bundle(const context& owner, Selector selector) {
  return get_kernel_bundle<State>(owner, owner.get_devices(), selector);
}

template <bundle_state State> bool has_kernel_bundle(const context& owner, const std::vector<device>& devices) {
  return falx::detail::bundle_exists(owner, devices, nullptr);
}
template <bundle_state State>
bool has_kernel_bundle(const context& owner, const std::vector<device>& devices,
                       const std::vector<kernel_id>& kernels) {
  return falx::detail::bundle_exists(owner, devices, &kernels);
}

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are a type and a name
#define FALX_DETAIL_SHORT_FORMS(RESULT, NAME)                                                                          \
  template <bundle_state State> RESULT NAME(const context& owner) { return NAME<State>(owner, owner.get_devices()); }  \
  template <bundle_state State> RESULT NAME(const context& owner, const std::vector<kernel_id>& kernels) {             \
    return NAME<State>(owner, owner.get_devices(), kernels);                                                           \
  }                                                                                                                    \
  template <class KernelName, bundle_state State>                                                                      \
  RESULT NAME(const context& owner, const std::vector<device>& devices) {                                              \
    return NAME<State>(owner, devices, std::vector{kernel_id(falx::detail::record_of<KernelName>)});                   \
  }                                                                                                                    \
  template <class KernelName, bundle_state State> RESULT NAME(const context& owner) {                                  \
    return NAME<KernelName, State>(owner, owner.get_devices());                                                        \
  }
// NOLINTEND(bugprone-macro-parentheses)
FALX_DETAIL_SHORT_FORMS(kernel_bundle<State>, get_kernel_bundle)
FALX_DETAIL_SHORT_FORMS(bool, has_kernel_bundle)
#undef FALX_DETAIL_SHORT_FORMS

template <bundle_state State> kernel_bundle<State> join(const std::vector<kernel_bundle<State>>& bundles) {
  std::vector<falx::detail::bundle_contents> parts;
  parts.reserve(bundles.size());
  for (const auto& bundle : bundles) parts.push_back(contents_of(bundle));
  return kernel_bundle<State>(join_bundles(parts));
}

// These fix the values of the specialization constants.
#define FALX_DETAIL_ONLINE(RESULT, NAME, ...)                                                                          \
  kernel_bundle<bundle_state::RESULT> NAME(const __VA_ARGS__&, const property_list& = {});                             \
  kernel_bundle<bundle_state::RESULT> NAME(const __VA_ARGS__&, const std::vector<device>&, const property_list& = {});
FALX_DETAIL_ONLINE(object, compile, kernel_bundle<bundle_state::input>)
FALX_DETAIL_ONLINE(executable, build, kernel_bundle<bundle_state::input>)
FALX_DETAIL_ONLINE(executable, link, kernel_bundle<bundle_state::object>)
FALX_DETAIL_ONLINE(executable, link, std::vector<kernel_bundle<bundle_state::object>>)
#undef FALX_DETAIL_ONLINE

} // namespace sycl
