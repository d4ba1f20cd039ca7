// sycl::queue
#pragma once

#include <falx/api/devices/context.hpp>
#include <falx/api/handler.hpp>
#include <falx/api/queue_properties.hpp>

#include <cstddef>
#include <memory>
#include <utility>

namespace sycl {

class queue : public falx::detail::with_identity<queue>,
              public falx::detail::with_info<queue>,
              public falx::detail::with_properties<queue>,
              public falx::detail::queue_extensions {
  using event_list = falx::detail::event_list;
  using unnamed = falx::detail::unnamed;

public:
  FALX_DETAIL_INLINE queue() : queue(device()) {}
  FALX_DETAIL_INLINE explicit queue(const property_list& list) : queue(device(), list) {}
  FALX_DETAIL_INLINE explicit queue(const async_handler& on_error, const property_list& list = {})
      : queue(device(), on_error, list) {}
  explicit queue(const device& where, const property_list& list = {});
  explicit queue(const device& where, const async_handler& on_error, const property_list& list = {});
  explicit queue(const context& owner, const device& where, const property_list& list = {});
  explicit queue(const context& owner, const device& where, const async_handler& on_error,
                 const property_list& list = {});

  template <falx::detail::DeviceSelector Selector>
  explicit queue(const Selector& selector, const property_list& list = {}) : queue(device(selector), list) {}
  template <falx::detail::DeviceSelector Selector>
  explicit queue(const Selector& selector, const async_handler& on_error, const property_list& list = {})
      : queue(device(selector), on_error, list) {}
  template <falx::detail::DeviceSelector Selector>
  explicit queue(const context& owner, const Selector& selector, const property_list& list = {})
      : queue(owner, device(selector), list) {}
  template <falx::detail::DeviceSelector Selector>
  explicit queue(const context& owner, const Selector& selector, const async_handler& on_error,
                 const property_list& list = {})
      : queue(owner, device(selector), on_error, list) {}

  backend get_backend() const noexcept;
  context get_context() const;
  device get_device() const;
  bool is_in_order() const;
  bool is_host() const { return false; } // NOLINT(*-to-static): SYCL 1.2.1's host queues are gone

  template <class CommandGroup> event submit(CommandGroup&& group) {
    handler commands(*m_state);
    group(commands);
    return commands.finish();
  }

  /// The specification lets an implementation ignore the secondary queue.
  template <class CommandGroup> event submit(CommandGroup&& group, const queue& /*secondary*/) { return submit(group); }

  void wait();
  void wait_and_throw();
  void throw_asynchronous();
  bool khr_empty() const;
  bool ext_oneapi_empty() const { return khr_empty(); }
  /// Commands start when they are submitted, so there is nothing to flush.
  void khr_flush() const {}

  template <class Name = unnamed, class Kernel> event single_task(const Kernel& kernel) {
    handler commands(*m_state);
    commands.single_task<Name>(kernel);
    return commands.finish();
  }
  template <class Name = unnamed, class Kernel> event single_task(event_list after, const Kernel& kernel) {
    handler commands(*m_state);
    commands.depends_on(after);
    commands.single_task<Name>(kernel);
    return commands.finish();
  }

  template <class Name = unnamed, falx::detail::PropertyList Properties, class Kernel>
  event single_task(Properties list, const Kernel& kernel) {
    return single_task<Name>({}, list, kernel);
  }
  template <class Name = unnamed, falx::detail::PropertyList Properties, class Kernel>
  event single_task(event_list after, Properties list, const Kernel& kernel) {
    return submit_after(after, [&](handler& commands) { commands.single_task<Name>(list, kernel); });
  }

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are a type and template parameters
#define FALX_DETAIL_PARALLEL_FOR(SPACE, ...)                                                                           \
  template <class Name = unnamed, __VA_ARGS__ class First, class... Rest>                                              \
    requires(!falx::detail::Events<First>)                                                                             \
  event parallel_for(SPACE space, First&& first, Rest&&... rest) {                                                     \
    return launch<Name>(space, {}, std::forward<First>(first), std::forward<Rest>(rest)...);                           \
  }                                                                                                                    \
  template <class Name = unnamed, __VA_ARGS__ class First, class... Rest>                                              \
  event parallel_for(SPACE space, event_list after, First&& first, Rest&&... rest) {                                   \
    return launch<Name>(space, after, std::forward<First>(first), std::forward<Rest>(rest)...);                        \
  }
  // NOLINTEND(bugprone-macro-parentheses)
  FALX_DETAIL_PARALLEL_FOR(range<1>, )
  FALX_DETAIL_PARALLEL_FOR(range<2>, )
  FALX_DETAIL_PARALLEL_FOR(range<3>, )
  FALX_DETAIL_PARALLEL_FOR(nd_range<Dimensions>, int Dimensions, )
#undef FALX_DETAIL_PARALLEL_FOR

  event memcpy(void* to, const void* from, std::size_t bytes, event_list after = {});
  event memset(void* to, int value, std::size_t bytes, event_list after = {});
  event prefetch(const void* memory, std::size_t bytes, event_list after = {});
  event mem_advise(const void* memory, std::size_t bytes, int advice, event_list after = {});

  template <class T> event copy(const T* from, T* to, std::size_t count, event_list after = {}) {
    return memcpy(to, from, falx::detail::checked_bytes("copy", count, sizeof(T)), after);
  }
  template <class T> event fill(void* to, const T& pattern, std::size_t count, event_list after = {}) {
    return submit_after(after, [&](handler& commands) { commands.fill(to, pattern, count); });
  }

  template <falx::detail::DeviceGlobal Global>
  event memcpy(Global& to, const void* from, std::size_t bytes = falx::detail::global_bytes<Global>,
               std::size_t offset = 0, event_list after = {}) {
    return submit_after(after, [&](handler& commands) { commands.memcpy(to, from, bytes, offset); });
  }
  template <falx::detail::DeviceGlobal Global>
  event memcpy(void* to, const Global& from, std::size_t bytes = falx::detail::global_bytes<Global>,
               std::size_t offset = 0, event_list after = {}) {
    return submit_after(after, [&](handler& commands) { commands.memcpy(to, from, bytes, offset); });
  }
  template <falx::detail::DeviceGlobal Global>
  event copy(const falx::detail::global_element<Global>* from, Global& to,
             std::size_t count = falx::detail::global_count<Global>, std::size_t offset = 0, event_list after = {}) {
    return submit_after(after, [&](handler& commands) { commands.copy(from, to, count, offset); });
  }
  template <falx::detail::DeviceGlobal Global>
  event copy(const Global& from, falx::detail::global_element<Global>* to,
             std::size_t count = falx::detail::global_count<Global>, std::size_t offset = 0, event_list after = {}) {
    return submit_after(after, [&](handler& commands) { commands.copy(from, to, count, offset); });
  }

  /// Between a placeholder accessor and another, a pointer or a std::shared_ptr.
  template <class From, class To>
    requires(falx::detail::CommandAccessor<From> || falx::detail::CommandAccessor<To>)
  event copy(From from, To to) {
    return submit([&](handler& commands) { commands.copy(from, to); });
  }
  template <falx::detail::CommandAccessor To> event fill(const To& to, const typename To::value_type& value) {
    return submit([&](handler& commands) { commands.fill(to, value); });
  }
  template <falx::detail::CommandAccessor Accessor> event update_host(const Accessor& elements) {
    return submit([&](handler& commands) { commands.update_host(elements); });
  }

private:
  friend with_identity;
  friend with_properties;
  friend falx::detail::internals;
  const void* identity() const noexcept { return m_state.get(); }
  const property_list& properties() const noexcept;

  template <class CommandGroup> event submit_after(event_list after, const CommandGroup& group) {
    handler commands(*m_state);
    commands.depends_on(after);
    group(commands);
    return commands.finish();
  }

  template <class Name, class Space, class... Rest> event launch(const Space& space, event_list after, Rest&&... rest) {
    handler commands(*m_state);
    commands.depends_on(after);
    commands.launch<Name>(space, std::forward<Rest>(rest)...);
    return commands.finish();
  }

  std::shared_ptr<falx::detail::queue_state> m_state;
};

} // namespace sycl
