// sycl::reducer. Where its values go is the business of a sink, which each strategy supplies.
#pragma once

#include <falx/core/config.hpp>
#include <falx/core/functional.hpp>

#include <concepts>
#include <cstddef>

namespace sycl {

/// A sink has a pointer `monoid`. That of a scalar has `add(value)`; that of a span has `element(index)`, which is the
/// sink of a scalar.
template <class T, class BinaryOperation, int Dimensions, class Sink> class reducer {
  using operation = falx::detail::operation;

  template <operation Kind>
  static constexpr bool m_is = Dimensions == 0 && falx::detail::operation_of<BinaryOperation, T> == Kind;

public:
  using value_type = T;
  using binary_operation = BinaryOperation;
  static constexpr int dimensions = Dimensions;

  FALX_DETAIL_INLINE explicit reducer(const Sink& sink) : m_sink(sink) {}
  reducer(const reducer&) = delete;
  reducer(reducer&&) = delete;
  reducer& operator=(const reducer&) = delete;
  reducer& operator=(reducer&&) = delete;

  FALX_DETAIL_INLINE ~reducer() {
    if constexpr (requires { m_sink.close(); }) m_sink.close();
  }

  FALX_DETAIL_INLINE reducer& combine(const T& partial)
    requires(Dimensions == 0)
  {
    m_sink.add(partial);
    return *this;
  }

  FALX_DETAIL_INLINE auto operator[](std::size_t index)
    requires(Dimensions > 0)
  {
    return reducer<T, BinaryOperation, 0, decltype(m_sink.element(index))>(m_sink.element(index));
  }

  FALX_DETAIL_INLINE T identity() const
    requires requires(const Sink& sink) { sink.monoid->identity(); }
  {
    return m_sink.monoid->identity();
  }

  // These are members so that they also apply to the temporary that operator[] returns.

  FALX_DETAIL_INLINE reducer& operator+=(const T& partial)
    requires m_is<operation::plus>
  {
    return combine(partial);
  }

  FALX_DETAIL_INLINE reducer& operator*=(const T& partial)
    requires m_is<operation::multiplies>
  {
    return combine(partial);
  }

  FALX_DETAIL_INLINE reducer& operator&=(const T& partial)
    requires m_is<operation::bit_and>
  {
    return combine(partial);
  }

  FALX_DETAIL_INLINE reducer& operator|=(const T& partial)
    requires m_is<operation::bit_or>
  {
    return combine(partial);
  }

  FALX_DETAIL_INLINE reducer& operator^=(const T& partial)
    requires m_is<operation::bit_xor>
  {
    return combine(partial);
  }

  FALX_DETAIL_INLINE reducer& operator++()
    requires(m_is<operation::plus> && std::integral<T> && !std::same_as<T, bool>)
  {
    return combine(1);
  }

  FALX_DETAIL_INLINE void operator++(int)
    requires(m_is<operation::plus> && std::integral<T> && !std::same_as<T, bool>)
  {
    combine(1);
  }

private:
  Sink m_sink;
};

} // namespace sycl

namespace falx::detail {

/// Folds values into a partial result that no other thread touches.
template <class Monoid, class Partial> struct partial_sink {
  const Monoid* monoid;
  Partial* partial;

  FALX_DETAIL_INLINE void add(const typename Monoid::value_type& value) const { monoid->fold(*partial, value); }
};

template <class Sink> FALX_DETAIL_INLINE auto reducer_of(const Sink& sink) {
  using monoid_type = std::remove_cvref_t<decltype(*sink.monoid)>;
  constexpr int dimensions = requires { sink.element(0); } ? 1 : 0;
  return sycl::reducer<typename monoid_type::value_type, typename monoid_type::binary_operation, dimensions, Sink>(
      sink);
}

/// Runs one work-item. The reducers are temporaries of the caller's.
template <class Kernel, class Item, class... Reducers>
// NOLINTNEXTLINE(cppcoreguidelines-missing-std-forward): a kernel takes lvalues
FALX_DETAIL_INLINE void call_with_reducers(const Kernel& kernel, const Item& item, Reducers&&... reducers) {
  constexpr bool callable = std::invocable<const Kernel&, Item, Reducers&...>;
  static_assert(callable, "A kernel with reductions must be const and take its work-item, then one reducer for each "
                          "reduction, by reference: [=](sycl::id<N> or item<N>, auto& r1, auto& r2) over a range<N>, "
                          "[=](sycl::nd_item<N>, auto& r1, auto& r2) over an nd_range<N>");
  if constexpr (callable) kernel(Item(item), reducers...);
}

} // namespace falx::detail
