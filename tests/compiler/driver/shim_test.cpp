// The C and C++ libraries inside kernels, against the host's. On a GPU and on OpenCL these functions are Falx's shim.
// The CPU device calls the host's library, but for its vector math, so there they mostly show that such kernels build.
#include <support/support.hpp>

#include <algorithm>
#include <array>
#include <cassert>
#include <cmath>
#include <complex>
#include <cstdio>
#include <cstring>
#include <limits>
#include <optional>
#include <string_view>
#include <variant>

namespace {

using falx::test::device_array;
using falx::test::make_queue;

/// Runs `function` on each input, on the device and on the host, and gives `compare` each pair of results.
template <class Input, class Function, class Compare>
void compare_with_host(const std::vector<Input>& inputs, Function function, Compare compare) {
  sycl::queue queue = make_queue();
  const device_array<Input> in(queue, inputs);
  device_array<decltype(function(inputs[0]))> out(queue, inputs.size());
  queue.parallel_for(inputs.size(), [=, in = in.data(), out = out.data()](sycl::id<1> i) { out[i] = function(in[i]); });
  const auto results = out.read();
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    const auto expected = function(inputs[i]);
    for (std::size_t k = 0; k < expected.size(); ++k)
      EXPECT_TRUE(compare(results[i][k], expected[k]))
          << "function " << k << " of " << inputs[i] << " is " << results[i][k] << ", not " << expected[k];
  }
}

template <class T> bool is_near(T value, T expected) {
  const auto size = std::abs(expected);
  return value == expected || std::abs(value - expected) <= 32 * std::numeric_limits<decltype(size)>::epsilon() * size;
}

template <class T> T log_gamma(T x) {
#if defined(__SANITIZE_THREAD__)
  return sycl::lgamma(x); // the C library's stores the sign in one variable for all threads
#else
  return std::lgamma(x);
#endif
}

template <class T> class Shim : public ::testing::Test {};
using reals = ::testing::Types<float, double>;
TYPED_TEST_SUITE(Shim, reals);

TYPED_TEST(Shim, RealFunctions) {
  using T = TypeParam;
  const auto all = [](T x) {
    int exponent = 0;
    int quotient = 0;
    T whole = 0;
    const T unit = 1 / (1 + x);
    // clang-format off
    return std::to_array<T>({
        std::sin(x), std::cos(x), std::tan(x), std::asin(unit), std::acos(unit), std::atan(x), std::atan2(x, unit),
        std::sinh(x), std::cosh(x), std::tanh(x), std::asinh(x), std::acosh(1 + x), std::atanh(unit), std::exp(x),
        std::exp2(x), std::expm1(x), std::log(x), std::log2(x), std::log10(x), std::log1p(x), std::logb(x),
        std::pow(x, unit), std::pow(-x, T(3)), std::sqrt(x), std::cbrt(x), std::hypot(x, unit), std::erf(x),
        std::erfc(unit), std::tgamma(x), log_gamma(x + 3), std::fmod(x * 0x1p40F, T(7)), std::remainder(x, T(2)),
        std::remquo(x, T(4), &quotient), T(quotient % 8), std::frexp(x, &exponent), T(exponent), std::modf(x, &whole),
        whole, std::ldexp(x, exponent), std::scalbn(x, 3), std::scalbln(x, 3L), T(std::ilogb(x)), T(std::lround(x)),
        T(std::llround(-x)), T(std::lrint(x)), T(std::llrint(-x)), std::round(x), std::rint(x), std::nearbyint(x),
        std::floor(x), std::ceil(x), std::trunc(x), std::fdim(x, T(1)), std::fmin(x, unit), std::fmax(x, unit),
        std::fma(x, x, unit), std::nextafter(x, T(0)) - x, std::copysign(x, -unit)});
    // clang-format on
  };
  compare_with_host(std::vector<T>{0.125, 0.75, 2.5, 7.25, 19}, all, is_near<T>);
}

