#include "backends/cpu/fiber.hpp"

#include "backends/cpu/aligned_buffer.hpp"

#include <falx/core/exception.hpp>

#include <sys/mman.h>

#include <atomic>
#include <cerrno>
#include <system_error>

// Null unless the program is linked with that sanitizer.
// NOLINTBEGIN(bugprone-reserved-identifier)
extern "C" {
[[gnu::weak]] void __sanitizer_start_switch_fiber(void** fake_stack, const void* bottom, std::size_t size);
[[gnu::weak]] void __sanitizer_finish_switch_fiber(void* fake_stack, const void** bottom, std::size_t* size);
[[gnu::weak]] void __asan_unpoison_memory_region(const volatile void* address, std::size_t size);
[[gnu::weak]] void* __asan_get_current_fake_stack();
[[gnu::weak]] void* __asan_addr_is_in_fake_stack(void* fake_stack, const void* address, void** begin, void** end);
[[gnu::weak]] void* __tsan_get_current_fiber();
[[gnu::weak]] void* __tsan_create_fiber(unsigned flags);
[[gnu::weak]] void __tsan_destroy_fiber(void* fiber);
[[gnu::weak]] void __tsan_switch_to_fiber(void* fiber, unsigned flags);
}
// NOLINTEND(bugprone-reserved-identifier)

namespace falx::detail::cpu {
namespace {

namespace context = boost::context::detail;

constexpr std::size_t guard_bytes = std::size_t{64} << 10U;
constexpr std::size_t mapping_bytes = guard_bytes + fiber::stack_bytes;

// A guard splits a mapping in two, and Linux allows a process 65,530 by default. Guards may use half of those; stacks
// beyond that go without, and merge into one mapping.
constexpr int guard_limit = 16384;
std::atomic<int> guards{0};

bool install_guard(std::byte* mapping) {
  if (guards.fetch_add(1) < guard_limit && mprotect(mapping, guard_bytes, PROT_NONE) == 0) return true;
  --guards;
  return false;
}

/// Stacks that all began at the same offset in a page would fight for a few sets of the cache.
std::size_t next_stagger() {
  thread_local std::size_t stacks = 0;
  return (stacks++ * 7 * 64) % (std::size_t{32} << 10U);
}

} // namespace

fiber::fiber(void (*main)()) : m_main(main), m_stack_size(stack_bytes) {
  void* mapping = mmap(nullptr, mapping_bytes, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
  if (mapping == MAP_FAILED)
    fail(sycl::errc::memory_allocation,
         "no stack of %zu bytes for a work-item that waits at a barrier (%s): use smaller work-groups, or raise the "
         "limit on virtual memory",
         stack_bytes, std::generic_category().message(errno).c_str());
  m_mapping = static_cast<std::byte*>(mapping);
  madvise(mapping, mapping_bytes, MADV_NOHUGEPAGE);
  m_guarded = install_guard(m_mapping);
  m_stack_bottom = m_mapping + guard_bytes;
  const std::size_t usable = stack_bytes - next_stagger();
  m_context = context::make_fcontext(m_mapping + guard_bytes + usable, usable, &start);
  if (__tsan_create_fiber != nullptr) m_tsan_fiber = __tsan_create_fiber(0);
}

fiber::~fiber() {
  if (m_mapping == nullptr) return;
  if (__tsan_destroy_fiber != nullptr) __tsan_destroy_fiber(m_tsan_fiber);
  if (__asan_unpoison_memory_region != nullptr) __asan_unpoison_memory_region(m_stack_bottom, m_stack_size);
  munmap(m_mapping, mapping_bytes);
  if (m_guarded) --guards;
}

void fiber::switch_to(fiber& next) noexcept {
  m_target = &next;
  if (__sanitizer_start_switch_fiber != nullptr)
    __sanitizer_start_switch_fiber(&m_asan_fake_stack, next.m_stack_bottom, next.m_stack_size);
  if (__tsan_switch_to_fiber != nullptr) {
    m_tsan_fiber = __tsan_get_current_fiber();
    __tsan_switch_to_fiber(next.m_tsan_fiber, 0);
  }
  arrive(context::jump_fcontext(next.m_context, this));
}

void fiber::start(context::transfer_t from) {
  fiber& self = *static_cast<fiber*>(from.data)->m_target;
  self.arrive(from);
  self.m_main();
}

void fiber::arrive(context::transfer_t from) noexcept {
  fiber& previous = *static_cast<fiber*>(from.data);
  previous.m_context = from.fctx;
  if (__sanitizer_finish_switch_fiber != nullptr)
    __sanitizer_finish_switch_fiber(m_asan_fake_stack, &previous.m_stack_bottom, &previous.m_stack_size);
}

bool is_in_live_frame(const void* address, const void* end) noexcept {
  // AddressSanitizer moves variables off the stack, and remembers where their frame is.
  if (__asan_addr_is_in_fake_stack != nullptr)
    if (const void* frame = __asan_addr_is_in_fake_stack(__asan_get_current_fake_stack(), address, nullptr, nullptr))
      return lies_in(frame, nullptr, end);
  return lies_in(address, __builtin_frame_address(0), end);
}

} // namespace falx::detail::cpu
