#include "api/buffer_state.hpp"

#include "api/service_queues.hpp"

#include <falx/api/handler.hpp>
#include <falx/api/memory/buffer_properties.hpp>

#include <algorithm>
#include <cstdio>
#include <cstring>
#include <unordered_map>

namespace falx::detail {
namespace {

/// The buffers that placeholders were made from.
struct buffer_directory {
  std::mutex mutex;
  std::uint64_t last_id = 0;
  std::unordered_map<std::uint64_t, std::weak_ptr<buffer_state>> buffers;
};

buffer_directory& directory() {
  static auto& instance = *new buffer_directory; // outlives buffers with static storage
  return instance;
}

std::size_t bytes_of(const char* call, const element_box& shape) {
  std::size_t bytes = shape.element_bytes;
  for (int d = 0; d < 3; ++d) bytes = checked_bytes(call, shape.layout.extent[d], bytes);
  return bytes;
}

/// From the first element of `box` to its last.
byte_span checked_span(const char* call, const element_box& box, std::size_t start) {
  const auto& [extent, whole] = box.layout;
  for (int d = 0; d < 3; ++d)
    if (extent[d] > whole[d] || box.offset[d] > whole[d] - extent[d])
      fail(sycl::errc::invalid,
           "%s: a range of %zu at offset %zu does not fit in the buffer's %zu; use a smaller range or offset", call,
           extent[d], box.offset[d], whole[d]);
  if (extent.size() == 0) {
    const std::size_t place = start + std::min(box.layout.offset_of(box.offset), whole.size()) * box.element_bytes;
    return {place, place};
  }
  const std::size_t first = box.layout.offset_of(box.offset);
  const std::size_t last = first + box.layout.offset_of(sycl::id<3>(extent) - 1);
  return {start + first * box.element_bytes, start + (last + 1) * box.element_bytes};
}

} // namespace

buffer_use buffer_state::use_of_all(sycl::access_mode mode, const device& where) const {
  using enum sycl::access_mode;
  // An empty buffer still orders its commands.
  const byte_span ordering = parent || region.size() != 0 ? region : byte_span{0, 1};
  return {&where, ordering, region, region, mode == discard_write || mode == discard_read_write, mode != read};
}

buffer_use buffer_state::use_for(const access_request& request, const device& where) const {
  if (request.no_init && request.mode == sycl::access_mode::read)
    fail(sycl::errc::invalid, "accessor: no_init with access_mode::read leaves nothing to read; drop one of them");
  buffer_use use = use_of_all(request.mode, where);
  use.touched = checked_span("accessor", request.box, region.begin);
  use.discards = (use.discards || request.no_init) && request.box.layout.is_contiguous();
  // Kernels do reach outside their range through get_pointer(), and other implementations let them.
  if (request.target == sycl::target::host_buffer) use.reach = use.touched;
  return use;
}

std::byte* buffer_state::address_for(const buffer_use& use) const {
  const std::scoped_lock lock(*storage);
  return storage->address_on(*use.where) + use.touched.begin;
}

buffer_state::~buffer_state() {
  if (placeholder_id != 0) {
    const std::scoped_lock lock(directory().mutex);
    directory().buffers.erase(placeholder_id);
  }
  try {
    if (deliver) write_last_contents();
  } catch (const std::exception& error) {
    static_cast<void>(std::fprintf(stderr, "falx: a buffer's data could not be written back: %s\n", error.what()));
  }
}

void buffer_state::write_last_contents() {
  const buffer_use use = use_of_all(sycl::access_mode::read, cpu_device());
  std::vector<command_ptr> after;
  {
    const std::scoped_lock lock(*storage);
    if (!write_back.value_or(storage->was_written())) return;
    storage->prepare(use, after, true);
  }
  wait_for_data(after);
  deliver(address_for(use));
}

void wait_for_data(std::span<const command_ptr> commands) {
  for (const command_ptr& command : commands) wait(*command);
  report_transfer_errors();
}

buffer_ptr make_buffer_state(buffer_setup setup, const sycl::property_list& properties) {
  const std::size_t bytes = bytes_of("buffer", setup.shape);
  auto state = std::make_shared<buffer_state>();
  using sycl::property::buffer::use_mutex;
  std::mutex* const shared =
      properties.has_property<use_mutex>() ? properties.get_property<use_mutex>().get_mutex_ptr() : nullptr;
  // The program may change its memory whenever it has the mutex, so that memory must be the host's copy.
  const bool uses_host_pointer =
      properties.has_property<sycl::property::buffer::use_host_ptr>() || (shared != nullptr && setup.in_place);
  state->storage = std::make_shared<buffer_storage>(setup, bytes, uses_host_pointer, shared);
  state->region = {0, bytes};
  state->properties = properties;
  if (setup.write_back && setup.data != nullptr) {
    state->host_data = static_cast<std::byte*>(const_cast<void*>(setup.data)); // NOLINT(*-const-cast): it came as T*
    state->deliver = [to = state->host_data, bytes](const void* from) {
      if (from != to && bytes != 0) std::memcpy(to, from, bytes);
    };
  }
  return state;
}

buffer_ptr make_sub_buffer_state(const buffer_ptr& parent, const element_box& part) {
  if (parent->parent)
    fail(sycl::errc::invalid, "buffer: the parent is itself a sub-buffer; start from the whole buffer");
  const byte_span region = checked_span("sub-buffer", part, 0);
  if (!part.layout.is_contiguous())
    fail(sycl::errc::invalid,
         "sub-buffer: its %zu elements are not contiguous in the parent; take whole rows, or use a ranged accessor",
         part.layout.extent.size());
  auto state = std::make_shared<buffer_state>();
  state->parent = parent;
  state->storage = parent->storage;
  state->region = region;
  state->properties = parent->properties;
  state->host_data = parent->host_data;
  return state;
}

void reinterpret_buffer(buffer_state& buffer, const element_box& shape, std::size_t alignment) {
  if (const std::size_t bytes = bytes_of("buffer::reinterpret", shape); bytes != buffer.region.size())
    fail(sycl::errc::invalid,
         "buffer::reinterpret: %zu elements of %zu bytes are not the buffer's %zu bytes; the sizes must be equal",
         shape.layout.extent.size(), shape.element_bytes, buffer.region.size());
  const std::scoped_lock lock(*buffer.storage);
  buffer.storage->require_alignment(alignment);
}

bool is_sub_buffer(const buffer_state& buffer) noexcept { return buffer.parent != nullptr; }
const sycl::property_list& properties_of(const buffer_state& buffer) noexcept { return buffer.properties; }

// A program that sends the result elsewhere, or nowhere, expects its input to stay as it was.
void set_final_data(buffer_state& buffer, std::function<void(const void*)> deliver) {
  const std::scoped_lock lock(*buffer.storage);
  if (buffer.host_data != nullptr && !buffer.parent) buffer.storage->leave_host_data();
  buffer.deliver = std::move(deliver);
}

void set_write_back(buffer_state& buffer, bool wanted) {
  const std::scoped_lock lock(*buffer.storage);
  if (buffer.host_data != nullptr && !buffer.parent && !wanted) buffer.storage->leave_host_data();
  buffer.write_back = wanted;
}

std::uint64_t placeholder_id_of(const buffer_ptr& buffer) {
  const std::scoped_lock lock(directory().mutex);
  if (buffer->placeholder_id == 0) {
    buffer->placeholder_id = ++directory().last_id;
    directory().buffers.emplace(buffer->placeholder_id, buffer);
  }
  return buffer->placeholder_id;
}

buffer_ptr find_buffer(std::uint64_t placeholder_id) {
  const std::scoped_lock lock(directory().mutex);
  const auto found = directory().buffers.find(placeholder_id);
  return found == directory().buffers.end() ? nullptr : found->second.lock();
}

// In the order of their addresses, so that two threads cannot wait for each other.
buffer_locks::buffer_locks(std::span<const requirement> requirements)
    : m_many(requirements.size() > m_few.size() ? requirements.size() : 0),
      m_locked(m_many.empty() ? m_few.data() : m_many.data(), requirements.size()) {
  std::ranges::transform(requirements, m_locked.begin(),
                         [](const requirement& needed) { return needed.buffer->storage.get(); });
  std::ranges::sort(m_locked);
  m_locked = {m_locked.begin(), std::ranges::unique(m_locked).begin()};
  for (buffer_storage* each : m_locked) each->lock();
}

buffer_locks::~buffer_locks() {
  for (buffer_storage* each : m_locked) each->unlock();
}

std::vector<command_ptr> lease_buffers(std::span<const requirement> requirements, const command_ptr& end) {
  std::vector<command_ptr> after;
  const buffer_locks locks(requirements);
  for (const requirement& needed : requirements) needed.buffer->storage->prepare(needed.use, after);
  for (const requirement& needed : requirements) needed.buffer->storage->record_user_event(needed.use, end);
  std::erase(after, end); // it may hold one of them already
  return after;
}

} // namespace falx::detail
