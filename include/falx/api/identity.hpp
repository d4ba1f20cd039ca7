// SYCL's common reference semantics: copies of an object are that object.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <functional>

namespace sycl::ext::oneapi {
template <class SyclObject> class weak_object;
} // namespace sycl::ext::oneapi

namespace falx::detail {

/// Gives `Derived` its == and its std::hash. It befriends this class, and has `identity()`: a pointer or an integer.
/// If its copies are counted, the shared pointer that counts them is its `m_state`, or what its `owner()` refers to.
template <class Derived> class with_identity {
public:
  bool ext_oneapi_owner_before(const sycl::ext::oneapi::weak_object<Derived>& other) const noexcept {
    return sycl::ext::oneapi::weak_object<Derived>(static_cast<const Derived&>(*this)).owner_before(other);
  }

private:
  friend sycl::ext::oneapi::weak_object<Derived>;
  friend bool operator==(const Derived& lhs, const Derived& rhs) noexcept { return of(lhs) == of(rhs); }
  friend struct std::hash<Derived>;

  static auto of(const Derived& object) noexcept { return object.identity(); }
  template <class Self> static auto owner_of(Self& object) noexcept -> decltype((object.m_state)) {
    return object.m_state;
  }
  template <class Self> static auto owner_of(Self& object) noexcept -> decltype(object.owner()) {
    return object.owner();
  }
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
