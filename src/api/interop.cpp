#include "api/command_group.hpp"
#include "runtime/backend.hpp"

#include <falx/api/memory/usm.hpp>

#include <algorithm>
#include <array>
#include <memory>
#include <ostream>
#include <utility>

namespace falx::detail {
namespace {

const device& expect_backend(const device& where, sycl::backend wanted) {
  require_backend("get_native", where, wanted);
  return where;
}

native_handle retained(const device& owner, native_kind kind, native_handle object) {
  owner.operations->retain(kind, object);
  return object;
}

const device& first_device_of(sycl::backend owner, const char* call) {
  for (const device* each : visible_devices())
    if (each->backend == owner) return *each;
  fail(sycl::errc::backend_mismatch, "%s: that back end has no device. %s", call, describe_device_choice().c_str());
}

struct stand_in {
  const device* where = nullptr;
  native_handle stream = 0;
};
thread_local stand_in current_stand_in;

} // namespace

void stand_in_for_queues(native_action& work, const device& where) {
  work.enqueue = [enqueue = std::move(work.enqueue), &where](native_handle stream) {
    stand_in before = std::exchange(current_stand_in, {&where, stream});
    const auto restore = [](const stand_in* earlier) { current_stand_in = *earlier; };
    const std::unique_ptr<stand_in, decltype(restore)> at_end(&before, restore);
    enqueue(stream);
  };
}

native_handle native_object(sycl::backend wanted, const sycl::platform& subject) {
  return expect_backend(device_of(subject.get_devices().front()), wanted).operations->native_platform();
}

native_handle native_object(sycl::backend wanted, const sycl::device& subject) {
  return native_device(expect_backend(device_of(subject), wanted));
}

native_handle native_object(sycl::backend wanted, const sycl::context& subject) {
  const std::vector<sycl::device> members = subject.get_devices();
  const device& first = expect_backend(device_of(members.front()), wanted);
  return retained(first, native_kind::context, native_context(first));
}

native_handle native_object(sycl::backend wanted, const sycl::queue& subject) {
  const device& where = expect_backend(device_of(subject), wanted);
  if (current_stand_in.where == &where) return retained(where, native_kind::stream, current_stand_in.stream);
  return retained(where, native_kind::stream, native_stream(command_queue_of(subject)));
}

native_handle native_object(sycl::backend wanted, const sycl::event& subject) {
  if (!command_of(subject))
    fail(sycl::errc::invalid, "get_native: the event is default-constructed; use one that a queue gave");
  if (subject.get_backend() != wanted)
    fail(sycl::errc::backend_mismatch, "get_native: the event belongs to another back end; ask get_backend first");
  return retained(first_device_of(wanted, "get_native"), native_kind::event, native_event(*command_of(subject)));
}

sycl::platform platform_from(sycl::backend owner, native_handle object) {
  const device& first = first_device_of(owner, "make_platform");
  if (first.operations->native_platform() != object)
    fail(sycl::errc::invalid, "make_platform: Falx uses only the platform of %s; falx-info says why",
         first.name.c_str());
  return sycl::device(first).get_platform();
}

sycl::context context_from(sycl::backend owner, native_handle object, const sycl::async_handler& on_error) {
  const device& first = first_device_of(owner, "make_context");
  if (native_context(first) != object)
    fail(sycl::errc::invalid, "make_context: Falx cannot adopt a context; work in its own, which get_native gives");
  return sycl::context(sycl::device(first).get_platform(), on_error);
}

sycl::device device_from(sycl::backend owner, native_handle object) {
  for (const device* each : visible_devices())
    if (each->backend == owner && native_device(*each) == object) return sycl::device(*each);
  fail(sycl::errc::invalid, "make_device: no device has the handle %zu. %s", object, describe_device_choice().c_str());
}

sycl::queue queue_from(sycl::backend owner, native_handle stream, const sycl::context& in,
                       const sycl::async_handler& on_error) {
  for (const sycl::device& each : internals::state(in).devices) {
    require_backend("make_queue", device_of(each), owner);
    if (device_of(each).operations->can_adopt_stream(stream))
      return sycl::queue(in, each, on_error, {sycl::property::queue::in_order(), adopted_stream{{}, stream}});
  }
  fail(sycl::errc::invalid,
       "make_queue: the stream belongs to no device of the context; make it in the native context of one");
}

sycl::event event_from(sycl::backend owner, native_handle object, const sycl::context& in) {
  const device& where = device_of(any_device_of(in));
  require_backend("make_event", where, owner);
  if (object == 0) fail(sycl::errc::invalid, "make_event: the native event is null; check that making it succeeded");
  return event_of(adopt_event(where, object, internals::state(in).on_error), where);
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
  return m_stream;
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
