#include "backends/cpu/kernel_scope.hpp"

#include "check/source_lines.hpp"
#include "runtime/failure_text.hpp"
#include "runtime/processor.hpp"

#include <falx/target/cpu/float_mode.hpp>
#include <falx/target/cpu/scheduler.hpp>

#include <pthread.h>

#include <algorithm>
#include <csetjmp>
#include <utility>

namespace falx::detail {
namespace cpu {
namespace {

class kernel_scope;
[[gnu::tls_model("initial-exec")]] constinit thread_local kernel_scope* current = nullptr;

class kernel_scope {
public:
  explicit kernel_scope(const char* signature) : m_signature(signature), m_outer(std::exchange(current, this)) {
    this_item.range_item = static_cast<decltype(this_item.range_item)>(item_name::none);
    this_item.place.group_range[0] = 0;
  }
  kernel_scope(const kernel_scope&) = delete;
  kernel_scope& operator=(const kernel_scope&) = delete;
  ~kernel_scope() { current = m_outer; }

  template <class Work> [[gnu::noinline]] void run(Work work) {
    if (setjmp(m_exit) != 0) std::rethrow_exception(m_error);
    work();
  }

  [[noreturn]] void leave(std::exception_ptr&& error) {
    m_error = std::move(error);
    std::longjmp(m_exit, 1);
  }

  const char* signature() const { return m_signature; }

private:
  const char* m_signature;
  kernel_scope* m_outer;
  default_float_mode m_float_mode;
  std::exception_ptr m_error;
  std::jmp_buf m_exit;
};

} // namespace

void run_tasks_of(const kernel_launch& launch, std::size_t begin, std::size_t end, scratch_memory scratch) {
  kernel_scope(launch.signature).run([&] {
    std::get<cpu_work>(launch.work).run(launch.object.get(), begin, end, scratch);
  });
}

void run_finish_of(const kernel_launch& launch, scratch_memory scratch) {
  if (const auto finish = std::get<cpu_work>(launch.work).finish)
    kernel_scope(launch.signature).run([&] { finish(launch.object.get(), scratch); });
}

void flush_subnormals() noexcept { processor::flush_subnormals(); }

item_name running_item_name() {
  item_name who{static_cast<std::size_t>(this_item.range_item)};
  const group_place& place = this_item.place;
  if (place.group_range[0] == 0) return who; // the kernel has no work-groups
  who.local_linear_id = static_cast<std::size_t>(this_item.number);
  std::ranges::copy(place.group, who.group);
  std::ranges::copy(place.group_range, who.group_range);
  std::ranges::copy(place.local_range, who.local_range);
  std::ranges::copy(place.offset, who.offset);
  return who;
}

const void* private_stack_end() noexcept {
  if (current != nullptr) return this_item.entry_frame;
  thread_local const void* const end = [] {
    pthread_attr_t attributes;
    void* lowest = nullptr;
    std::size_t bytes = 0;
    if (pthread_getattr_np(pthread_self(), &attributes) != 0) return lowest;
    pthread_attr_getstack(&attributes, &lowest, &bytes);
    pthread_attr_destroy(&attributes);
    return static_cast<void*>(static_cast<std::byte*>(lowest) + bytes);
  }();
  return end;
}

std::exception_ptr make_failure(const item_name& item, const std::string& line, const std::string& text) {
  return std::make_exception_ptr(kernel_failure(current != nullptr ? current->signature() : nullptr, item, line, text));
}

void abandon_kernel(std::exception_ptr&& error) {
  if (current == nullptr) std::rethrow_exception(error);
  abandon_work_group(error);
  current->leave(std::move(error));
}

} // namespace cpu

bool is_in_cpu_kernel() noexcept { return cpu::current != nullptr; }

void fail_on_host(const char* text, const char* file, unsigned line) {
  // A statement of its own, so that the strings are freed before the jump.
  std::exception_ptr error = cpu::make_failure(
      cpu::running_item_name(), file != nullptr ? describe_line(file, line) : check::calling_line(), text);
  cpu::abandon_kernel(std::move(error));
}

} // namespace falx::detail

// NOLINTBEGIN(bugprone-reserved-identifier)
extern "C" [[noreturn]] void __assert_fail(const char*, const char*, unsigned, const char*) noexcept;

/// falx++ has the linker send `assert` here.
extern "C" [[noreturn]] void __wrap___assert_fail(const char* condition, const char* file, unsigned line,
                                                  const char* function) noexcept {
  using namespace falx::detail;
  if (!is_in_cpu_kernel()) __assert_fail(condition, file, line, function);
  std::exception_ptr error = cpu::make_failure(cpu::running_item_name(), describe_line(file, line),
                                               "assertion `" + std::string(condition) + "` failed");
  cpu::abandon_kernel(std::move(error));
}
// NOLINTEND(bugprone-reserved-identifier)
