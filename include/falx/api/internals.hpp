// What library code (reductions, algorithms, MPI) may know of the host classes.
#pragma once

#include <falx/api/queue.hpp>
#include <falx/runtime/queue.hpp>

#include <cstddef>
#include <memory>
#include <utility>
#include <vector>

namespace falx::detail {

struct context_state {
  std::vector<sycl::device> devices;
  sycl::async_handler on_error;
  sycl::property_list properties;

  /// Whether `member` is one of the devices, or a sub-device of one.
  bool has(const sycl::device& member) const;
};

/// The last copy of a queue gives the errors that no one has asked for to its handler.
struct queue_state {
  queue_state(sycl::context owner, const device& where, sycl::property_list list, queue_options options);
  queue_state(const queue_state&) = delete;
  queue_state& operator=(const queue_state&) = delete;
  ~queue_state();

  sycl::context context;
  const device* target;
  sycl::property_list properties;
  std::shared_ptr<command_queue> commands;
};

/// The friend of every host class. Use the functions below it.
struct internals {
  static const device& facts(const sycl::device& subject) { return *subject.m_facts; }
  static const context_state& state(const sycl::context& subject) { return *subject.m_state; }
  static queue_state& state(const sycl::queue& subject) { return *subject.m_state; }
  static queue_state& state(const sycl::handler& commands) { return *commands.m_queue; }
  static const command_ptr& command(const sycl::event& subject) { return subject.m_command; }
  static sycl::event event(command_ptr command, const device* where, std::vector<command_ptr> wait_list = {});
  static std::size_t local_bytes(const sycl::handler& commands) { return commands.m_local_bytes; }
  static std::uint32_t scratch_offset(const sycl::handler& commands) { return commands.m_scratch_offset; }
  static std::size_t reserve_local(sycl::handler& commands, std::size_t bytes, std::size_t alignment) {
    return commands.reserve_local(bytes, alignment);
  }
  static const kernel_record& record(const sycl::kernel_id& name) { return *name.m_record; }
  static const std::vector<command_ptr>& dependencies(const sycl::handler& commands) { return commands.m_after; }
  static void set_action(sycl::handler& commands, action&& work) { commands.set_action(std::move(work)); }
  static group_extras& extras(sycl::handler& commands) { return commands.extras(); }
  static std::uint64_t& first_local_serial(sycl::handler& commands) { return commands.m_first_local_serial; }
  template <class... Arguments, class Kernel>
  static decltype(auto) adapt(sycl::handler& commands, const Kernel& kernel) {
    return commands.adapt<Arguments...>(kernel);
  }
  template <class Name, class Properties, class Kernel, class... Arguments>
  static void name_kernel(sycl::handler& commands) {
    commands.name_kernel<Name, Properties, Kernel, Arguments...>();
  }
  static void check_local_range(const sycl::handler& commands, std::span<const std::size_t> local) {
    commands.check_local_range(local);
  }
  static void set_kernel(sycl::handler& commands, kernel_launch&& launch) { commands.set_kernel(std::move(launch)); }
};

inline const device& device_of(const sycl::device& subject) { return internals::facts(subject); }
inline const device& device_of(const sycl::queue& subject) { return *internals::state(subject).target; }
inline const device& device_of(const sycl::handler& commands) { return *internals::state(commands).target; }

inline command_queue& command_queue_of(const sycl::queue& subject) { return *internals::state(subject).commands; }
inline command_queue& command_queue_of(const sycl::handler& commands) { return *internals::state(commands).commands; }

/// Null for a default-constructed event.
inline const command_ptr& command_of(const sycl::event& subject) { return internals::command(subject); }

/// The event of a command that runs on `where`.
sycl::event event_of(command_ptr command, const device& where);

/// The local memory that the command group has reserved so far.
inline std::size_t local_bytes_of(const sycl::handler& commands) { return internals::local_bytes(commands); }

/// Adds to the command group's local memory. Returns the offset from work_item::local_memory().
inline std::size_t reserve_local(sycl::handler& commands, std::size_t bytes, std::size_t alignment) {
  return internals::reserve_local(commands, bytes, alignment);
}

/// `kernel`, or a wrapper that adds the sycl::kernel_handler if it wants one after `Arguments`.
template <class... Arguments, class Kernel> decltype(auto) adapt_kernel(sycl::handler& commands, const Kernel& kernel) {
  return internals::adapt<Arguments...>(commands, kernel);
}

/// Makes `launch` the action of the command group. Placeholder accessors in its object are bound at submission.
inline void set_launch(sycl::handler& commands, kernel_launch launch) {
  internals::set_kernel(commands, std::move(launch));
}

} // namespace falx::detail
