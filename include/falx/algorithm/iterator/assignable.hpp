// Lets an iterator that holds a lambda be assigned.
#pragma once

#include <memory>
#include <type_traits>
#include <utility>

namespace falx::detail::algo {

template <class F> struct assignable {
  [[no_unique_address]] F value;

  assignable() = default;
  constexpr explicit assignable(F initial) : value(std::move(initial)) {}
};

/// Not [[no_unique_address]]: constructing `value` anew must not overwrite a neighbour.
template <class F>
  requires(!std::is_copy_assignable_v<F>)
struct assignable<F> {
  F value;

  assignable() = default;
  constexpr explicit assignable(F initial) : value(std::move(initial)) {}
  assignable(const assignable&) = default;

  constexpr assignable& operator=(const assignable& other) {
    if (this == &other) return *this;
    std::destroy_at(std::addressof(value));
    std::construct_at(std::addressof(value), other.value);
    return *this;
  }
};

} // namespace falx::detail::algo
