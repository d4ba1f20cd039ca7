// A reduction's type and operator, and the partial results that follow from them.
#pragma once

#include <falx/core/config.hpp>
#include <falx/core/functional.hpp>

#include <concepts>
#include <limits>
#include <new>
#include <type_traits>

namespace falx::detail {

/// Room for a T, as plain bytes that start as zeros.
template <class T> class room_for {
public:
  FALX_DETAIL_INLINE void put(const T& value) { ::new (static_cast<void*>(&m_room)) T(value); }
  FALX_DETAIL_INLINE const T& get() const { return *reinterpret_cast<const T*>(&m_room); }

private:
  union alignas(T) room {
    room() : bytes{} {}

    unsigned char bytes[sizeof(T)];
    /// Tells the compiler what the bytes hold, so that it keeps T's members in registers and not single bytes.
    std::conditional_t<std::is_trivially_copyable_v<T> && std::is_copy_assignable_v<T>, T, char> shape;
  };

  room m_room;
};

/// A value or none. Unlike std::optional it is plain bytes for every T.
template <class T> class maybe {
public:
  maybe() = default;
  FALX_DETAIL_INLINE explicit maybe(const T& value) : m_present(true) { m_value.put(value); }

  FALX_DETAIL_INLINE explicit operator bool() const { return m_present; }
  FALX_DETAIL_INLINE const T& operator*() const { return m_value.get(); }

private:
  room_for<T> m_value;
  bool m_present = false;
};

/// Stands where the caller gave no identity.
struct no_identity {};

template <class Op, class T>
concept Combiner = std::is_class_v<Op> && requires(Op op, const T& x) { static_cast<T>(op(x, x)); };

/// float, half and bfloat16.
template <class T>
concept ShortFloat = sizeof(T) <= sizeof(float) && std::numeric_limits<T>::has_quiet_NaN;

/// `Given` is T if the caller gave an identity, and no_identity otherwise.
template <class T, class Op, class Given = no_identity> class monoid {
public:
  using value_type = T;
  using binary_operation = Op;

  static constexpr operation kind = operation_of<Op, T>;
  static constexpr bool knows_identity = sycl::has_known_identity_v<Op, T>;
  static constexpr bool has_identity = knows_identity || std::same_as<Given, T>;

  /// Whether every order of combination gives the same bits.
  static constexpr bool exact = std::integral<T> && kind != operation::unknown && knows_identity;

  /// Whether partial results have more digits than T.
  static constexpr bool widened = ShortFloat<T> && kind == operation::plus && knows_identity;

  /// The partial result of any number of values, or of none.
  using total = std::conditional_t<widened, double, std::conditional_t<has_identity, T, maybe<T>>>;

  /// The partial result of a few values. It is as cheap to update as a T.
  using subtotal = std::conditional_t<widened, float, total>;

  explicit monoid(const Op& op, const Given& given = {}) : m_op(op), m_given(given) {}

  FALX_DETAIL_INLINE T identity() const
    requires has_identity
  {
    if constexpr (std::same_as<Given, T>)
      return m_given;
    else
      return sycl::known_identity<Op, T>::value;
  }

  /// The partial result of no values.
  template <class Partial = total> FALX_DETAIL_INLINE Partial empty() const {
    if constexpr (widened || !has_identity)
      return Partial{};
    else if constexpr (knows_identity)
      return sycl::known_identity<Op, T>::value;
    else
      return m_given;
  }

  /// Adds a value, or another partial result, to `into`.
  template <class Partial, class From> FALX_DETAIL_INLINE void fold(Partial& into, const From& from) const {
    if constexpr (widened) {
      into += static_cast<Partial>(from);
    } else if constexpr (has_identity) {
      into = apply(into, from);
    } else if constexpr (std::same_as<From, T>) {
      into = into ? maybe<T>(apply(*into, from)) : maybe<T>(from);
    } else if (from) {
      fold(into, *from);
    }
  }

  /// Stores `start` combined with `result` in `out`. With neither a start nor an identity there may be nothing to
  /// store.
  FALX_DETAIL_INLINE void conclude(const maybe<T>& start, const total& result, T& out) const {
    total all = result;
    if (start) {
      all = static_cast<total>(*start);
      fold(all, result);
    }
    if constexpr (has_identity)
      ::new (static_cast<void*>(&out)) T(static_cast<T>(all));
    else if (all)
      ::new (static_cast<void*>(&out)) T(*all);
  }

private:
  /// An operator often picks one of its operands by address. Were those not copies, that would pin their owners in
  /// memory.
  using operand = std::conditional_t<sizeof(T) <= 64, const T, const T&>;

  FALX_DETAIL_INLINE T apply(operand x, operand y) const {
    if constexpr (std::invocable<const Op&, const T&, const T&>)
      return static_cast<T>(m_op(x, y));
    else
      return static_cast<T>(Op(m_op)(x, y));
  }

  Op m_op;
  Given m_given;
};

} // namespace falx::detail
