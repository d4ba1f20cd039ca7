#include <falx/host/internals.hpp>
#include <falx/host/local_accessor.hpp>

#include <atomic>

namespace falx::detail {

std::size_t checked_bytes(const char* call, std::size_t count, std::size_t size) {
  std::size_t bytes = 0;
  if (__builtin_mul_overflow(count, size, &bytes))
    fail(sycl::errc::invalid,
         "%s: %zu elements of %zu bytes are more than a size_t can count; check the size for a negative value", call,
         count, size);
  return bytes;
}

local_origin reserve_local_array(sycl::handler& commands, std::span<const std::size_t> extent, std::size_t size,
                                 std::size_t alignment) {
  static std::atomic<std::uint64_t> serial{0};
  for (const std::size_t length : extent) size = checked_bytes("local_accessor", length, size);
  return {static_cast<std::uint32_t>(reserve_local(commands, size, alignment)), ++serial};
}

} // namespace falx::detail

namespace sycl {

handler::handler(falx::detail::queue_state& owner) : m_queue(&owner), m_device(owner.target) {}
handler::~handler() = default;

void handler::depends_on(falx::detail::event_list events) {
  for (const event& one : events)
    if (const auto& command = falx::detail::command_of(one)) m_after.push_back(command);
}

void handler::memcpy(void* to, const void* from, std::size_t bytes) {
  set_action(falx::detail::copy_action{.to = to, .from = from, .row_bytes = bytes});
}

void handler::memset(void* to, int value, std::size_t bytes) { fill(to, static_cast<std::byte>(value), bytes); }

void handler::fill_bytes(void* to, const void* pattern, std::size_t pattern_bytes, std::size_t count) {
  falx::detail::checked_bytes("fill", count, pattern_bytes);
  const auto* bytes = static_cast<const std::byte*>(pattern);
  set_action(falx::detail::fill_action{to, {bytes, bytes + pattern_bytes}, count});
}

void handler::prefetch(const void* memory, std::size_t bytes) {
  set_action(falx::detail::prefetch_action{memory, bytes});
}
void handler::mem_advise(const void*, std::size_t, int) { set_action({}); }

void handler::set_kernel(falx::detail::kernel_launch&& launch) { set_action(std::move(launch)); }

void handler::set_action(falx::detail::action&& work) {
  if (std::exchange(m_has_action, true))
    falx::detail::fail(
        errc::invalid,
        "submit: the command group already has a kernel, copy or host task; submit each in a group of its own");
  m_action = std::move(work);
}

std::size_t handler::reserve_local(std::size_t bytes, std::size_t alignment) {
  const std::size_t offset = falx::detail::ceil_div(m_local_bytes, alignment) * alignment;
  if (offset < m_local_bytes || __builtin_add_overflow(offset, bytes, &m_local_bytes)) m_local_bytes = SIZE_MAX;
  return offset;
}

event handler::finish() {
  auto command = submit(*m_queue->commands, std::move(m_action), m_after);
  return falx::detail::internals::event(std::move(command), m_device, std::move(m_after));
}

} // namespace sycl
