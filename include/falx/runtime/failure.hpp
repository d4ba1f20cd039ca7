// How a work-item that cannot go on tells libfalx.
#pragma once

#include <cstddef>
#include <cstdint>

namespace falx::detail {

/// Who failed. Axis 0 is SYCL's last dimension.
struct item_name {
  static constexpr std::size_t none = SIZE_MAX;

  std::size_t range_item = none; ///< the linear id in a `range` kernel; then the rest does not count
  std::size_t local_linear_id = none;
  std::size_t group[3]{};
  std::size_t group_range[3]{};
  std::size_t local_range[3]{};
  std::size_t offset[3]{};
};

/// Host memory that the first GPU thread to fail fills in. Longer texts are cut.
struct failure_report {
  char text[512];
  char file[256];
  unsigned line;
  item_name item;
  const char* signature; ///< the kernel's; written last
};

/// All null in a kernel that cannot fail.
struct failure_channel {
  unsigned* claimed; ///< device memory, 0 until a thread has the report to itself
  failure_report* report;
  const char* signature;
};

/// Whether this thread is running a kernel for the CPU device. The answer does not change within a function.
[[gnu::const]] bool is_in_cpu_kernel() noexcept;

/// Abandons the CPU kernel that this thread runs, without unwinding it, and gives its queue an errc::kernel. Outside a
/// kernel it throws that error. With a null `file`, the source line comes from the program's debug information.
[[noreturn, gnu::cold]] void fail_on_host(const char* text, const char* file, unsigned line);

/// Turns on libfalx's part of checked mode, for the whole process.
bool enable_checks() noexcept;

} // namespace falx::detail
