// The access modes of tagged accessors.
#pragma once

#include <falx/core/config.hpp>
#include <falx/kernel/atomics/atomic_ref.hpp>
#include <falx/target/cached_load.hpp>

#include <concepts>
#include <type_traits>
#include <utility>

namespace falx::detail {

/// A temporary of class type can be assigned to, to no effect. A const one cannot.
template <class T> using fixed_copy = std::conditional_t<std::is_scalar_v<T>, T, const T>;

} // namespace falx::detail

namespace falx {

namespace modes {
struct read {};
struct write {};
struct read_write {};
/// Gives a relaxed sycl::atomic_ref with the scope of the device.
struct atomic {};
/// Reads through the GPU's read-only cache. Nothing may write the memory while the kernel runs.
struct cached_read {};
} // namespace modes

/// Several modes. An accessor with a list acts as the first, and narrows to any of them.
template <class First, class... Others> struct mode_list {};

/// Specialise this to add a mode, with `template <class T> static auto access(T* element)`: the result of a subscript.
/// A mode that only reads takes `const T*` instead; then it also serves const objects, and does not mark a buffer as
/// written.
template <class Mode> struct mode_traits;

/// Whether `modes::read` gives a `T` by value. Otherwise it gives a const reference. Specialise it to choose.
template <class T>
struct read_by_value : std::bool_constant<std::is_trivially_copyable_v<T> && !std::is_array_v<T> && sizeof(T) <= 16> {};

/// What `modes::write` gives: it can be assigned to, and nothing else.
template <class T> class write_proxy {
public:
  explicit write_proxy(T* element) : m_element(element) {}
  write_proxy(const write_proxy&) = delete;
  write_proxy& operator=(const write_proxy&) const = delete;

  template <class Value = T>
    requires std::is_assignable_v<T&, Value>
  FALX_DETAIL_INLINE void operator=(Value&& value) const {
    *m_element = std::forward<Value>(value);
  }

private:
  T* m_element;
};

template <> struct mode_traits<modes::read> {
  template <class T>
  FALX_DETAIL_INLINE static std::conditional_t<read_by_value<T>::value, detail::fixed_copy<T>, const T&>
  access(const T* element) {
    return *element;
  }
};

template <> struct mode_traits<modes::write> {
  template <class T> FALX_DETAIL_INLINE static write_proxy<T> access(T* element) { return write_proxy<T>(element); }
};

template <> struct mode_traits<modes::read_write> {
  template <class T> FALX_DETAIL_INLINE static T& access(T* element) { return *element; }
};

template <> struct mode_traits<modes::atomic> {
  template <class T> FALX_DETAIL_INLINE static auto access(T* element) {
    return sycl::atomic_ref<T, sycl::memory_order::relaxed, sycl::memory_scope::device>(*element);
  }
};

template <> struct mode_traits<modes::cached_read> {
  template <class T> FALX_DETAIL_INLINE static detail::fixed_copy<T> access(const T* element) {
    return detail::target::cached_load(element);
  }
};

} // namespace falx

namespace falx::detail {

template <class Mode>
concept AccessMode = requires { sizeof(mode_traits<Mode>); };

/// Deduces to the type that a function's parameter points to.
template <class Result, class Pointee> Pointee& pointee_of(Result (*)(Pointee*));

template <class Mode, class T>
concept OnlyReads = std::same_as<decltype(pointee_of(&mode_traits<Mode>::template access<T>)), const T&>;

/// What a mode, or a list of them, allows.
template <class Modes> struct rights : rights<mode_list<Modes>> {};

template <class First, class... Others> struct rights<mode_list<First, Others...>> {
  static_assert((AccessMode<First> && ... && AccessMode<Others>),
                "an access mode is one of falx::modes, or a tag type for which falx::mode_traits is specialised");

  using acting = First;

  template <class T> static constexpr bool only_read = (OnlyReads<First, T> && ... && OnlyReads<Others, T>);
  static constexpr bool only_write = (std::same_as<First, modes::write> && ... && std::same_as<Others, modes::write>);

  template <class Mode> static constexpr bool has = (std::same_as<Mode, First> || ... || std::same_as<Mode, Others>);

  /// A reference allows everything, so read_write narrows to any mode.
  template <class Wider>
  static constexpr bool within = rights<Wider>::template has<modes::read_write> ||
                                 (rights<Wider>::template has<First> && ... && rights<Wider>::template has<Others>);
};

/// One mode stands for itself.
template <class First, class... Others>
using modes_of = std::conditional_t<sizeof...(Others) == 0, First, mode_list<First, Others...>>;

} // namespace falx::detail
