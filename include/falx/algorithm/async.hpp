// The algorithms that return before they are done.
#pragma once

#include <falx/algorithm/ops/reduce.hpp>
#include <falx/algorithm/ops/scan.hpp>
#include <falx/algorithm/ops/sort.hpp>
#include <falx/algorithm/ops/transform.hpp>
#include <falx/api/internals.hpp>

#include <cstddef>
#include <tuple>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

namespace falx::detail::algo {

/// The end of an algorithm, and what its blocking form returns. Dropping it does not wait, and harms nothing.
template <class Result> class future {
public:
  future(sycl::event done, Result result) : m_done(std::move(done)), m_result(std::move(result)) {}

  [[nodiscard]] sycl::event event() const { return m_done; }
  operator sycl::event() const { return m_done; }

  /// Gives asynchronous errors to the queue's handler.
  void wait() const { event().wait_and_throw(); }

  auto get() const {
    wait();
    if constexpr (is_instance<Result, pending>)
      return *m_result.address();
    else if constexpr (!std::is_same_v<Result, std::monostate>)
      return m_result;
  }

private:
  sycl::event m_done;
  Result m_result;
};

template <class T>
concept Dependency = std::is_convertible_v<T, sycl::event> || std::is_same_v<T, std::vector<sycl::event>>;

/// Calls `algorithm(policy, arguments...)` without the dependencies at the end of `arguments`, and has it follow them.
template <class Algorithm, class... Arguments>
auto defer(const policy<device_side>& exec, Algorithm algorithm, const Arguments&... arguments) {
  deferral plan;
  const auto follow = [&]<class T>([[maybe_unused]] const T& argument) {
    if constexpr (std::is_same_v<T, std::vector<sycl::event>>) {
      for (const sycl::event& earlier : argument) plan.after.push_back(command_of(earlier));
    } else if constexpr (Dependency<T>) {
      plan.after.push_back(command_of(argument));
    }
  };
  (follow(arguments), ...);

  const policy<device_side> deferring({side_of(exec).chosen, &plan});
  constexpr std::size_t leading = ((Dependency<Arguments> ? 0 : 1) + ...);
  auto result = [&]<std::size_t... I>(std::index_sequence<I...>) {
    const auto all = std::tie(arguments...);
    static_assert(!(Dependency<std::tuple_element_t<I, std::tuple<std::decay_t<Arguments>...>>> || ...),
                  "the dependencies of an asynchronous algorithm come after all its other arguments");
    if constexpr (std::is_void_v<decltype(algorithm(deferring, std::get<I>(all)...))>) {
      algorithm(deferring, std::get<I>(all)...);
      return std::monostate{};
    } else {
      return algorithm(deferring, std::get<I>(all)...);
    }
  }(std::make_index_sequence<leading>{});
  return future<decltype(result)>(std::move(plan.done), std::move(result));
}

} // namespace falx::detail::algo

namespace oneapi::dpl::experimental {

// Each takes the arguments of its blocking form, and then any number of events, futures and vectors of events.

template <class... Arguments>
auto copy_async(const falx_detail::policy<falx_detail::device_side>& exec, const Arguments&... arguments) {
  return falx_detail::defer(exec, [](const auto&... all) { return dpl::copy(all...); }, arguments...);
}

template <class... Arguments>
auto exclusive_scan_async(const falx_detail::policy<falx_detail::device_side>& exec, const Arguments&... arguments) {
  return falx_detail::defer(exec, [](const auto&... all) { return dpl::exclusive_scan(all...); }, arguments...);
}

template <class... Arguments>
auto fill_async(const falx_detail::policy<falx_detail::device_side>& exec, const Arguments&... arguments) {
  return falx_detail::defer(exec, [](const auto&... all) { return dpl::fill(all...); }, arguments...);
}

template <class... Arguments>
auto for_each_async(const falx_detail::policy<falx_detail::device_side>& exec, const Arguments&... arguments) {
  return falx_detail::defer(exec, [](const auto&... all) { return dpl::for_each(all...); }, arguments...);
}

template <class... Arguments>
auto inclusive_scan_async(const falx_detail::policy<falx_detail::device_side>& exec, const Arguments&... arguments) {
  return falx_detail::defer(exec, [](const auto&... all) { return dpl::inclusive_scan(all...); }, arguments...);
}

template <class... Arguments>
auto reduce_async(const falx_detail::policy<falx_detail::device_side>& exec, const Arguments&... arguments) {
  return falx_detail::defer(exec, [](const auto&... all) { return falx_detail::start_reduce(all...); }, arguments...);
}

template <class... Arguments>
auto sort_async(const falx_detail::policy<falx_detail::device_side>& exec, const Arguments&... arguments) {
  return falx_detail::defer(exec, [](const auto&... all) { return dpl::sort(all...); }, arguments...);
}

template <class... Arguments>
auto transform_async(const falx_detail::policy<falx_detail::device_side>& exec, const Arguments&... arguments) {
  return falx_detail::defer(exec, [](const auto&... all) { return dpl::transform(all...); }, arguments...);
}

template <class... Arguments>
auto transform_exclusive_scan_async(const falx_detail::policy<falx_detail::device_side>& exec,
                                    const Arguments&... arguments) {
  return falx_detail::defer(
      exec, [](const auto&... all) { return dpl::transform_exclusive_scan(all...); }, arguments...);
}

template <class... Arguments>
auto transform_inclusive_scan_async(const falx_detail::policy<falx_detail::device_side>& exec,
                                    const Arguments&... arguments) {
  return falx_detail::defer(
      exec, [](const auto&... all) { return dpl::transform_inclusive_scan(all...); }, arguments...);
}

template <class... Arguments>
auto transform_reduce_async(const falx_detail::policy<falx_detail::device_side>& exec, const Arguments&... arguments) {
  return falx_detail::defer(
      exec, [](const auto&... all) { return falx_detail::start_transform_reduce(all...); }, arguments...);
}

template <std::convertible_to<sycl::event>... Events> void wait_for_all(const Events&... events) {
  (sycl::event(events).wait_and_throw(), ...);
}

} // namespace oneapi::dpl::experimental
