// sycl_ext_oneapi_enqueue_functions: commands as free functions that give no event.
#pragma once

#include <falx/api/queue.hpp>
#include <falx/core/properties.hpp>

#include <concepts>
#include <cstddef>
#include <type_traits>
#include <utility>

#define SYCL_EXT_ONEAPI_ENQUEUE_FUNCTIONS 1

namespace falx::detail {

/// What takes a command.
template <class T>
concept QueueOrHandler = std::derived_from<std::remove_cvref_t<T>, sycl::queue> || std::same_as<T, sycl::handler&>;

// The functions take a queue by value in the specification. This spares them the copy.
inline sycl::queue& command_target(const sycl::queue& where) {
  return const_cast<sycl::queue&>(where); // NOLINT(*-const-cast): submitting does not change the handle
}
inline sycl::handler& command_target(sycl::handler& where) { return where; }

template <class Space>
concept LaunchSpace =
    std::same_as<Space, sycl::range<Space::dimensions>> || std::same_as<Space, sycl::nd_range<Space::dimensions>>;

/// `rest` are reductions, or the arguments of a sycl::kernel, which cannot be launched.
template <class Name, class Target, class Space, class Properties, class Kernel, class... Rest>
void enqueue_launch(Target& where, const Space& space, const Properties& list, const Kernel& kernel, Rest&&... rest) {
  if constexpr (std::same_as<Kernel, sycl::kernel>)
    where.template parallel_for<Name>(space, kernel);
  else
    where.template parallel_for<Name>(space, list, std::forward<Rest>(rest)..., kernel);
}

} // namespace falx::detail

namespace sycl::ext::oneapi::experimental {

template <falx::detail::LaunchSpace Space, class Properties = empty_properties_t> class launch_config {
public:
  launch_config(Space space, Properties list = {}) : m_space(space), m_properties(list) {}

  const Space& get_range() const noexcept { return m_space; }
  const Properties& get_properties() const noexcept { return m_properties; }

private:
  Space m_space;
  Properties m_properties;
};

template <class CommandGroup> event submit_with_event(const queue& where, CommandGroup&& group) {
  return falx::detail::command_target(where).submit(std::forward<CommandGroup>(group));
}
template <class CommandGroup, falx::detail::PropertyList Properties>
event submit_with_event(const queue& where, Properties, CommandGroup&& group) {
  return submit_with_event(where, std::forward<CommandGroup>(group));
}
template <class CommandGroup> void submit(const queue& where, CommandGroup&& group) {
  submit_with_event(where, std::forward<CommandGroup>(group));
}
template <class CommandGroup, falx::detail::PropertyList Properties>
void submit(const queue& where, Properties, CommandGroup&& group) {
  submit_with_event(where, std::forward<CommandGroup>(group));
}

template <class Name = falx::detail::unnamed, falx::detail::QueueOrHandler Target, class Kernel>
void single_task(Target&& where, const Kernel& function) {
  falx::detail::command_target(where).template single_task<Name>(function);
}
template <falx::detail::QueueOrHandler Target, class... Arguments>
void single_task(Target&& where, const kernel& object, Arguments&&...) {
  falx::detail::command_target(where).parallel_for(1, object);
}

template <class Name = falx::detail::unnamed, falx::detail::QueueOrHandler Target, int Dimensions, class Kernel,
          class... Rest>
void parallel_for(Target&& where, range<Dimensions> space, const Kernel& function, Rest&&... rest) {
  falx::detail::enqueue_launch<Name>(falx::detail::command_target(where), space, empty_properties_t(), function,
                                     std::forward<Rest>(rest)...);
}
template <class Name = falx::detail::unnamed, falx::detail::QueueOrHandler Target, int Dimensions, class Properties,
          class Kernel, class... Rest>
void parallel_for(Target&& where, launch_config<range<Dimensions>, Properties> config, const Kernel& function,
                  Rest&&... rest) {
  falx::detail::enqueue_launch<Name>(falx::detail::command_target(where), config.get_range(), config.get_properties(),
                                     function, std::forward<Rest>(rest)...);
}

template <class Name = falx::detail::unnamed, falx::detail::QueueOrHandler Target, int Dimensions, class Kernel,
          class... Rest>
void nd_launch(Target&& where, nd_range<Dimensions> space, const Kernel& function, Rest&&... rest) {
  falx::detail::enqueue_launch<Name>(falx::detail::command_target(where), space, empty_properties_t(), function,
                                     std::forward<Rest>(rest)...);
}
template <class Name = falx::detail::unnamed, falx::detail::QueueOrHandler Target, int Dimensions, class Properties,
          class Kernel, class... Rest>
void nd_launch(Target&& where, launch_config<nd_range<Dimensions>, Properties> config, const Kernel& function,
               Rest&&... rest) {
  falx::detail::enqueue_launch<Name>(falx::detail::command_target(where), config.get_range(), config.get_properties(),
                                     function, std::forward<Rest>(rest)...);
}

template <falx::detail::QueueOrHandler Target>
void memcpy(Target&& where, void* to, const void* from, std::size_t bytes) {
  falx::detail::command_target(where).memcpy(to, from, bytes);
}
template <class T, falx::detail::QueueOrHandler Target>
void copy(Target&& where, const T* from, T* to, std::size_t count) {
  falx::detail::command_target(where).copy(from, to, count);
}
template <falx::detail::QueueOrHandler Target> void memset(Target&& where, void* to, int value, std::size_t bytes) {
  falx::detail::command_target(where).memset(to, value, bytes);
}
template <class T, falx::detail::QueueOrHandler Target>
void fill(Target&& where, T* to, const T& pattern, std::size_t count) {
  falx::detail::command_target(where).fill(to, pattern, count);
}
template <falx::detail::QueueOrHandler Target> void prefetch(Target&& where, const void* memory, std::size_t bytes) {
  falx::detail::command_target(where).prefetch(memory, bytes);
}
template <falx::detail::QueueOrHandler Target>
void mem_advise(Target&& where, const void* memory, std::size_t bytes, int advice) {
  falx::detail::command_target(where).mem_advise(memory, bytes, advice);
}

template <class Task> void host_task(handler& commands, Task&& task) { commands.host_task(std::forward<Task>(task)); }
template <class Task> void host_task(const queue& where, Task&& task) {
  submit(where, [&](handler& commands) { commands.host_task(std::forward<Task>(task)); });
}

inline void barrier(handler& commands) { commands.ext_oneapi_barrier(); }
inline void barrier(const queue& where) { falx::detail::command_target(where).ext_oneapi_submit_barrier(); }

inline void partial_barrier(handler& commands, falx::detail::event_list after) { commands.ext_oneapi_barrier(after); }
inline void partial_barrier(const queue& where, falx::detail::event_list after) {
  falx::detail::command_target(where).ext_oneapi_submit_barrier(after);
}

template <falx::detail::QueueOrHandler Target>
void execute_graph(Target&& where, const falx::detail::executable_graph& graph) {
  falx::detail::command_target(where).ext_oneapi_graph(graph);
}

} // namespace sycl::ext::oneapi::experimental
