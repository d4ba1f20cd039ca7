// Each math function against long double, within the ULP bounds that SYCL takes from OpenCL.
#include <support/values.hpp>

#include <numbers>

namespace falx::test::accuracy_tests {

using wide = long double;
constexpr wide pi = std::numbers::pi_v<wide>;

// The references of the functions that C lacks.

wide sinpi(wide x) {
  const wide whole = std::rint(x);
  if (x == whole && std::isfinite(x)) return std::copysign(0.0L, x);
  return std::sin(pi * (x - whole)) * (std::fmod(whole, 2) == 0 ? 1 : -1);
}
wide cospi(wide x) { return sinpi(0.5L - std::fabs(std::remainder(x, 2))); }
wide rootn(wide x, int n) {
  if (n == 0 || (x < 0 && n % 2 == 0)) return NAN;
  return std::copysign(std::pow(std::fabs(x), 1.0L / n), n % 2 == 0 ? 1 : x);
}
wide by_magnitude(wide x, wide y, bool larger) {
  if (std::isnan(x) || std::isnan(y) || std::fabs(x) == std::fabs(y)) return larger ? std::fmax(x, y) : std::fmin(x, y);
  return (std::fabs(x) > std::fabs(y)) == larger ? x : y;
}
wide quotient_bits(wide x, wide y) {
  if (std::isnan(std::remainder(x, y))) return 0;
  const wide quotient = std::rint(std::fmod(x, 128 * y) / y);
  return static_cast<int>(quotient) % 128;
}
template <class T> wide fract(wide x) {
  if (x == 0 || std::isinf(x)) return std::copysign(0.0L, x);
  return std::min(x - std::floor(x), 1 - (wide{std::numeric_limits<T>::epsilon()} / 2));
}

/// Runs `f(x, out)` and returns `out`.
template <class Out, class F> Out second(F f) {
  Out out{};
  f(&out);
  return out;
}

// X(bound in ULP, the function in T, its reference). x and y are the arguments, and n is an int.
// Adding 0 hides the sign of a zero where that is not specified.
#define SAME_1(X, bound, name) X(bound, sycl::name(x), std::name(x))
#define SAME_2(X, bound, name) X(bound, sycl::name(x, y), std::name(x, y))
// clang-format off
#define FUNCTIONS(X) \
  SAME_1(X, 4, acos) SAME_1(X, 4, acosh) SAME_1(X, 4, asin) SAME_1(X, 4, asinh) SAME_1(X, 5, atan) SAME_1(X, 5, atanh) \
  SAME_1(X, 2, cbrt) SAME_1(X, 0, ceil) SAME_1(X, 4, cos) SAME_1(X, 4, cosh) SAME_1(X, 16, erf) SAME_1(X, 16, erfc) \
  SAME_1(X, 3, exp) SAME_1(X, 3, exp2) SAME_1(X, 3, expm1) SAME_1(X, 0, fabs) SAME_1(X, 0, floor) SAME_1(X, 3, log) \
  SAME_1(X, 3, log2) SAME_1(X, 3, log10) SAME_1(X, 2, log1p) SAME_1(X, 0, logb) SAME_1(X, 0, rint) \
  SAME_1(X, 0, round) SAME_1(X, 4, sin) SAME_1(X, 4, sinh) SAME_1(X, 0.5, sqrt) SAME_1(X, 5, tan) SAME_1(X, 5, tanh) \
  SAME_1(X, 16, tgamma) SAME_1(X, 0, trunc) SAME_2(X, 6, atan2) SAME_2(X, 0, copysign) SAME_2(X, 0.501, fdim) \
  SAME_2(X, 0, fmod) SAME_2(X, 4, hypot) SAME_2(X, 16, pow) SAME_2(X, 0, remainder) \
  X(5, sycl::acospi(x), std::acos(x) / pi) \
  X(5, sycl::asinpi(x), std::asin(x) / pi) \
  X(5, sycl::atanpi(x), std::atan(x) / pi) \
  X(6, sycl::atan2pi(x, y), std::atan2(x, y) / pi) \
  X(4, sycl::cospi(x), cospi(x)) \
  X(4, sycl::sinpi(x), sinpi(x)) \
  X(6, sycl::tanpi(x), sinpi(x) / cospi(x)) \
  X(3, sycl::exp10(x), std::pow(10.0L, x)) \
  X(2, sycl::rsqrt(x), 1 / std::sqrt(x)) \
  X(0.501, sycl::fma(x, y, x), std::fma(x, y, x)) \
  X(0, sycl::fmax(x, y) + 0, std::fmax(x, y) + 0) \
  X(0, sycl::fmin(x, y) + 0, std::fmin(x, y) + 0) \
  X(0, sycl::maxmag(x, y) + 0, by_magnitude(x, y, true) + 0) \
  X(0, sycl::minmag(x, y) + 0, by_magnitude(x, y, false) + 0) \
  X(0.5, sycl::ldexp(x, n), std::ldexp(x, n)) \
  X(16, sycl::pown(x, n), std::pow(x, n)) \
  X(16, sycl::pown(x, 3), x * x * x) \
  X(16, sycl::powr(x, y), std::exp(y * std::log(x))) \
  X(16, sycl::rootn(x, n), rootn(x, n)) \
  X(16, sycl::lgamma(sycl::fabs(x)), std::lgamma(std::fabs(x))) \
  X(3, sycl::degrees(x), x * 180 / pi) \
  X(3, sycl::radians(x), x * pi / 180) \
  X(4, sycl::sincos(x, &y), std::sin(x)) \
  X(4, second<T>([x](T* out) { sycl::sincos(x, out); }), std::cos(x)) \
  X(0.501, sycl::fract(x, &y), fract<T>(x)) \
  X(0, sycl::modf(x, &y), std::modf(x, &y)) \
  X(0, sycl::frexp(x, &n), std::frexp(x, &n)) \
  X(0, second<int>([=](int* out) { sycl::remquo(x, y, out); }), quotient_bits(x, y))
// clang-format on

constexpr int batch = 32;

/// The loop over a batch lets the CPU use its vector math library, as it does in real kernels. With a constant
/// `length`, an OpenCL driver unrolls every loop, for minutes.
template <class T>
void compute(int function, int length, const T* xs, const T* ys, const int* ns, T* __restrict results) {
  int index = 0;
#define COMPUTE(bound, expression, reference)                                                                          \
  if (function == index++) {                                                                                           \
    for (int i = 0; i < length; ++i) {                                                                                 \
      [[maybe_unused]] T x = xs[i], y = ys[i];                                                                         \
      [[maybe_unused]] int n = ns[i];                                                                                  \
      results[i] = static_cast<T>(expression);                                                                         \
    }                                                                                                                  \
  }
  FUNCTIONS(COMPUTE)
#undef COMPUTE
}

struct function_case {
  const char* text;
  double bound;
  wide (*reference)(wide, wide, int);
};

template <class T> void check_accuracy() {
#define DESCRIBE(bound, expression, reference)                                                                         \
  {#expression, bound,                                                                                                 \
   []([[maybe_unused]] wide x, [[maybe_unused]] wide y, [[maybe_unused]] int n) -> wide { return reference; }},
  const function_case cases[] = {FUNCTIONS(DESCRIBE)};
#undef DESCRIBE

  constexpr std::size_t count = 8192;
  std::mt19937_64 random(sizeof(T));
  std::vector<T> xs;
  std::vector<T> ys;
  std::vector<int> ns;
  const auto add = [&](T x, T y, int n) { xs.push_back(x), ys.push_back(y), ns.push_back(n); };
  for (const T x : special_values<T>()) {
    int n = -12;
    for (const T y : special_values<T>()) add(x, y, n++);
    add(x, 1, (1 << 29) + 31);
  }
  while (xs.size() < count) {
    const T x = random_value<T>(random);
    add(x, random_value<T>(random), static_cast<int>(random() % 61) - 30);
  }

  sycl::queue queue = make_queue();
  const device_array<T> x(queue, xs);
  const device_array<T> y(queue, ys);
  const device_array<int> n(queue, ns);
  const device_array<T> out(queue, std::size(cases) * count);
  queue.parallel_for(sycl::range<1>(out.size() / batch),
                     [x = x.data(), y = y.data(), n = n.data(), out = out.data(), length = batch](sycl::id<1> id) {
                       const std::size_t first = id[0] * batch;
                       const std::size_t i = first % count;
                       compute(static_cast<int>(first / count), length, x + i, y + i, n + i, out + first);
                     });

  const std::vector<T> results = out.read();
  const T* result = results.data();
  for (const function_case& each : cases) {
    const auto exact = [&](std::size_t i) { return each.reference(xs[i], ys[i], ns[i]); };
    std::vector<double> errors;
    for (std::size_t i = 0; i < count; ++i) errors.push_back(ulp_error(result[i], exact(i)));
    const auto worst = static_cast<std::size_t>(std::max_element(errors.begin(), errors.end()) - errors.begin());
    EXPECT_LE(errors[worst], each.bound) << each.text << " is " << result[worst] << ", not " << exact(worst)
                                         << ", for x = " << xs[worst] << ", y = " << ys[worst] << ", n = " << ns[worst];
    result += count;
  }
}

#undef FUNCTIONS
#undef SAME_1
#undef SAME_2

TEST(Math, IsAccurateInHalf) { check_accuracy<sycl::half>(); }
TEST(Math, IsAccurateInFloat) { check_accuracy<float>(); }
TEST(Math, IsAccurateInDouble) { check_accuracy<double>(); }

TEST(Math, HandlesTheFormatOfHalf) {
  check_on_device([](checker check) {
    using sycl::half;
    const half one = check.opaque(1);
    check(sycl::nextafter(one, half(2)) == 1 + 0x1p-10F && sycl::nextafter(-one, one) == -1 + 0x1p-11F);
    check(sycl::nextafter(one - one, -one) == -0x1p-24F && sycl::isnan(sycl::nextafter(one, half(NAN))));
    check(!sycl::isnormal(half(0x1p-15F) * one) && sycl::isnormal(half(0x1p-14F) * one));
    check(sycl::ilogb(half(0x1p-24F) * one) == -24 && sycl::isnan(sycl::nan(std::uint16_t{0})));
    // The product lies half way between two halves, and the addend is too small for float to notice.
    check(sycl::fma(one * 3, half(683), half(0x1p-24F)) == 2050);
  });
}

TEST(Math, GivesTheSignOfGamma) {
  check_on_device([](checker check) {
    sycl::int4 signs;
    const sycl::float4 logs = sycl::lgamma_r(check.opaque(sycl::float4(-2.5F, -1.5F, -0.5F, 3)), &signs);
    check(same_elements(signs, sycl::int4(-1, 1, -1, 1)) && sycl::fabs(logs[3] - std::numbers::ln2_v<float>) < 1e-6F);
  });
}

TEST(Math, NativeFunctionsAreClose) {
  check_on_device([](checker check) {
    const auto close = [](float value, float precise) {
      return sycl::fabs(value - precise) < 1e-5F * (1 + sycl::fabs(precise));
    };
    check(sycl::native::rsqrt(check.opaque(0.0F)) == INFINITY && sycl::native::rsqrt(check.opaque(INFINITY)) == 0);
    for (float x = check.opaque(0.125F); x < 1.4F; x += 0.125F) {
#define CLOSE(name, ...)                                                                                               \
  check(close(sycl::native::name(__VA_ARGS__), sycl::name(__VA_ARGS__)) &&                                             \
        close(sycl::half_precision::name(__VA_ARGS__), sycl::name(__VA_ARGS__)))
      CLOSE(cos, x), CLOSE(exp, x), CLOSE(exp2, x), CLOSE(exp10, x), CLOSE(log, x), CLOSE(log2, x), CLOSE(log10, x);
      CLOSE(rsqrt, x), CLOSE(sin, x), CLOSE(sqrt, x), CLOSE(tan, x), CLOSE(powr, x, 2.5F);
#undef CLOSE
      check(close(sycl::native::divide(3, x), 3 / x) && close(sycl::native::recip(sycl::float2(x))[1], 1 / x));
    }
  });
}

} // namespace falx::test::accuracy_tests
