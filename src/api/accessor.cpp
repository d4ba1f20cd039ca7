// Binds accessors to command groups and to the host.
#include "api/command_group.hpp"
#include "api/serial.hpp"

#include <falx/api/memory/buffer_properties.hpp>
#include <falx/api/memory/local_accessor.hpp>

#include <algorithm>
#include <bit>

namespace falx::detail {
namespace {

/// No address of any device, so using it faults.
constexpr std::uint64_t unbound_address = 0xFA1C'0B5E'55ED'A000;

/// Most programs have no placeholder, and their kernel objects are never searched.
std::atomic<bool> program_has_placeholders{false};

std::uint64_t flags_of(const access_request& request) { return request.no_init ? buffer_origin::no_init_bit : 0; }

void check_context(const buffer_state& buffer, const sycl::handler& commands) {
  using sycl::property::buffer::context_bound;
  const sycl::property_list& list = buffer.properties;
  if (!list.has_property<context_bound>()) return;
  // The Khronos suite uses such a buffer in another context of the same device.
  const auto is_used = [&](const sycl::device& each) { return &device_of(each) == &device_of(commands); };
  if (std::ranges::none_of(list.get_property<context_bound>().get_context().get_devices(), is_used))
    fail(sycl::errc::invalid, "accessor: the buffer or image has the property context_bound, and that context lacks "
                              "the queue's device; make the queue with that context");
}

void* add_requirement(sycl::handler& commands, const buffer_ptr& buffer, const access_request& request,
                      std::uint64_t serial) {
  check_context(*buffer, commands);
  const bool on_host = request.target == sycl::target::host_task;
  const buffer_use use = buffer->use_for(request, on_host ? cpu_device() : device_of(commands));
  if (!on_host && buffer->region.begin % sub_buffer_alignment != 0)
    fail(sycl::errc::invalid,
         "accessor: the sub-buffer starts at byte %zu of its parent, and a kernel needs a multiple of %zu; move it, or "
         "use a ranged accessor",
         buffer->region.begin, sub_buffer_alignment);
  void* address = buffer->address_for(use);
  internals::extras(commands).requirements.push_back({buffer, use, serial, address});
  return address;
}

struct host_hold {
  buffer_ptr buffer;
  command_ptr end = make_user_event();

  explicit host_hold(buffer_ptr held) : buffer(std::move(held)) {}
  host_hold(const host_hold&) = delete;
  host_hold& operator=(const host_hold&) = delete;
  ~host_hold() { complete_user_event(*end); }
};

} // namespace

buffer_origin bind_accessor(sycl::handler& commands, const buffer_ptr& buffer, const access_request& request) {
  const std::uint64_t serial = next_serial(serial_kind::buffer) | flags_of(request);
  return {add_requirement(commands, buffer, request, serial), serial};
}

buffer_origin make_unbound_origin(std::uint64_t flags) {
  program_has_placeholders.store(true, std::memory_order_relaxed);
  return {std::bit_cast<void*>(unbound_address),
          next_serial(serial_kind::buffer) | buffer_origin::placeholder_bit | flags};
}

buffer_origin make_placeholder(const buffer_ptr& buffer, const access_request& request, std::uint64_t& buffer_id) {
  const buffer_use use = buffer->use_for(request, cpu_device());
  buffer_id = placeholder_id_of(buffer);
  buffer_origin origin = make_unbound_origin(flags_of(request));
  if (request.target == sycl::target::host_task) origin.address = buffer->address_for(use);
  return origin;
}

void* require_placeholder(sycl::handler& commands, const buffer_origin& origin, std::uint64_t buffer_id,
                          const access_request& request) {
  const buffer_ptr buffer = find_buffer(buffer_id);
  if (!buffer)
    fail(sycl::errc::invalid,
         "handler::require: the accessor's buffer has been destroyed; keep it while the accessor is used");
  return add_requirement(commands, buffer, request, origin.serial);
}

buffer_origin bind_host_accessor(const buffer_ptr& buffer, const access_request& request, std::shared_ptr<void>& hold) {
  const buffer_use use = buffer->use_for(request, cpu_device());
  void* address = buffer->address_for(use);
  auto held = std::make_shared<host_hold>(buffer);
  std::vector<command_ptr> after;
  {
    const std::scoped_lock lock(*buffer->storage);
    buffer->storage->prepare(use, after, true);
    buffer->storage->record_host_accessor(use, held->end);
  }
  wait_for_data(after);
  hold = std::move(held);
  return {address, next_serial(serial_kind::buffer) | flags_of(request)};
}

void bind_placeholders(void* object, std::size_t bytes, const object_places& places,
                       std::span<const requirement> bound) {
  if (!program_has_placeholders.load(std::memory_order_relaxed)) return;
  for_each_serial(object, bytes, places, serial_kind::buffer, [&](std::byte* address, std::uint64_t serial) {
    if (std::memcmp(address, &unbound_address, sizeof unbound_address) != 0) return;
    const auto found = std::ranges::find(bound, serial, &requirement::serial);
    if (found == bound.end())
      fail(sycl::errc::kernel_argument,
           "submit: the command holds a placeholder accessor that is not bound to it; call handler::require with it");
    std::memcpy(address, static_cast<const void*>(&found->address), sizeof found->address);
  });
}

void bind_host_task(const host_task_object& task, std::span<requirement> requirements) {
  bind_placeholders(task.object, task.bytes, *task.places, requirements);
  for (requirement& needed : requirements) {
    if (task.interop) {
      const std::size_t offset = needed.use.touched.begin - needed.buffer->region.begin;
      task.state->buffers.emplace_back(needed.serial, static_cast<const std::byte*>(needed.address) - offset);
    } else if (!needed.use.where->shares_host_memory) {
      // Without an interop_handle the task can only mean the host's copy, whatever the accessor's target.
      needed.use.where = &cpu_device();
      void* const on_host = needed.buffer->address_for(needed.use);
      for_each_serial(task.object, task.bytes, *task.places, serial_kind::buffer,
                      [&](std::byte* address, std::uint64_t serial) {
                        if (serial == needed.serial &&
                            std::memcmp(address, static_cast<const void*>(&needed.address), sizeof on_host) == 0)
                          std::memcpy(address, static_cast<const void*>(&on_host), sizeof on_host);
                      });
    }
  }
}

local_origin reserve_local_array(sycl::handler& commands, std::span<const std::size_t> extent, std::size_t size,
                                 std::size_t alignment) {
  for (const std::size_t length : extent) size = checked_bytes("local_accessor", length, size);
  const std::uint64_t serial = next_serial(serial_kind::local);
  if (std::uint64_t& first = internals::first_local_serial(commands); first == 0) first = serial;
  return {static_cast<std::uint32_t>(reserve_local(commands, size, alignment)), serial};
}

} // namespace falx::detail
