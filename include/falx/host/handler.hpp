// sycl::handler
#pragma once

#include <falx/host/event.hpp>
#include <falx/host/kernel_id.hpp>
#include <falx/host/launch.hpp>

#include <cstddef>
#include <memory>
#include <type_traits>
#include <utility>
#include <vector>

namespace falx::detail {

struct queue_state;
struct group_extras;

/// The name of a kernel that was given none.
struct unnamed;

template <class Name, class Kernel> using name_or = std::conditional_t<std::is_same_v<Name, unnamed>, Kernel, Name>;

/// Defined in reduction.hpp. The last of `rest` is the kernel, and `Name` may be `unnamed`.
template <class Name> void launch_reductions() = delete;

/// Makes argument-dependent lookup search falx::detail.
struct lookup_base {};

/// `count * size`. Throws errc::invalid, naming `call`, if that overflows.
std::size_t checked_bytes(const char* call, std::size_t count, std::size_t size);

} // namespace falx::detail

namespace sycl {

class handler : falx::detail::lookup_base {
  using unnamed = falx::detail::unnamed;

public:
  handler(const handler&) = delete;
  handler& operator=(const handler&) = delete;
  ~handler();

  void depends_on(falx::detail::event_list events);

  template <class Name = unnamed, class Kernel> void single_task(const Kernel& kernel) {
    using name = falx::detail::name_or<Name, Kernel>;
    set_kernel(falx::detail::make_single_task<name>(*m_device, kernel));
  }

  // One overload for each dimension, so that the range may be a number or a braced list.
  template <class Name = unnamed, class... Rest> void parallel_for(range<1> extent, Rest&&... rest) {
    launch<Name>(extent, std::forward<Rest>(rest)...);
  }
  template <class Name = unnamed, class... Rest> void parallel_for(range<2> extent, Rest&&... rest) {
    launch<Name>(extent, std::forward<Rest>(rest)...);
  }
  template <class Name = unnamed, class... Rest> void parallel_for(range<3> extent, Rest&&... rest) {
    launch<Name>(extent, std::forward<Rest>(rest)...);
  }
  template <class Name = unnamed, int Dimensions, class... Rest>
  void parallel_for(nd_range<Dimensions> space, Rest&&... rest) {
    launch<Name>(space, std::forward<Rest>(rest)...);
  }

  void memcpy(void* to, const void* from, std::size_t bytes);
  void memset(void* to, int value, std::size_t bytes);
  void prefetch(const void* memory, std::size_t bytes);
  /// No advice is defined, so the command only orders others.
  void mem_advise(const void* memory, std::size_t bytes, int advice);

  template <class T> void copy(const T* from, T* to, std::size_t count) {
    memcpy(to, from, falx::detail::checked_bytes("copy", count, sizeof(T)));
  }
  template <class T> void fill(void* to, const T& pattern, std::size_t count) {
    fill_bytes(to, std::addressof(pattern), sizeof(T), count);
  }

private:
  friend queue;
  friend falx::detail::internals;

  explicit handler(falx::detail::queue_state& owner);

  template <class Name, int Dimensions, class Kernel> void launch(range<Dimensions> extent, Kernel&& kernel) {
    launch<Name>(extent, id<Dimensions>(), kernel);
  }
  template <class Name, int Dimensions, class Kernel>
  void launch(range<Dimensions> extent, id<Dimensions> offset, Kernel&& kernel) {
    using name = falx::detail::name_or<Name, std::remove_cvref_t<Kernel>>;
    set_kernel(falx::detail::make_range_launch<name>(*m_device, extent, offset, kernel));
  }
  template <class Name, int Dimensions, class Kernel> void launch(nd_range<Dimensions> space, Kernel&& kernel) {
    using name = falx::detail::name_or<Name, std::remove_cvref_t<Kernel>>;
    set_kernel(falx::detail::make_nd_range_launch<name>(*m_device, space, m_local_bytes, kernel));
  }
  template <class Name, class Space, class First, class Second, class... Rest>
    requires(!std::is_same_v<std::remove_cvref_t<First>, id<Space::dimensions>>)
  void launch(Space space, First&& first, Second&& second, Rest&&... rest) {
    using falx::detail::launch_reductions;
    launch_reductions<Name>(*this, space, std::forward<First>(first), std::forward<Second>(second),
                            std::forward<Rest>(rest)...);
  }

  void fill_bytes(void* to, const void* pattern, std::size_t pattern_bytes, std::size_t count);
  void set_kernel(falx::detail::kernel_launch&& launch);
  void set_action(falx::detail::action&& work);
  std::size_t reserve_local(std::size_t bytes, std::size_t alignment);
  event finish();

  falx::detail::queue_state* m_queue;
  const falx::detail::device* m_device;
  std::size_t m_local_bytes = 0;
  bool m_has_action = false;
  falx::detail::action m_action;
  std::vector<falx::detail::command_ptr> m_after;
};

} // namespace sycl
