// Barriers, the events of in-order queues, and two-dimensional copies and fills.
#include "api/command_group.hpp"

namespace falx::detail {
namespace {

void expect_in_order(const char* call, const sycl::queue& subject) {
  if (!subject.is_in_order())
    fail(sycl::errc::invalid, "%s: the queue is out of order; make it with property::queue::in_order", call);
}

/// The pitch in bytes.
std::size_t checked_pitch(const char* call, std::size_t pitch, rectangle shape) {
  if (shape.width > pitch)
    fail(sycl::errc::invalid, "%s: rows of %zu elements do not fit in a pitch of %zu; check the order of the arguments",
         call, shape.width, pitch);
  const std::size_t bytes = checked_bytes(call, pitch, shape.element_bytes);
  checked_bytes(call, shape.height, bytes);
  return bytes;
}

} // namespace

// Only sycl::handler and sycl::queue can construct these bases. NOLINTBEGIN(*-static-cast-downcast)
sycl::handler& handler_extensions::self() { return static_cast<sycl::handler&>(*this); }
sycl::queue& queue_extensions::self() { return static_cast<sycl::queue&>(*this); }
const sycl::queue& queue_extensions::self() const { return static_cast<const sycl::queue&>(*this); }
// NOLINTEND(*-static-cast-downcast)

void handler_extensions::ext_oneapi_barrier() { self().set_action(barrier_action{true}); }

void handler_extensions::ext_oneapi_barrier(event_list after) {
  self().depends_on(after);
  self().set_action(barrier_action{false});
}

void handler_extensions::copy_rectangle(void* to, std::size_t to_pitch, const void* from, std::size_t from_pitch,
                                        rectangle shape) {
  constexpr const char* call = "ext_oneapi_copy2d";
  self().set_action(copy_action{.to = to,
                                .from = from,
                                .row_bytes = shape.width * shape.element_bytes,
                                .rows = shape.height,
                                .to_pitch = {checked_pitch(call, to_pitch, shape)},
                                .from_pitch = {checked_pitch(call, from_pitch, shape)}});
}

void handler_extensions::fill_rectangle(void* to, std::size_t pitch, const void* pattern, rectangle shape) {
  const auto* bytes = static_cast<const std::byte*>(pattern);
  self().set_action(fill_action{to,
                                {bytes, bytes + shape.element_bytes},
                                shape.width,
                                shape.height,
                                checked_pitch("ext_oneapi_fill2d", pitch, shape)});
}

void handler_extensions::set_native_command(std::shared_ptr<void> object, std::size_t bytes,
                                            const object_places& places, void (*call)(void*, sycl::interop_handle)) {
  self().set_host_task(std::move(object), bytes, places, true, call);
  std::get<native_action>(self().m_action).is_host_task = false;
}

sycl::event queue_extensions::ext_oneapi_submit_barrier() {
  return self().submit([](sycl::handler& commands) { commands.ext_oneapi_barrier(); });
}

sycl::event queue_extensions::ext_oneapi_submit_barrier(event_list after) {
  return self().submit([&](sycl::handler& commands) { commands.ext_oneapi_barrier(after); });
}

std::optional<sycl::event> queue_extensions::ext_oneapi_get_last_event() const {
  expect_in_order("ext_oneapi_get_last_event", self());
  command_ptr last = last_command(command_queue_of(self()));
  return last ? std::optional(event_of(std::move(last), device_of(self()))) : std::nullopt;
}

void queue_extensions::ext_oneapi_set_external_event(const sycl::event& other) {
  expect_in_order("ext_oneapi_set_external_event", self());
  follow_external(command_queue_of(self()), command_of(other));
}

sycl::event queue_extensions::copy_rectangle(void* to, std::size_t to_pitch, const void* from, std::size_t from_pitch,
                                             rectangle shape, event_list after) {
  return self().submit([&](sycl::handler& commands) {
    commands.depends_on(after);
    commands.copy_rectangle(to, to_pitch, from, from_pitch, shape);
  });
}

sycl::event queue_extensions::fill_rectangle(void* to, std::size_t pitch, const void* pattern, rectangle shape,
                                             event_list after) {
  return self().submit([&](sycl::handler& commands) {
    commands.depends_on(after);
    commands.fill_rectangle(to, pitch, pattern, shape);
  });
}

} // namespace falx::detail
