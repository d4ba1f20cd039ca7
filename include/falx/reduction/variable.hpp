// What sycl::reduction returns, and the list of them that a kernel carries.
#pragma once

#include <falx/core/config.hpp>
#include <falx/reduction/monoid.hpp>

#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>

namespace falx::detail {

struct variable_shape {
  bool is_span = false;
  std::size_t extent = 1;
  bool deterministic = false; ///< asked for, which only matters to a span
};

/// `Destination` takes the results: `store(monoid, index, total)` is called once for each element.
template <class Monoid, class Destination, variable_shape Shape = variable_shape{}> struct reduction_variable {
  using monoid_type = Monoid;
  using total = typename Monoid::total;
  static constexpr bool is_span = Shape.is_span;
  static constexpr std::size_t extent = Shape.extent;
  static constexpr bool deterministic = Shape.deterministic;

  Monoid monoid;
  Destination destination;

  FALX_DETAIL_INLINE void store(std::size_t index, const total& result) const {
    destination.store(monoid, index, result);
  }
};

template <class T> inline constexpr bool is_reduction_variable = false;
template <class Monoid, class Destination, variable_shape Shape>
inline constexpr bool is_reduction_variable<reduction_variable<Monoid, Destination, Shape>> = true;

template <std::size_t Index, class T> struct bundle_member {
  T value;
};

template <class Indices, class... T> struct indexed_bundle;

template <std::size_t... Index, class... T>
struct indexed_bundle<std::index_sequence<Index...>, T...> : bundle_member<Index, T>... {
  template <class F> FALX_DETAIL_INLINE decltype(auto) apply(F&& f) const {
    return std::forward<F>(f)(static_cast<const bundle_member<Index, T>&>(*this).value...);
  }
};

/// A tuple that is an aggregate, and so is trivially copyable if its members are.
template <class... T> using bundle = indexed_bundle<std::index_sequence_for<T...>, T...>;

/// Hands out consecutive parts of a block of memory.
class byte_layout {
public:
  explicit byte_layout(std::size_t used = 0) : m_bytes(used) {}

  /// The offset of `count` more objects.
  template <class T> std::size_t add(std::size_t count) {
    const std::size_t offset = (m_bytes + alignof(T) - 1) / alignof(T) * alignof(T);
    m_bytes = offset + (count * sizeof(T));
    return offset;
  }

  [[nodiscard]] std::size_t bytes() const { return m_bytes; }

private:
  std::size_t m_bytes;
};

template <class T> FALX_DETAIL_INLINE T* objects_at(std::byte* memory, std::size_t offset) {
  return reinterpret_cast<T*>(memory + offset);
}

} // namespace falx::detail
