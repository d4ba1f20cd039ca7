// sycl::event
#pragma once

#include <falx/api/devices/device.hpp>
#include <falx/runtime/command.hpp>

#include <concepts>
#include <cstdint>
#include <initializer_list>
#include <memory>
#include <vector>

namespace sycl {

class event : public falx::detail::with_identity<event>, public falx::detail::with_info<event> {
public:
  /// Complete from the start.
  event() noexcept;

  backend get_backend() const noexcept;
  bool is_host() const { return false; } // NOLINT(*-to-static): SYCL 1.2.1's host events are gone

  /// The direct dependencies. Their own lists are empty, so that an event does not keep its whole history.
  std::vector<event> get_wait_list() const;

  void wait() const;
  void wait_and_throw() const;
  static void wait(const std::vector<event>& events);
  static void wait_and_throw(const std::vector<event>& events);

  template <class Descriptor> typename Descriptor::return_type get_profiling_info() const {
    return Descriptor::query(*this);
  }

private:
  friend with_identity;
  friend falx::detail::internals;
  event(falx::detail::command_ptr command, const falx::detail::device* where) noexcept;
  falx::detail::command_ptr& owner() noexcept { return m_command; }
  std::uintptr_t identity() const noexcept { return m_identity; }

  falx::detail::command_ptr m_command;
  std::shared_ptr<const std::vector<falx::detail::command_ptr>> m_wait_list;
  const falx::detail::device* m_device = nullptr; ///< null for the default device
  std::uintptr_t m_identity;                      ///< the address of the command, or an odd number if there is none
};

} // namespace sycl

namespace falx::detail {

template <class T>
concept Events = std::convertible_to<T, sycl::event> || std::convertible_to<T, const std::vector<sycl::event>&>;

/// A parameter that takes one event, a vector of them or a braced list. It must not outlive the call.
class event_list {
public:
  event_list() = default;
  event_list(const sycl::event& one) : m_first(&one), m_count(1) {}
  event_list(const std::vector<sycl::event>& many) : m_first(many.data()), m_count(many.size()) {}
  event_list(std::initializer_list<sycl::event> many) : m_first(std::data(many)), m_count(many.size()) {}
  /// A future, for example. The default argument gives the converted event a place that lasts for the call.
  template <class T>
    requires(!std::same_as<T, sycl::event> && std::convertible_to<const T&, sycl::event>)
  event_list(const T& source, sycl::event&& place = {}) : event_list(place = source) {}

  const sycl::event* begin() const { return m_first; }
  const sycl::event* end() const { return m_first + m_count; }

private:
  // A std::span would cost every file a twentieth of its build, for the concepts of its constructors.
  const sycl::event* m_first = nullptr;
  std::size_t m_count = 0;
};

} // namespace falx::detail
