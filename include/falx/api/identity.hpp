// SYCL's common reference semantics: copies of an object are that object.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <functional>

namespace falx::detail {

/// Gives `Derived` its == and its std::hash. It befriends this class, and has `identity()`: a pointer or an integer.
template <class Derived> class with_identity {
  friend bool operator==(const Derived& lhs, const Derived& rhs) noexcept { return of(lhs) == of(rhs); }
  friend struct std::hash<Derived>;

  static auto of(const Derived& object) noexcept { return object.identity(); }
};

template <class T>
concept HasIdentity = std::derived_from<T, with_identity<T>>;

} // namespace falx::detail

template <falx::detail::HasIdentity T> struct std::hash<T> {
  std::size_t operator()(const T& object) const noexcept {
    const auto identity = falx::detail::with_identity<T>::of(object);
    return std::hash<std::remove_const_t<decltype(identity)>>{}(identity);
  }
};
