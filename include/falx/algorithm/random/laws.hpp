// Each distribution as its parameters and the inverse of its distribution function.
#pragma once

#include <falx/algorithm/random/distribution.hpp>
#include <falx/algorithm/random/normal_quantile.hpp>
#include <falx/target/math.hpp>

#include <cstdint>
#include <limits>
#include <numbers>
#include <type_traits>

namespace falx::detail::algo::random {

template <class T> struct named_a_b : parameters<T, 2> {
  named_a_b(T a, T b) : parameters<T, 2>(a, b) {}
  T a() const { return this->parameter(0); }
  T b() const { return this->parameter(1); }
};

template <class T> struct not_negative {
  static constexpr T min() { return 0; }
  static constexpr T max() { return std::numeric_limits<T>::max(); }
};

template <class T> struct unbounded {
  static constexpr T min() { return std::numeric_limits<T>::lowest(); }
  static constexpr T max() { return std::numeric_limits<T>::max(); }
};

template <class Real> Real standard_exponential(auto number) {
  return -math::log(number.mirrored().template unit<Real>());
}

template <class Real> Real standard_normal(auto number) {
  const Real size = random::normal_quantile(number.template tail<Real>());
  return number.is_low() ? -size : size;
}

template <class T> struct uniform_int_law : named_a_b<T> {
  uniform_int_law() : uniform_int_law(0) {}
  explicit uniform_int_law(T a, T b = std::numeric_limits<T>::max()) : named_a_b<T>(a, b) {}
  T min() const { return this->a(); }
  T max() const { return this->b(); }

  template <std::uint64_t Most> T at(draw<Most> number) const {
    using bits = std::make_unsigned_t<T>;
    using product = std::conditional_t<sizeof(T) <= 4 && sizeof(number.value) == 4, std::uint64_t, double_word>;
    const auto span = static_cast<bits>(static_cast<bits>(max()) - static_cast<bits>(min()));
    return static_cast<T>(static_cast<bits>(min()) +
                          static_cast<bits>((product{span} + 1) * number.value / (product{Most} + 1)));
  }
};

template <class T> struct uniform_real_law : named_a_b<T> {
  uniform_real_law() : uniform_real_law(0) {}
  explicit uniform_real_law(T a, T b = 1) : named_a_b<T>(a, b) {}
  T min() const { return this->a(); }
  T max() const { return this->b(); }

  T at(auto number) const {
    const T x = min() + (number.template unit<T>() * (max() - min()));
    if (x < max()) [[likely]]
      return x;
    return math::nextafter(max(), min()); // rounding has reached the end, which is not in the range
  }
};

template <class T> struct bernoulli_law : parameters<double, 1> {
  bernoulli_law() : bernoulli_law(0.5) {}
  explicit bernoulli_law(double p) : parameters(p) {}
  [[nodiscard]] double p() const { return parameter(0); }
  static constexpr T min() { return false; }
  static constexpr T max() { return true; }

  T at(auto number) const { return number.template unit<double>() < p(); }
};

template <class T> struct geometric_law : parameters<double, 1>, not_negative<T> {
  geometric_law() : geometric_law(0.5) {}
  explicit geometric_law(double p) : parameters(p) {}
  [[nodiscard]] double p() const { return parameter(0); }

  T at(auto number) const {
    const double failures = random::standard_exponential<double>(number) / -math::log1p(-p());
    return failures < static_cast<double>(this->max()) ? static_cast<T>(failures) : this->max();
  }
};

template <class T> struct exponential_law : parameters<T, 1>, not_negative<T> {
  exponential_law() : exponential_law(1) {}
  explicit exponential_law(T lambda) : parameters<T, 1>(lambda) {}
  T lambda() const { return this->parameter(0); }

  T at(auto number) const { return random::standard_exponential<T>(number) / lambda(); }
};

template <class T> struct weibull_law : named_a_b<T>, not_negative<T> {
  weibull_law() : weibull_law(1) {}
  explicit weibull_law(T a, T b = 1) : named_a_b<T>(a, b) {}

  T at(auto number) const { return this->b() * math::pow(random::standard_exponential<T>(number), 1 / this->a()); }
};

template <class T> struct extreme_value_law : named_a_b<T>, unbounded<T> {
  extreme_value_law() : extreme_value_law(0) {}
  explicit extreme_value_law(T a, T b = 1) : named_a_b<T>(a, b) {}

  T at(auto number) const {
    const T tail = number.template tail<T>();
    return this->a() - (this->b() * math::log(number.is_low() ? -math::log(tail) : -math::log1p(-tail)));
  }
};

template <class T> struct cauchy_law : named_a_b<T>, unbounded<T> {
  cauchy_law() : cauchy_law(0) {}
  explicit cauchy_law(T a, T b = 1) : named_a_b<T>(a, b) {}

  T at(auto number) const {
    const T size = this->b() / math::tan(std::numbers::pi_v<T> * number.template tail<T>());
    return this->a() + (number.is_low() ? -size : size);
  }
};

template <class T> struct normal_law : parameters<T, 2>, unbounded<T> {
  normal_law() : normal_law(0) {}
  explicit normal_law(T mean, T stddev = 1) : parameters<T, 2>(mean, stddev) {}
  T mean() const { return this->parameter(0); }
  T stddev() const { return this->parameter(1); }

  T at(auto number) const { return mean() + (stddev() * random::standard_normal<T>(number)); }
};

template <class T> struct lognormal_law : parameters<T, 2>, not_negative<T> {
  lognormal_law() : lognormal_law(0) {}
  explicit lognormal_law(T m, T s = 1) : parameters<T, 2>(m, s) {}
  T m() const { return this->parameter(0); }
  T s() const { return this->parameter(1); }

  T at(auto number) const { return math::exp(m() + (s() * random::standard_normal<T>(number))); }
};

} // namespace falx::detail::algo::random

namespace oneapi::dpl {

#define FALX_DETAIL_DISTRIBUTION(name, Default)                                                                        \
  template <class Result = Default>                                                                                    \
  class name##_distribution                                                                                            \
      : public falx_random::distribution<name##_distribution<Result>, Result, falx_random::name##_law> {               \
  public:                                                                                                              \
    using name##_distribution::distribution::distribution;                                                             \
  };
FALX_DETAIL_DISTRIBUTION(bernoulli, bool)
FALX_DETAIL_DISTRIBUTION(cauchy, double)
FALX_DETAIL_DISTRIBUTION(exponential, double)
FALX_DETAIL_DISTRIBUTION(extreme_value, double)
FALX_DETAIL_DISTRIBUTION(geometric, int)
FALX_DETAIL_DISTRIBUTION(lognormal, double)
FALX_DETAIL_DISTRIBUTION(normal, double)
FALX_DETAIL_DISTRIBUTION(uniform_int, int)
FALX_DETAIL_DISTRIBUTION(uniform_real, double)
FALX_DETAIL_DISTRIBUTION(weibull, double)
#undef FALX_DETAIL_DISTRIBUTION

} // namespace oneapi::dpl
