// The complex functions against the C library's in long double, which follows ISO C, Annex G.
#include <support/values.hpp>
#include <sycl_ext_complex.hpp>

#include <complex>

namespace falx::test::complex_math_tests {

namespace cplx = sycl::ext::cplx;
using wide = std::complex<long double>;

#define SAME(X, name) X(cplx::name(z), std::name(z))
// clang-format off
#define FUNCTIONS(X) \
  SAME(X, abs) SAME(X, arg) SAME(X, proj) SAME(X, sqrt) SAME(X, exp) SAME(X, log) SAME(X, log10) SAME(X, sin) \
  SAME(X, cos) SAME(X, tan) SAME(X, asin) SAME(X, acos) SAME(X, atan) SAME(X, sinh) SAME(X, cosh) SAME(X, tanh) \
  SAME(X, asinh) SAME(X, acosh) SAME(X, atanh)
// clang-format on

template <class T> cplx::complex<T> compute(std::size_t function, cplx::complex<T> z) {
  std::size_t index = 0;
#define COMPUTE(expression, reference)                                                                                 \
  if (function == index++) return expression;
  FUNCTIONS(COMPUTE)
#undef COMPUTE
  return {};
}

struct function_case {
  const char* text;
  wide (*reference)(wide);
};

#define DESCRIBE(expression, reference) {#expression, [](wide z) -> wide { return reference; }},
const function_case cases[] = {FUNCTIONS(DESCRIBE)};
#undef DESCRIBE
#undef FUNCTIONS
#undef SAME

template <class T> wide widen(cplx::complex<T> z) { return {z.real(), z.imag()}; }
bool is_finite(wide z) { return std::isfinite(z.real()) && std::isfinite(z.imag()); }
bool is_infinite(wide z) { return std::isinf(z.real()) || std::isinf(z.imag()); }

/// The larger error of the two parts, in ULP of the larger part. Their signs must be right if `signs` is set.
template <class T> double error_of(wide value, wide exact, bool signs) {
  const auto magnitude = [](long double x) { return std::isfinite(x) ? std::fabs(x) : 0; };
  const long double unit = ulp_at<T>(std::max(magnitude(exact.real()), magnitude(exact.imag())));
  const auto part = [&](long double found, long double wanted) -> double {
    if (std::isnan(found) || std::isnan(wanted)) return std::isnan(found) == std::isnan(wanted) ? 0 : INFINITY;
    if (!signs) found = std::copysign(found, wanted);
    if (std::signbit(found) != std::signbit(wanted)) return INFINITY;
    return static_cast<double>(std::fabs(saturated<T>(found) - saturated<T>(wanted)) / unit);
  };
  return std::max(part(value.real(), exact.real()), part(value.imag(), exact.imag()));
}

template <class T> std::vector<cplx::complex<T>> arguments() {
  std::vector<cplx::complex<T>> values;
  for (const T re : special_values<T>())
    for (const T im : special_values<T>()) values.emplace_back(re, im);
  std::mt19937_64 random(sizeof(T));
  while (values.size() < 4096) values.push_back({random_value<T>(random), random_value<T>(random)});
  return values;
}

template <class T> void check_functions(double bound) {
  const auto values = arguments<T>();
  const std::size_t count = values.size();
  sycl::queue queue = make_queue();
  const device_array<cplx::complex<T>> in(queue, values);
  const device_array<cplx::complex<T>> out(queue, count * std::size(cases));
  queue.parallel_for(sycl::range<1>(out.size()), [count, in = in.data(), out = out.data()](sycl::id<1> i) {
    out[i] = compute(i[0] / count, in[i[0] % count]);
  });
  const auto results = out.read();
  for (std::size_t function = 0; function < std::size(cases); ++function) {
    int reported = 0;
    for (std::size_t i = 0; i < count && reported < 3; ++i) {
      const wide z = widen(values[i]);
      const wide found = widen(results[(function * count) + i]);
      const wide exact = cases[function].reference(z);
      // Annex G leaves signs open only beside a NaN and where both parts of the argument are infinite.
      const bool signs = !std::isnan(z.real()) && !std::isnan(z.imag()) && !std::isnan(exact.real()) &&
                         !std::isnan(exact.imag()) && (std::isfinite(z.real()) || std::isfinite(z.imag()));
      const double error = error_of<T>(found, exact, signs);
      EXPECT_LE(error, bound) << cases[function].text << " of " << z << " is " << found << ", not " << exact;
      reported += error <= bound ? 0 : 1;
    }
  }
}

TEST(ComplexMath, FollowsAnnexGInHalf) { check_functions<sycl::half>(1); }
TEST(ComplexMath, FollowsAnnexGInFloat) { check_functions<float>(8); }
TEST(ComplexMath, FollowsAnnexGInDouble) { check_functions<double>(8); }

template <class T> void check_products_and_quotients() {
  const auto values = arguments<T>();
  const std::size_t count = values.size();
  constexpr std::size_t shifts = 8;
  const auto partner = [count](std::size_t i) {
    return ((i * 7) + (i / count * 53)) % (i % count < 625 ? 625 : count);
  };
  sycl::queue queue = make_queue();
  const device_array<cplx::complex<T>> in(queue, values);
  const device_array<cplx::complex<T>> out(queue, 2 * shifts * count);
  queue.parallel_for(sycl::range<1>(shifts * count), [=, in = in.data(), out = out.data()](sycl::id<1> id) {
    const std::size_t i = id;
    out[2 * i] = in[i % count] * in[partner(i)];
    out[(2 * i) + 1] = in[i % count] / in[partner(i)];
  });
  const auto results = out.read();
  for (std::size_t i = 0; i < results.size(); ++i) {
    const bool product = i % 2 == 0;
    const wide z = widen(values[i / 2 % count]);
    const wide w = widen(values[partner(i / 2)]);
    const wide found = widen(results[i]);
    const wide exact = product ? z * w : z / w;
    SCOPED_TRACE(::testing::Message() << z << (product ? " * " : " / ") << w << " is " << found << ", not " << exact);
    if (!is_finite(z) || !is_finite(w) || w == 0.0L) {
      ASSERT_EQ(is_infinite(found), is_infinite(exact));
      ASSERT_EQ(found == 0.0L, exact == 0.0L);
    } else if (std::abs(exact) <= std::numeric_limits<T>::max()) {
      ASSERT_LE(std::abs(found - exact), 4 * ulp_at<T>(std::abs(exact)));
    } else {
      ASSERT_GE(std::abs(found), std::numeric_limits<T>::max() / 2);
    }
  }
}

TEST(ComplexMath, MultipliesAndDividesOverTheWholeRange) {
  check_products_and_quotients<float>();
  check_products_and_quotients<double>();
}

} // namespace falx::test::complex_math_tests
