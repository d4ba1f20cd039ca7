// SPIR-V's built-ins, which LLVM's back end knows by these names, and the calls that falx++ resolves.
#pragma once

#include <falx/core/aspect.hpp>

#include <cstddef>
#include <cstdint>

namespace falx::detail::spirv {

inline constexpr int work_group_scope = 2;
inline constexpr int sub_group_scope = 3;

inline constexpr int reduction = 0;

/// Acquire and release, of local and global memory.
inline constexpr int all_memory = 0x308;

using ballot_words [[clang::ext_vector_type(4)]] = std::uint32_t;

} // namespace falx::detail::spirv

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming)
[[gnu::const]] std::size_t __spirv_BuiltInGlobalInvocationId(int axis);
[[gnu::const]] std::size_t __spirv_BuiltInGlobalSize(int axis);
[[gnu::const]] std::size_t __spirv_BuiltInLocalInvocationId(int axis);
[[gnu::const]] std::size_t __spirv_BuiltInNumWorkgroups(int axis);
[[gnu::const]] std::size_t __spirv_BuiltInWorkgroupId(int axis);
[[gnu::const]] std::size_t __spirv_BuiltInWorkgroupSize(int axis);

void __spirv_ControlBarrier(int waiting_scope, int memory_scope, int semantics);
void __spirv_MemoryBarrier(int scope, int semantics);
bool __spirv_GroupAny(int scope, bool vote);
falx::detail::spirv::ballot_words __spirv_GroupNonUniformBallot(int scope, bool vote);
std::uint32_t __spirv_GroupNonUniformShuffle(int scope, std::uint32_t value, std::uint32_t lane);

/// `kind` is `reduction`. Intel's driver for CPUs gets the scans wrong.
std::uint32_t __spirv_GroupIAdd(int scope, int kind, std::uint32_t value);
std::uint64_t __spirv_GroupIAdd(int scope, int kind, std::uint64_t value);

extern "C" {
/// Whether the kernel's lanes talk to each other. A driver may cut each row of a work-group into sub-groups of its own,
/// so such a kernel is launched with one row, and is told the sides that the program asked for.
[[gnu::const]] bool __falx_has_flat_groups();
[[gnu::const]] std::uint32_t __falx_group_width();
[[gnu::const]] std::uint32_t __falx_group_height();

[[gnu::const]] __attribute__((opencl_local)) std::byte* __falx_local_memory_start();

/// A driver for a CPU cannot tell, since it has one address space.
[[gnu::const]] bool __falx_is_local(const void* pointer);
[[gnu::const]] bool __falx_is_private(const void* pointer);

/// A fence of the work-group that also asks for warps, whose lanes then all pass it together.
void __falx_order_lanes();

/// These go into the kernel table.
void __falx_can_fail();
void __falx_needs_aspect(sycl::aspect needed);

/// Whether the kernel calls __falx_can_fail.
[[gnu::const]] bool __falx_may_fail();

/// Returns from the kernel.
[[noreturn]] void __falx_exit();
}
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)
