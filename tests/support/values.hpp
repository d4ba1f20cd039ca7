// Helpers for the tests of value types and built-in functions.
#pragma once

#include <support/support.hpp>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>
#include <random>
#include <type_traits>
#include <vector>

namespace falx::test {

/// Collects the outcome of checks inside a kernel.
class checker {
public:
  checker(int* failed_line, int one) : m_failed_line(failed_line), m_one(one) {}

  void operator()(bool holds, int line = __builtin_LINE()) const {
    if (!holds && *m_failed_line <= 0) *m_failed_line = line;
  }

  /// `value`, hidden from the optimiser so that the device does the computing.
  template <class T> T opaque(T value) const { return m_one == 1 ? value : T{}; }

private:
  int* m_failed_line;
  int m_one;
};

/// Runs `body(checker)` as a kernel, and fails the test with the line of the first check that does not hold.
template <class Body> void check_on_device(Body body) {
  sycl::queue queue = make_queue();
  const device_array<int> state(queue, std::vector<int>{-1, 1});
  queue.single_task([body, state = state.data()] {
    state[0] = 0;
    body(checker(state, state[1]));
  });
  EXPECT_EQ(state.read()[0], 0) << "is the line of the first failed check";
}

template <class X, class Y> bool same_elements(const X& x, const Y& y) {
  bool same = x.size() == y.size();
  for (int i = 0; i < static_cast<int>(x.size()); ++i) same = same && x[i] == y[i];
  return same;
}

/// Zeros, infinities, NaN, the ends of the ranges, and the points at which functions have poles and branch cuts.
template <class T> std::vector<T> special_values() {
  using limits = std::numeric_limits<T>;
  std::vector<T> values{limits::quiet_NaN()};
  for (const T x : {T(0), T(0.5), T(1), T(1.5), T(2), T(3), T(1 + limits::epsilon()), T(1 - limits::epsilon()),
                    limits::denorm_min(), limits::min(), limits::max(), limits::infinity()})
    values.insert(values.end(), {x, -x});
  return values;
}

/// A number of any magnitude, or one from the ranges in which most functions are interesting.
template <class T> T random_value(std::mt19937_64& random) {
  using bits = std::conditional_t<sizeof(T) == 2, std::uint16_t,
                                  std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>>;
  constexpr double ranges[] = {1, 3, 40, 800};
  const auto kind = random() % 6;
  if (kind < 4) return static_cast<T>(std::uniform_real_distribution(-ranges[kind], ranges[kind])(random));
  const auto any = std::bit_cast<T>(static_cast<bits>(random()));
  return any == any ? any : T(1);
}

/// The distance between neighbouring `T` at `x`.
template <class T> long double ulp_at(long double x) {
  using limits = std::numeric_limits<T>;
  const int exponent =
      std::clamp(x == 0 ? limits::min_exponent : std::ilogb(x) + 1, limits::min_exponent, limits::max_exponent);
  return std::ldexp(1.0L, exponent - limits::digits);
}

/// `x` as a long double, with infinity standing for the first power of two that `T` cannot hold.
template <class T> long double saturated(long double x) {
  const long double beyond = std::ldexp(1.0L, std::numeric_limits<T>::max_exponent);
  return std::clamp(x, -beyond, beyond);
}

/// The error of `value` in ULP. It is infinite if only one of the two is NaN, or if they are zeros of different signs.
template <class T> double ulp_error(T value, long double exact) {
  constexpr double wrong = std::numeric_limits<double>::infinity();
  const auto wide = static_cast<long double>(value);
  if (std::isnan(wide) || std::isnan(exact)) return std::isnan(wide) == std::isnan(exact) ? 0 : wrong;
  if (std::isinf(exact) || (exact == 0 && wide == 0))
    return wide == exact && std::signbit(wide) == std::signbit(exact) ? 0 : wrong;
  return static_cast<double>(std::fabs(saturated<T>(wide) - saturated<T>(exact)) / ulp_at<T>(exact));
}

} // namespace falx::test
