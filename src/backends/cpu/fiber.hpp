// Stacks that a thread can switch between.
#pragma once

#include <boost/context/detail/fcontext.hpp>

#include <cstddef>

namespace falx::detail::cpu {

/// A line of execution of one thread. Switches are announced to AddressSanitizer and ThreadSanitizer if the program
/// has them, which boost::context::fiber can do only when it is itself built for them.
class fiber {
public:
  static constexpr std::size_t stack_bytes = std::size_t{1} << 20U;

  /// The thread's own stack.
  fiber() = default;
  /// A new stack, on which the first switch calls `main`. That must not return. Throws errc::memory_allocation.
  explicit fiber(void (*main)());
  fiber(const fiber&) = delete;
  fiber& operator=(const fiber&) = delete;
  ~fiber();

  /// Suspends this fiber, which must be the running one, until another switches to it.
  void switch_to(fiber& next) noexcept;

  /// The end of the stack, or null for the thread's own.
  const void* stack_end() const {
    return m_mapping == nullptr ? nullptr : static_cast<const std::byte*>(m_stack_bottom) + stack_bytes;
  }

private:
  static void start(boost::context::detail::transfer_t from);
  void arrive(boost::context::detail::transfer_t from) noexcept;

  boost::context::detail::fcontext_t m_context = nullptr;
  fiber* m_target = nullptr; ///< of the latest switch from here
  void (*m_main)() = nullptr;
  std::byte* m_mapping = nullptr;
  bool m_guarded = false;

  const void* m_stack_bottom = nullptr;
  std::size_t m_stack_size = 0;
  void* m_asan_fake_stack = nullptr;
  void* m_tsan_fiber = nullptr;
};

/// Whether `address` is in a frame of the running stack that lies below `end`.
bool is_in_live_frame(const void* address, const void* end) noexcept;

} // namespace falx::detail::cpu
