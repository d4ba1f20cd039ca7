// What engines and distributions share: results that may be a sycl::vec, and their state as text.
#pragma once

#include <falx/algorithm/iterator/facade.hpp>
#include <falx/api/stream.hpp>
#include <falx/core/values/vec.hpp>

#include <array>
#include <cstddef>
#include <istream>
#include <limits>
#include <ostream>
#include <type_traits>

namespace falx::detail::algo::random {

template <class Result> struct scalar : std::type_identity<Result> {};
template <class T, int N> struct scalar<sycl::vec<T, N>> : std::type_identity<T> {};
template <class Result> using scalar_of = typename scalar<Result>::type;

inline constexpr unsigned all_elements = std::numeric_limits<unsigned>::max();

/// `next()`, or a vec whose first `count` elements are its results, and whose others are 0.
template <class Result, class Next> Result gather([[maybe_unused]] unsigned count, const Next& next) {
  if constexpr (std::is_same_v<Result, scalar_of<Result>>) {
    return next();
  } else {
    Result result(scalar_of<Result>{});
    for (unsigned i = 0; i < Result::size() && i < count; ++i) result[static_cast<int>(i)] = next();
    return result;
  }
}

/// Gives a stream the standard's format for a state while it lives.
class state_format {
public:
  state_format(std::ios_base& stream, int digits)
      : m_stream(stream), m_flags(stream.flags(std::ios_base::dec | std::ios_base::skipws)),
        m_precision(stream.precision(digits)) {}
  state_format(const state_format&) = delete;
  state_format& operator=(const state_format&) = delete;
  ~state_format() {
    m_stream.flags(m_flags);
    m_stream.precision(m_precision);
  }

private:
  std::ios_base& m_stream;
  std::ios_base::fmtflags m_flags;
  std::streamsize m_precision;
};

/// Compares, writes and reads a `Derived`, for which `state_of(object)` is a std::array of numbers that says all of it,
/// and `restore(object, state)` takes one back, or returns false if no object has that state.
template <class Derived> struct with_state {
  friend bool operator==(const Derived& a, const Derived& b) { return state_of(a) == state_of(b); }

  template <class Char, class Traits>
  friend std::basic_ostream<Char, Traits>& operator<<(std::basic_ostream<Char, Traits>& out, const Derived& object) {
    const auto state = state_of(object);
    const state_format format(out, std::numeric_limits<typename decltype(state)::value_type>::max_digits10);
    return print(out, state);
  }

  friend const sycl::stream& operator<<(const sycl::stream& out, const Derived& object) {
    return print(out, state_of(object));
  }

  /// Bad input sets failbit, and leaves `object` as it was.
  template <class Char, class Traits>
  friend std::basic_istream<Char, Traits>& operator>>(std::basic_istream<Char, Traits>& in, Derived& object) {
    const state_format format(in, 0);
    decltype(state_of(object)) state{};
    for (auto& number : state) in >> number;
    if (in && !restore(object, state)) in.setstate(std::ios_base::failbit);
    return in;
  }

private:
  template <class Stream, class State> static Stream& print(Stream& out, const State& state) {
    for (std::size_t i = 0; i < state.size(); ++i) out << (i == 0 ? "" : " ") << state[i];
    return out;
  }
};

} // namespace falx::detail::algo::random
