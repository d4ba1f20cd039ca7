// A thread's stay in a kernel, and the way out of it. That is a jump: kernels fail inside noexcept functions too.
#pragma once

#include <falx/runtime/failure.hpp>
#include <falx/runtime/kernel.hpp>

#include <cstddef>
#include <exception>
#include <string>

namespace falx::detail::cpu {

/// Runs tasks [begin, end) of `launch` as a kernel. Throws what ended it early.
void run_tasks_of(const kernel_launch& launch, std::size_t begin, std::size_t end, scratch_memory scratch);

/// The same for its `finish`.
void run_finish_of(const kernel_launch& launch, scratch_memory scratch);

/// The work-item that this thread is running.
item_name running_item_name();

/// This thread's stack below that address is private memory: the running kernel's part, or outside one all of it.
const void* private_stack_end() noexcept;

/// An error of the running kernel about `item`. `line` may be empty.
std::exception_ptr make_failure(const item_name& item, const std::string& line, const std::string& text);

/// Ends the running kernel's tasks on this thread.
[[noreturn]] void abandon_kernel(std::exception_ptr&& error);

/// The scheduler's part of that. Returns, with `error` untouched, if no work-group is being scheduled.
void abandon_work_group(std::exception_ptr& error) noexcept;

} // namespace falx::detail::cpu
