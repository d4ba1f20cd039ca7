// A GPU thread that fails leaves a report and exits. Unlike a trap, that keeps the context alive.
#pragma once

#include <falx/core/short_text.hpp>
#include <falx/runtime/failure.hpp>
#include <falx/target/nvptx/work_item.hpp>

namespace falx::detail::nvptx {

/// `parts` are joined to the text. The device link looks for the PTX comment to learn which kernels can fail.
[[noreturn, gnu::noinline, gnu::cold]] inline void report_and_exit(failure_channel channel, const item_name& item,
                                                                   const char* const (&parts)[3], const char* file,
                                                                   unsigned line) {
  asm volatile("// falx: can fail");
  if (channel.claimed == nullptr) __builtin_trap();
  if (__atomic_load_n(channel.claimed, __ATOMIC_RELAXED) == 0 &&
      __atomic_exchange_n(channel.claimed, 1U, __ATOMIC_RELAXED) == 0) {
    failure_report& report = *channel.report;
    short_text(report.text) << parts[0] << parts[1] << parts[2];
    short_text(report.file) << file;
    report.line = line;
    report.item = item;
    __atomic_store_n(&report.signature, channel.signature, __ATOMIC_RELEASE);
  }
  asm volatile("exit;");
  __builtin_unreachable();
}

struct failure {
  static constexpr bool is_in_kernel() { return true; }

  [[noreturn]] FALX_DETAIL_INLINE static void fail(const char* text, const char* file, unsigned line) {
    report_and_exit(work_item::channel(), work_item::name(), {text, nullptr, nullptr}, file, line);
  }

  FALX_DETAIL_INLINE static void leave_if_failed() {
    const unsigned* claimed = work_item::channel().claimed;
    if (claimed != nullptr && __atomic_load_n(claimed, __ATOMIC_RELAXED) != 0) asm volatile("exit;");
  }
};

} // namespace falx::detail::nvptx

/// falx++ sends `assert` here.
extern "C" [[clang::sycl_external, noreturn, gnu::weak]] void __falx_assert_fail( // NOLINT(misc-definitions-in-headers)
    const char* condition, const char* file, unsigned line, const char*) {
  using falx::detail::nvptx::work_item;
  falx::detail::nvptx::report_and_exit(work_item::channel(), work_item::name(), {"assertion `", condition, "` failed"},
                                       file, line);
}
