// The handler's copies and fills.
#include "api/command_group.hpp"
#include "api/service_queues.hpp"

#include <falx/runtime/memory.hpp>

#include <algorithm>

namespace falx::detail {
namespace {

std::size_t bytes_of(const element_box& box) { return box.layout.extent.size() * box.element_bytes; }

/// Rows of bytes.
struct rows {
  std::byte* first;
  sycl::range<3> extent; ///< planes, rows, bytes
  copy_action::pitch pitch;

  explicit rows(const placed_box& placed)
      : first(static_cast<std::byte*>(placed.first)), extent(placed.box.layout.extent) {
    extent[2] *= placed.box.element_bytes;
    pitch.row = placed.box.layout.whole[2] * placed.box.element_bytes;
    pitch.plane = placed.box.layout.whole[1] * pitch.row;
  }

  /// Cuts contiguous memory into the rows of `other`.
  void shape_like(const rows& other) {
    extent = other.extent;
    pitch = {extent[2], extent[1] * extent[2]};
  }

  std::byte* at(std::size_t byte) const {
    const sycl::id<3> index = delinearize(byte, extent);
    return first + index[0] * pitch.plane + index[1] * pitch.row + index[2];
  }
  std::size_t rest_of_row(std::size_t byte) const { return extent[2] - byte % extent[2]; }
};

/// For two boxes of different shapes, which no single strided copy can serve.
host_action copy_in_pieces(const device& where, const rows& from, const rows& to) {
  return {[=, &where] {
    for (std::size_t done = 0; done < from.extent.size();) {
      const std::size_t piece = std::min(from.rest_of_row(done), to.rest_of_row(done));
      transfer_now(where, copy_action{.to = to.at(done), .from = from.at(done), .row_bytes = piece});
      done += piece;
    }
  }};
}

} // namespace
} // namespace falx::detail

namespace sycl {

using falx::detail::copy_action;
using falx::detail::fail;
using falx::detail::placed_box;

void handler::memcpy(void* to, const void* from, std::size_t bytes) {
  set_action(copy_action{.to = to, .from = from, .row_bytes = bytes});
}
void handler::memset(void* to, int value, std::size_t bytes) { fill(to, static_cast<std::byte>(value), bytes); }
void handler::prefetch(const void* memory, std::size_t bytes) {
  set_action(falx::detail::prefetch_action{memory, bytes});
}
void handler::mem_advise(const void*, std::size_t, int) {
  set_action({});
  extras().node_type = ext::oneapi::experimental::node_type::memadvise;
}
void handler::keep(std::shared_ptr<const void> memory) { extras().kept.push_back(std::move(memory)); }

void handler::fill_bytes(void* to, const void* pattern, std::size_t pattern_bytes, std::size_t count) {
  falx::detail::checked_bytes("fill", count, pattern_bytes);
  const auto* bytes = static_cast<const std::byte*>(pattern);
  set_action(falx::detail::fill_action{to, {bytes, bytes + pattern_bytes}, count});
}

// A kernel is not checked as a fill is, so it gets only memory that is known to be there.
bool handler::may_fill_by_kernel(std::size_t alignment) const {
  const auto& fill = std::get<falx::detail::fill_action>(m_action);
  if (m_device->runs_host_code() || reinterpret_cast<std::uintptr_t>(fill.to) % alignment != 0) return false;
  if (m_extras && std::ranges::count(m_extras->requirements, fill.to, &falx::detail::requirement::address) != 0)
    return true;
  const auto known = falx::detail::find_allocation(fill.to);
  if (!known || known->owner != m_device) return false;
  return fill.count * fill.pattern.size() <=
         known->bytes - static_cast<std::size_t>(static_cast<std::byte*>(fill.to) - known->base);
}

placed_box handler::packed(const void* first, const falx::detail::element_box& like) {
  // NOLINTNEXTLINE(*-const-cast): a source is only read
  return {const_cast<void*>(first), {{like.layout.extent, like.layout.extent}, {}, like.element_bytes}};
}

void handler::copy_box(const placed_box& from, const placed_box& to) {
  const std::size_t bytes = falx::detail::bytes_of(from.box);
  const std::size_t room = falx::detail::bytes_of(to.box);
  if (bytes > room)
    fail(errc::invalid, "copy: the source accessor has %zu bytes and the destination only %zu; use a smaller range",
         bytes, room);
  const bool from_is_packed = from.box.layout.is_contiguous();
  const bool to_is_packed = to.box.layout.is_contiguous();
  if (bytes == 0 || (from_is_packed && to_is_packed)) return memcpy(to.first, from.first, bytes);

  falx::detail::rows source(from);
  falx::detail::rows destination(to);
  if (to_is_packed) destination.shape_like(source);
  if (from_is_packed && bytes == room) source.shape_like(destination);
  const range<3> extent = source.extent;
  if (extent != destination.extent) return set_action(falx::detail::copy_in_pieces(*m_device, source, destination));
  set_action(copy_action{to.first, from.first, extent[2], extent[1], extent[0], destination.pitch, source.pitch});
}

void handler::update_host_of(std::uint64_t serial) {
  falx::detail::action work;
  for (falx::detail::requirement& needed : extras().requirements) {
    if (needed.serial != serial) continue;
    needed.use = {&falx::detail::cpu_device(), needed.use.region, needed.use.touched, needed.use.touched};
    const falx::detail::byte_span span = needed.use.touched;
    const std::byte* own = needed.buffer->address_for(needed.use);
    if (std::byte* data = needed.buffer->host_data; data != nullptr && data + span.begin != own) {
      needed.use.writes = true; // transfers may still be reading the program's memory
      work = copy_action{.to = data + span.begin, .from = own, .row_bytes = span.size()};
    }
  }
  set_action(std::move(work));
}

} // namespace sycl
