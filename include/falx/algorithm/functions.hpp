// The forms in which the algorithms hold the functions and values that they are given.
#pragma once

#include <falx/algorithm/elements.hpp>
#include <falx/algorithm/pattern.hpp>
#include <falx/algorithm/policy.hpp>
#include <falx/core/functional.hpp>

#include <functional>
#include <memory>
#include <optional>
#include <type_traits>
#include <utility>

namespace falx::detail::algo {

template <class Side> inline constexpr bool is_device = std::is_same_v<Side, device_side>;

/// Calls `F` from a const member, whether or not F's own operator is const. `F` may be a pointer to a member.
template <class F> struct function {
  [[no_unique_address]] mutable F target;

  template <class... Arguments> FALX_DETAIL_INLINE decltype(auto) operator()(Arguments&&... arguments) const {
    if constexpr (std::is_member_pointer_v<F>)
      return std::invoke(target, std::forward<Arguments>(arguments)...);
    else
      return target(std::forward<Arguments>(arguments)...);
  }
};

template <class F> inline constexpr bool is_known_operator = false;
template <template <class> class Family, class T>
inline constexpr bool is_known_operator<Family<T>> = operation_of<Family<T>, T> != operation::unknown;

/// What a pattern should copy in place of `f`, which must outlive a call on the host.
template <class Side, class F> auto callable(const policy<Side>&, F& f) {
  using type = std::remove_const_t<F>;
  static_assert(!is_device<Side> || !(std::is_pointer_v<type> || std::is_member_function_pointer_v<type>),
                "a device cannot call a function through a pointer: wrap the call in a lambda");
  if constexpr (is_known_operator<type> || is_instance<type, function>) // the patterns have fast paths for the former
    return f;
  else if constexpr (is_device<Side> || Plain<type>)
    return function<type>{f};
  else
    return function<std::reference_wrapper<F>>{std::ref(f)};
}

/// A function of any arguments that gives `value`, which must outlive a call on the host.
template <class Side, class T> auto constant(const policy<Side>&, const T& value) {
  if constexpr (is_device<Side> || std::is_scalar_v<T>)
    return [value](auto&&...) -> const T& { return value; };
  else
    return [pointer = std::addressof(value)](auto&&...) -> const T& { return *pointer; };
}

template <class Side, class T> auto equal_to_value(const policy<Side>& exec, const T& value) {
  return [wanted = algo::constant(exec, value)](auto&& x) { return static_cast<bool>(std::equal_to<>{}(x, wanted())); };
}

template <class Side, class Predicate> auto negated(const policy<Side>& exec, Predicate& predicate) {
  return [test = algo::callable(exec, predicate)](auto&&... x) { return !static_cast<bool>(test(x...)); };
}

template <class Side, class Compare> auto flipped(const policy<Side>& exec, Compare& compare) {
  return [less = algo::callable(exec, compare)](auto&& a, auto&& b) { return static_cast<bool>(less(b, a)); };
}

/// `f` of the projections of its arguments, of which there is one for each projection.
template <class Side, class F, class... Projections>
auto projected(const policy<Side>& exec, F& f, Projections&... projections) {
  if constexpr ((std::is_same_v<Projections, std::identity> && ...) && Plain<F>) {
    return f; // sort knows some comparators by their type
  } else {
    return [g = algo::callable(exec, f), ... project = algo::callable(exec, projections)](auto&&... x) {
      return g(project(std::forward<decltype(x)>(x))...);
    };
  }
}

/// The order in which `Compare` puts numbers of type T, if it is one of the standard's.
template <class Compare, class T>
inline constexpr std::optional<sort_order> order_of = []() -> std::optional<sort_order> {
  if (OperatorOf<Compare, std::less, T> || std::is_same_v<Compare, std::ranges::less>) return sort_order::ascending;
  if (OperatorOf<Compare, std::greater, T> || std::is_same_v<Compare, std::ranges::greater>)
    return sort_order::descending;
  return std::nullopt;
}();

} // namespace falx::detail::algo

namespace oneapi::dpl {

struct identity {
  using is_transparent = void;
  template <class T> constexpr T&& operator()(T&& x) const noexcept { return std::forward<T>(x); }
};

using sycl::maximum;
using sycl::minimum;

} // namespace oneapi::dpl
