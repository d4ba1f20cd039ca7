// The base of the distributions. Each result is a function of exactly one number of the engine, so work-items that
// skip ahead by their indices make the very sequence that one serial loop does.
#pragma once

#include <falx/algorithm/random/engine.hpp>

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <type_traits>

namespace falx::detail::algo::random {

/// One of the numbers from 0 to `Most`, which are equally likely.
template <std::uint64_t Most> struct draw {
  word_of<std::bit_width(Most)> value;

  /// The middle of the number's part of (0, 1), and never an end. It is most precise near 0.
  template <class Real> [[nodiscard]] Real unit() const {
    constexpr Real part = 1 / (static_cast<Real>(Most) + 1);
    constexpr Real below_one = 1 - (std::numeric_limits<Real>::epsilon() / 2);
    const Real result = (static_cast<Real>(value) + Real{0.5}) * part;
    return result < below_one ? result : below_one;
  }

  [[nodiscard]] bool is_low() const { return value <= Most / 2; }
  [[nodiscard]] draw mirrored() const { return {static_cast<decltype(value)>(Most - value)}; }

  /// The distance of unit() from the nearer end, for a distribution whose two tails should be as precise.
  template <class Real> [[nodiscard]] Real tail() const {
    return (is_low() ? *this : mirrored()).template unit<Real>();
  }
};

/// `Engine` is one of these engines, or any uniform random bit generator.
template <class Engine> auto draw_from(Engine& engine) {
  using result = draw<Engine::max() - Engine::min()>;
  using word = decltype(result::value);
  if constexpr (requires { next_of(engine); })
    return result{static_cast<word>(next_of(engine) - Engine::min())};
  else
    return result{static_cast<word>(engine() - Engine::min())};
}

/// The numbers that define a distribution. A law adds their names, min(), max() and `at(draw)`.
template <class T, std::size_t Count> class parameters {
  /// A stream takes a narrow integer for a character.
  using number = std::conditional_t<std::is_integral_v<T>, decltype(T{} + 0), T>;

public:
  friend std::array<number, Count> state_of(const parameters& self) {
    std::array<number, Count> state{};
    for (std::size_t i = 0; i < Count; ++i) state[i] = self.m_values[i];
    return state;
  }

  friend bool restore(parameters& self, const std::array<number, Count>& state) {
    for (std::size_t i = 0; i < Count; ++i) self.m_values[i] = static_cast<T>(state[i]);
    return true;
  }

protected:
  template <class... Values> explicit parameters(Values... values) : m_values{values...} {}
  [[nodiscard]] T parameter(std::size_t index) const { return m_values[index]; }

private:
  T m_values[Count];
};

template <class Derived, class Result, template <class> class Law>
class distribution : public Law<scalar_of<Result>>, public with_state<Derived> {
  using law = Law<scalar_of<Result>>;

public:
  using result_type = Result;
  using scalar_type = scalar_of<Result>;

  struct param_type : law {
    using distribution_type = Derived;
    using law::law;
    param_type() = default;
    explicit param_type(const law& values) : law(values) {}
    friend bool operator==(const param_type& a, const param_type& b) { return state_of(a) == state_of(b); }
  };

  using law::law;
  distribution() = default;
  explicit distribution(const param_type& values) : law(values) {}

  /// A distribution keeps nothing from one call to the next.
  void reset() {}
  [[nodiscard]] param_type param() const { return param_type(static_cast<const law&>(*this)); }
  void param(const param_type& values) { static_cast<law&>(*this) = values; }

  /// With `count`, only so many elements of a vec are filled.
  template <class Engine> result_type operator()(Engine& engine, unsigned count = all_elements) const {
    return (*this)(engine, param(), count);
  }
  template <class Engine>
  result_type operator()(Engine& engine, const param_type& values, unsigned count = all_elements) const {
    return random::gather<Result>(count, [&] { return values.at(random::draw_from(engine)); });
  }
};

} // namespace falx::detail::algo::random
