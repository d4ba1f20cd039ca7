// Errors from kernels, and the question of where code runs.
#pragma once

#include <falx/core/config.hpp>

#include <concepts>

#if FALX_DETAIL_GPU_PASS
#include <falx/target/nvptx/failure.hpp>
#elif FALX_DETAIL_SPIRV_PASS
#include <falx/target/spirv/failure.hpp>
#else
#include <falx/target/cpu/failure.hpp>
#endif

namespace falx::detail {

template <class T>
concept FailureTarget = requires(const char* text) {
  { T::is_in_kernel() } -> std::same_as<bool>;
  /// Does not return: see fail_on_host().
  T::fail(text, text, 1U);
  /// For a loop that waits for another work-group: ends the caller if the kernel has failed, as that may never come.
  T::leave_if_failed();
};

namespace target {
#if FALX_DETAIL_GPU_PASS
using failure = nvptx::failure;
#elif FALX_DETAIL_SPIRV_PASS
using failure = spirv::failure;
#else
using failure = cpu::failure;
#endif
static_assert(FailureTarget<failure>);
} // namespace target

} // namespace falx::detail