TYPED_TEST(Shim, ComplexFunctions) {
  using T = TypeParam;
  using C = std::complex<T>;
  const auto all = [](C z) {
    const C other{T(0.5), T(-0.25)};
    return std::to_array<C>({z * other,     z / other,     other / z,    std::abs(z),        std::arg(z),
                             std::exp(z),   std::log(z),   std::sqrt(z), std::pow(z, other), std::pow(z, 3),
                             std::sin(z),   std::cos(z),   std::tan(z),  std::sinh(z),       std::cosh(z),
                             std::tanh(z),  std::asin(z),  std::acos(z), std::atan(z),       std::asinh(z),
                             std::acosh(z), std::atanh(z), std::proj(z)});
  };
  std::vector<C> points; // all quadrants, both sides of each cut, and small values
  for (const T re : {-3.0, -0.5, -0.0, 0.0, 0x1p-20, 0.75, 2.0})
    for (const T im : {-2.5, -0.25, -0.0, 0.0, 0x1p-19, 0.625, 4.0})
      if (re != 0 || im != 0) points.emplace_back(re, im);
  compare_with_host(points, all, is_near<C>);
}

TYPED_TEST(Shim, ComplexFunctionsOfExtremeValues) {
  using T = TypeParam;
  using C = std::complex<T>;
  constexpr T large = std::numeric_limits<T>::max() / 4;
  constexpr T small = std::numeric_limits<T>::min() * 8;
  const auto all = [](C z) {
    return std::to_array<C>(
        {z / C(z.imag(), z.real()), std::abs(z), std::sqrt(z), std::log(z), std::asin(z), std::acos(z), std::atanh(z)});
  };
  compare_with_host(std::vector<C>{{large, large}, {-large, large / 2}, {small, small}, {small, -2 * small}}, all,
                    is_near<C>);
}

TYPED_TEST(Shim, ComplexInfinitiesSurviveArithmetic) {
  using T = TypeParam;
  using C = std::complex<T>;
  constexpr T infinity = std::numeric_limits<T>::infinity();
  const auto all = [](C z) {
    return std::array{std::abs(z * C(1, 0)), std::abs(z / C(1, 1)), std::abs(C(1, 1) / z),
                      std::abs(C(1, 1) / (C(1, 1) / z))};
  };
  compare_with_host(std::vector<C>{{infinity, infinity}, {-infinity, 1}}, all, std::equal_to<T>());
}

TEST(Library, AComplexProductOfSmallIntegersIsExact) {
  const auto product = [](float k) { return std::array{std::complex(k, -k) * std::complex(k, k) - 2 * k * k}; };
  compare_with_host(std::vector<float>{0, 1, 7, 100}, product, [](auto value, auto) { return value == 0.0F; });
}

TEST(Library, StringsAndAlgorithms) {
  const auto all = [](int n) {
    static constexpr std::array<const char*, 3> words{"a", "abc", "abd"};
    const char* word = words.at(n);
    std::array<char, 8> text{};
    std::memset(text.data(), 'x', n + 4);
    std::memcpy(text.data(), word, std::strlen(word));
    std::memmove(text.data() + 1, text.data(), n + 1);
    std::array<int, 5> numbers{5, n, 3, -n, 9};
    std::sort(numbers.begin(), numbers.begin() + 3 + n);
    const auto wide = static_cast<int>((__int128{n + 1} << 100U) / (__int128{3 + n} << 90U));
    return std::array<int, 8>{text[2],
                              text[4],
                              std::strcmp(word, "abc") < 0,
                              std::string_view(word) > "abc",
                              static_cast<int>(std::string_view(word).find('b')),
                              numbers[1],
                              std::abs(-n),
                              wide};
  };
  compare_with_host(std::vector{0, 1, 2}, all, std::equal_to<int>());
}

TEST(Library, TypesThatThrowWhenMisused) {
  const auto all = [](int n) {
    std::variant<int, float> either = n;
    if (n > 1) either = 0.5F;
    const std::optional<int> maybe = n >= 0 ? std::optional(n) : std::nullopt;
    return std::array{std::visit([](auto x) { return static_cast<int>(4 * x); }, either), maybe.value(),
                      n < 2 ? std::get<int>(either) : -1};
  };
  compare_with_host(std::vector{0, 1, 2}, all, std::equal_to<int>());
}

TEST(Library, PrintfAndAssert) {
  sycl::queue queue = make_queue();
  ::testing::internal::CaptureStdout();
  queue.parallel_for(1, [](sycl::id<1> i) {
    assert(i[0] == 0);
    std::printf("%s %zu %.2f\n", "item", i[0], 1.5F);
    std::puts("end");
  });
  queue.wait_and_throw();
  EXPECT_EQ(::testing::internal::GetCapturedStdout(), "item 0 1.50\nend\n");
}

} // namespace
