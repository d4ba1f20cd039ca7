// The commands of OpenCL that make up one action.
#pragma once

#include "backends/opencl/driver.hpp"

#include <falx/runtime/command.hpp>

#include <span>

namespace falx::detail::opencl {

/// Appends to a queue that is in order, and keeps the first event and the last.
class command_writer {
public:
  command_writer(cl_command_queue queue, std::vector<cl_event> after) : m_queue(queue), m_after(std::move(after)) {}

  /// Calls one of the clEnqueue functions, with the arguments between the queue and the events.
  template <class Function, class... Arguments>
  void enqueue(const char* doing, Function function, Arguments... arguments) {
    cl_event made = nullptr;
    check(function(m_queue, arguments..., static_cast<cl_uint>(m_after.size()),
                   m_after.empty() ? nullptr : m_after.data(), &made),
          doing);
    m_after.clear();
    (first ? last : first).reset(made);
  }

  void copy(const copy_action& work);
  void fill(const fill_action& work);
  void clear(void* memory, std::size_t bytes);

  owned<cl_event> first;
  owned<cl_event> last; ///< null if that is the first

private:
  void copy(void* to, const void* from, std::size_t bytes);
  void fill_row(std::byte* to, std::span<const std::byte> pattern, std::size_t bytes);

  cl_command_queue m_queue;
  std::vector<cl_event> m_after;
};

} // namespace falx::detail::opencl
