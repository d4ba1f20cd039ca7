// Decides whether a launch may run a faster version of its kernel.
#pragma once

#include <falx/runtime/kernel.hpp>

#include <array>

namespace falx::detail::cuda {

/// The hardware's limits for one part of a grid.
inline constexpr std::array<std::size_t, 3> max_groups{0x7FFFFFFF, 0xFFFF, 0xFFFF};

inline unsigned threads_of(const gpu_work& work) { return work.threads[0] * work.threads[1] * work.threads[2]; }
inline std::size_t groups_of(const gpu_work& work) { return work.groups[0] * work.groups[1] * work.groups[2]; }

/// The most registers that each of `threads` threads on one multiprocessor can have.
unsigned registers_for(std::size_t threads);

/// Whether the registers suffice for all work-groups together, if each thread has so many.
bool runs_at_once(const device& where, const gpu_work& work, unsigned registers);

/// Whether `version` is right for the launch, and pays. `object` is in the device's layout.
bool suits(const kernel_version& version, const device& where, const gpu_work& work, const std::byte* object);

} // namespace falx::detail::cuda
