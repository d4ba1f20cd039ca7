// A work-item that fails on an OpenCL device leaves a report and returns from its kernel.
#pragma once

#include <falx/core/short_text.hpp>
#include <falx/runtime/failure.hpp>
#include <falx/target/spirv/work_item.hpp>

// NOLINTBEGIN(bugprone-reserved-identifier,misc-definitions-in-headers)

/// The text has three parts. falx++ leads all calls of a kernel to one, and inlines that.
extern "C" [[noreturn, gnu::noinline, gnu::cold]] inline void
__falx_report(const char* first, const char* second, const char* third, const char* file, unsigned line) {
  using namespace falx::detail;
  __falx_can_fail();
  const failure_channel channel = spirv::work_item::channel();
  if (__scoped_atomic_exchange_n(channel.claimed, 1U, __ATOMIC_RELAXED, __MEMORY_SCOPE_DEVICE) == 0) {
    failure_report& report = *channel.report;
    short_text(report.text) << first << second << third;
    short_text(report.file) << file;
    report.line = line;
    report.item = spirv::work_item::name();
    __atomic_store_n(&report.signature, channel.signature, __ATOMIC_RELEASE);
  }
  __falx_exit();
}

/// falx++ sends `assert` here.
extern "C" [[clang::sycl_external, noreturn, gnu::weak]] void
__falx_assert_fail(const char* condition, const char* file, unsigned line, const char*) {
  __falx_report("assertion `", condition, "` failed", file, line);
}

// NOLINTEND(bugprone-reserved-identifier,misc-definitions-in-headers)

namespace falx::detail::spirv {

struct failure {
  static constexpr bool is_in_kernel() { return true; }

  [[noreturn]] FALX_DETAIL_INLINE static void fail(const char* text, const char* file, unsigned line) {
    __falx_report(text, nullptr, nullptr, file, line);
  }

  FALX_DETAIL_INLINE static void leave_if_failed() {
    if (__falx_may_fail() &&
        __scoped_atomic_load_n(work_item::channel().claimed, __ATOMIC_RELAXED, __MEMORY_SCOPE_DEVICE) != 0)
      __falx_exit();
  }
};

} // namespace falx::detail::spirv
