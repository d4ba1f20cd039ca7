// Contexts, and the exceptions that carry one.
#include <falx/api/internals.hpp>

#include <map>
#include <mutex>

namespace sycl {

using falx::detail::fail;

context::context(const device& member, const property_list& list) : context(member, async_handler(), list) {}
context::context(const device& member, const async_handler& on_error, const property_list& list)
    : context(std::vector{member}, on_error, list) {}
context::context(const platform& whole, const property_list& list) : context(whole.get_devices(), list) {}
context::context(const platform& whole, const async_handler& on_error, const property_list& list)
    : context(whole.get_devices(), on_error, list) {}
context::context(const std::vector<device>& members, const property_list& list)
    : context(members, async_handler(), list) {}

context::context(const std::vector<device>& members, const async_handler& on_error, const property_list& list)
    : m_state(std::make_shared<falx::detail::context_state>(falx::detail::context_state{members, on_error, list})) {
  if (members.empty()) fail(errc::invalid, "context: the list of devices is empty; give at least one");
  for (const device& member : members)
    if (member.get_backend() != get_backend())
      fail(errc::invalid, "context: %s and %s are on different platforms; make a context for each",
           members.front().get_info<info::device::name>().c_str(), member.get_info<info::device::name>().c_str());
}

backend context::get_backend() const noexcept { return m_state->devices.front().get_backend(); }
platform context::get_platform() const { return m_state->devices.front().get_platform(); }
std::vector<device> context::get_devices() const { return m_state->devices; }
const property_list& context::properties() const noexcept { return m_state->properties; }

// The default contexts are never destroyed, so that the destructors of a program's own statics can use them.
context platform::khr_get_default_context() const {
  static std::mutex mutex;
  static auto& contexts = *new std::map<backend, context>;
  const std::scoped_lock lock(mutex);
  if (const auto known = contexts.find(m_backend); known != contexts.end()) return known->second;
  // The CPU serves the host's side of buffers and algorithms, even where ONEAPI_DEVICE_SELECTOR hides it.
  const device cpu(falx::detail::cpu_device());
  return contexts.emplace(m_backend, m_backend == cpu.get_backend() ? context(cpu) : context(*this)).first->second;
}

context platform::ext_oneapi_get_default_context() const { return khr_get_default_context(); }

namespace info::context {

sycl::platform platform::query(const sycl::context& subject) { return subject.get_platform(); }
std::vector<sycl::device> devices::query(const sycl::context& subject) { return subject.get_devices(); }

// All devices of a platform have the same capabilities.
#define AS_FIRST_DEVICE(NAME)                                                                                          \
  NAME::return_type NAME::query(const sycl::context& subject) {                                                        \
    return subject.get_devices().front().get_info<device::NAME>();                                                     \
  }
AS_FIRST_DEVICE(atomic_memory_order_capabilities)
AS_FIRST_DEVICE(atomic_fence_order_capabilities)
AS_FIRST_DEVICE(atomic_memory_scope_capabilities)
AS_FIRST_DEVICE(atomic_fence_scope_capabilities)

} // namespace info::context

exception::exception(context owner, std::error_code code, const std::string& what_arg) : exception(code, what_arg) {
  m_context = std::make_shared<const context>(std::move(owner));
}

exception::exception(context owner, int value, const std::error_category& category, const std::string& what_arg)
    : exception(std::move(owner), std::error_code(value, category), what_arg) {}

context exception::get_context() const {
  if (!has_context()) fail(errc::invalid, "exception::get_context: this exception has none; ask has_context first");
  return *m_context;
}

} // namespace sycl
