// What sycl::id and sycl::range share: up to three sizes, with element-wise operators.
#pragma once

#include <concepts>
#include <cstddef>
#include <span>
#include <type_traits>

namespace falx::detail {

template <class T>
concept IndexScalar = std::integral<T> || (std::is_enum_v<T> && std::convertible_to<T, std::size_t>);

template <class Derived, int Dimensions> class index_array {
  static_assert(Dimensions >= 1 && Dimensions <= 3, "a SYCL index space has 1, 2 or 3 dimensions");

public:
  static constexpr int dimensions = Dimensions;

  constexpr index_array() noexcept = default;
  constexpr index_array(std::size_t dim0) noexcept
    requires(Dimensions == 1)
      : m_values{dim0} {}
  constexpr index_array(std::size_t dim0, std::size_t dim1) noexcept
    requires(Dimensions == 2)
      : m_values{dim0, dim1} {}
  constexpr index_array(std::size_t dim0, std::size_t dim1, std::size_t dim2) noexcept
    requires(Dimensions == 3)
      : m_values{dim0, dim1, dim2} {}

  constexpr std::size_t get(int dimension) const noexcept { return m_values[place(dimension)]; }
  constexpr std::size_t& operator[](int dimension) noexcept { return m_values[place(dimension)]; }
  constexpr std::size_t operator[](int dimension) const noexcept { return m_values[place(dimension)]; }

  friend constexpr std::span<const std::size_t> components(const Derived& value) noexcept { return values_of(value); }

  friend constexpr bool operator==(const Derived& lhs, const Derived& rhs) noexcept {
    bool same = true;
    for (int d = 0; d < Dimensions; ++d) same = same && lhs[d] == rhs[d];
    return same;
  }
  template <class T>
    requires(Dimensions == 1 && (IndexScalar<T> || std::floating_point<T>))
  friend constexpr bool operator==(const Derived& lhs, const T& rhs) noexcept {
    return lhs[0] == static_cast<std::conditional_t<IndexScalar<T>, std::size_t, T>>(rhs);
  }

#define FALX_DETAIL_BINARY(OP)                                                                                         \
  friend constexpr Derived operator OP(const Derived& lhs, const Derived& rhs) noexcept {                              \
    Derived result;                                                                                                    \
    for (int d = 0; d < Dimensions; ++d) result[d] = lhs[d] OP rhs[d];                                                 \
    return result;                                                                                                     \
  }                                                                                                                    \
  template <IndexScalar T> friend constexpr Derived operator OP(const Derived& lhs, const T& rhs) noexcept {           \
    return lhs OP filled(rhs);                                                                                         \
  }                                                                                                                    \
  template <IndexScalar T> friend constexpr Derived operator OP(const T& lhs, const Derived& rhs) noexcept {           \
    return filled(lhs) OP rhs;                                                                                         \
  }
#define FALX_DETAIL_ASSIGNING(OP)                                                                                      \
  FALX_DETAIL_BINARY(OP)                                                                                               \
  friend constexpr Derived& operator OP## = (Derived & lhs, const Derived& rhs) noexcept { return lhs = lhs OP rhs; }  \
  template <IndexScalar T> friend constexpr Derived& operator OP## = (Derived & lhs, const T& rhs) noexcept {          \
    return lhs = lhs OP rhs;                                                                                           \
  }
// Beside a floating-point number a one-dimensional index is a plain number, so `i * 0.5f` does not truncate.
#define FALX_DETAIL_WITH_FLOATING(OP)                                                                                  \
  template <std::floating_point T>                                                                                     \
    requires(Dimensions == 1)                                                                                          \
  friend constexpr auto operator OP(const Derived& lhs, T rhs) noexcept {                                              \
    return static_cast<T>(lhs[0]) OP rhs;                                                                              \
  }                                                                                                                    \
  template <std::floating_point T>                                                                                     \
    requires(Dimensions == 1)                                                                                          \
  friend constexpr auto operator OP(T lhs, const Derived& rhs) noexcept {                                              \
    return lhs OP static_cast<T>(rhs[0]);                                                                              \
  }

  // clang-format off
  FALX_DETAIL_ASSIGNING(+) FALX_DETAIL_ASSIGNING(-) FALX_DETAIL_ASSIGNING(*) FALX_DETAIL_ASSIGNING(/)
  FALX_DETAIL_ASSIGNING(%) FALX_DETAIL_ASSIGNING(<<) FALX_DETAIL_ASSIGNING(>>)
  FALX_DETAIL_ASSIGNING(&) FALX_DETAIL_ASSIGNING(|) FALX_DETAIL_ASSIGNING(^)
  FALX_DETAIL_BINARY(&&) FALX_DETAIL_BINARY(||)
  FALX_DETAIL_BINARY(<) FALX_DETAIL_BINARY(>) FALX_DETAIL_BINARY(<=) FALX_DETAIL_BINARY(>=)
  FALX_DETAIL_WITH_FLOATING(+) FALX_DETAIL_WITH_FLOATING(-) FALX_DETAIL_WITH_FLOATING(*) FALX_DETAIL_WITH_FLOATING(/)
  FALX_DETAIL_WITH_FLOATING(<) FALX_DETAIL_WITH_FLOATING(>) FALX_DETAIL_WITH_FLOATING(<=) FALX_DETAIL_WITH_FLOATING(>=)
  // clang-format on

#undef FALX_DETAIL_BINARY
#undef FALX_DETAIL_ASSIGNING
#undef FALX_DETAIL_WITH_FLOATING

                          friend constexpr Derived operator+(const Derived& value) noexcept {
    return value;
  }
  friend constexpr Derived operator-(const Derived& value) noexcept { return 0 - value; }
  friend constexpr Derived& operator++(Derived& value) noexcept { return value += 1; }
  friend constexpr Derived& operator--(Derived& value) noexcept { return value -= 1; }
  friend constexpr Derived operator++(Derived& value, int) noexcept { return ++value - 1; }
  friend constexpr Derived operator--(Derived& value, int) noexcept { return --value + 1; }

private:
  /// Ported code often asks for dimension 2 in kernels of fewer, and means the last.
  static constexpr int place(int dimension) noexcept {
    return dimension >= 0 && dimension < Dimensions ? dimension : Dimensions - 1;
  }

  static constexpr std::span<const std::size_t> values_of(const index_array& array) noexcept {
    return {&array.m_values[0], Dimensions};
  }

  template <IndexScalar T> static constexpr Derived filled(T value) noexcept {
    Derived result;
    for (int d = 0; d < Dimensions; ++d) result[d] = static_cast<std::size_t>(value);
    return result;
  }

  std::size_t m_values[Dimensions]{};
};

} // namespace falx::detail
