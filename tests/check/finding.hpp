#pragma once

#include "support/support.hpp"

#include <string>

namespace falx::test {

/// "file.cpp:12", for the line `offset` lines from the call.
inline std::string line(int offset, std::string file = __builtin_FILE(), int number = __builtin_LINE()) {
  return file.erase(0, file.rfind('/') + 1) + ":" + std::to_string(number + offset);
}

/// Whether the next wait gives an errc::kernel with each of `parts`.
inline ::testing::AssertionResult finds(sycl::queue& queue, std::initializer_list<std::string_view> parts) {
  return throws(sycl::errc::kernel, parts, [&] { queue.wait_and_throw(); });
}

/// What only the CPU device finds.
inline sycl::queue cpu_queue() { return sycl::queue(sycl::cpu_selector_v, rethrow_first); }

} // namespace falx::test
