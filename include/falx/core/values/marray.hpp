// sycl::marray.
#pragma once

#include <falx/core/values/array_operators.hpp>
#include <falx/core/values/elementwise.hpp>

#include <cstddef>
#include <type_traits>

namespace sycl {

/// Laid out like `std::array<DataT, NumElements>`.
template <class DataT, std::size_t NumElements>
class marray : public falx::detail::array_operators::base<marray<DataT, NumElements>> {
  static_assert(NumElements > 0, "sycl::marray needs at least one element");

public:
  using value_type = DataT;
  using reference = DataT&;
  using const_reference = const DataT&;
  using iterator = DataT*;
  using const_iterator = const DataT*;

  /// Value-initialises the elements.
  constexpr marray() = default;

  constexpr explicit(NumElements > 1) marray(const DataT& value) { *this = value; }

  /// A number of another type converts even between braces, as it does among several.
  template <class Number>
    requires(std::is_arithmetic_v<Number> && std::is_arithmetic_v<DataT>)
  constexpr explicit(NumElements > 1) marray(const Number& value) : marray(static_cast<DataT>(value)) {}

  template <class... Parts>
    requires(sizeof...(Parts) > 1 && falx::detail::MadeOf<marray, Parts...>)
  constexpr marray(const Parts&... parts) {
    falx::detail::concatenate<marray>(m_data, parts...);
  }

  constexpr marray& operator=(const DataT& value) {
    for (DataT& element : m_data) element = value;
    return *this;
  }

  constexpr operator DataT() const
    requires(NumElements == 1)
  {
    return m_data[0];
  }

  static constexpr std::size_t size() noexcept { return NumElements; }

  constexpr reference operator[](std::size_t index) { return m_data[index]; }
  constexpr const_reference operator[](std::size_t index) const { return m_data[index]; }

  [[nodiscard]] constexpr iterator begin() { return m_data; }
  [[nodiscard]] constexpr const_iterator begin() const { return m_data; }
  [[nodiscard]] constexpr iterator end() { return m_data + NumElements; }
  [[nodiscard]] constexpr const_iterator end() const { return m_data + NumElements; }

  /// The parts of an marray of complex numbers.
  [[nodiscard]] constexpr auto real() const
    requires requires(const DataT& z) { z.real(); }
  {
    return falx::detail::elementwise<marray<typename DataT::value_type, NumElements>>(
        [](const DataT& z) { return z.real(); }, *this);
  }
  [[nodiscard]] constexpr auto imag() const
    requires requires(const DataT& z) { z.imag(); }
  {
    return falx::detail::elementwise<marray<typename DataT::value_type, NumElements>>(
        [](const DataT& z) { return z.imag(); }, *this);
  }

private:
  DataT m_data[NumElements]{};
};

template <class T, std::same_as<T>... Rest>
  requires(!falx::detail::Marray<T>)
marray(T, Rest...) -> marray<T, sizeof...(Rest) + 1>;

} // namespace sycl
