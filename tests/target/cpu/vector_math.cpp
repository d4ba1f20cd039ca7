// The math functions as vectors of items compute them.
#include <support/support.hpp>

#include <algorithm>
#include <bit>
#include <cmath>
#include <complex>
#include <limits>
#include <numbers>

namespace falx::test {
namespace {

template <class T, class Function> std::vector<T> apply_on_cpu(const std::vector<T>& inputs, Function function) {
  sycl::queue queue(sycl::cpu_selector_v, rethrow_first);
  const device_array<T> values(queue, inputs);
  queue.parallel_for(inputs.size(), [=, data = values.data()](sycl::id<1> i) { data[i] = function(data[i]); });
  return values.read();
}

/// Numbers from all binades, of both signs, with the zeros and infinities; and more where the functions change method.
template <class T> std::vector<T> awkward_numbers() {
  using bits = std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>;
  constexpr T infinity = std::numeric_limits<T>::infinity();
  std::vector<T> numbers{infinity, -infinity, -T{0}};
  for (bits step = 0; step < 100'003; ++step) numbers.push_back(std::bit_cast<T>(~bits{0} / 100'003 * step));
  for (int step = -20'000; step < 20'000; ++step)
    for (const long double unit : {0.0551L, 1e-4L, std::numbers::pi_v<long double> / 2})
      numbers.push_back(static_cast<T>(unit * step));
  return numbers;
}

template <class T = float, class Function, class Exact> void expect_within(int ulps, Function function, Exact exact) {
  const std::vector<T> inputs = awkward_numbers<T>();
  const std::vector<T> results = apply_on_cpu(inputs, function);
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    const long double want = exact(inputs[i]);
    const T size = std::abs(static_cast<T>(want));
    if (std::isnan(want)) {
      ASSERT_TRUE(std::isnan(results[i])) << inputs[i];
    } else if (std::isinf(size)) {
      ASSERT_EQ(results[i], static_cast<T>(want)) << inputs[i];
    } else {
      const T ulp = std::nextafter(size, std::numeric_limits<T>::infinity()) - size;
      ASSERT_LE(std::abs(results[i] - want) / ulp, ulps) << inputs[i];
      ASSERT_EQ(std::signbit(results[i]), std::signbit(want)) << inputs[i];
    }
  }
}

template <class T> void check_common_functions() {
  expect_within<T>(3, [](T x) { return sycl::exp(x); }, expl);
  expect_within<T>(3, [](T x) { return sycl::exp2(x); }, exp2l);
  expect_within<T>(4, [](T x) { return std::log(x); }, logl);
  expect_within<T>(3, [](T x) { return sycl::log2(x); }, log2l);
  for (const T y : {T{0}, T{-3}, T{1e-20}})
    expect_within<T>(4, [y](T x) { return sycl::hypot(x, y); }, [y](T x) { return hypotl(x, y); });
  expect_within<T>(4, [](T x) { return sycl::sin(x); }, sinl);
  expect_within<T>(4, [](T x) { return sycl::cos(x); }, cosl);
  expect_within<T>(4, [](T x) { return sycl::sinh(x); }, sinhl);
  expect_within<T>(4, [](T x) { return sycl::cosh(x); }, coshl);
  for (const T y : {T{-0.625}, T{3}, T{-4}, T{31.5}, T{-1000}})
    expect_within<T>(4, [y](T x) { return sycl::pow(x, y); }, [y](T x) { return powl(x, y); });
}

TEST(CpuVectorMath, StaysWithinTheSpecificationsBounds) {
  check_common_functions<float>();
  check_common_functions<double>();
  expect_within(3, [](float x) { return sycl::log(x); }, logl);
  expect_within(2, [](float x) { return sycl::log1p(x); }, log1pl);
  expect_within(2, [](float x) { return sycl::cbrt(x); }, cbrtl);
}

TEST(CpuVectorMath, PowersOfSmallWholeNumbersAreExact) {
  const auto check = []<class T>(T largest) {
    std::vector<std::array<T, 3>> inputs;
    for (int base = -256; base <= 256; ++base) {
      T power = 1;
      for (int exponent = 0; exponent < 16 && std::abs(power) < largest; ++exponent, power *= static_cast<T>(base))
        inputs.push_back({static_cast<T>(base), static_cast<T>(exponent), power});
    }
    const auto raise = [](std::array<T, 3> given) {
      return std::array{given[0], given[1], sycl::pow(given[0], given[1])};
    };
    EXPECT_EQ(apply_on_cpu(inputs, raise), inputs);
  };
  check(1e7F);
  check(1e15);
}

TEST(CpuVectorMath, ComplexNumbersKeepTheirInfinities) {
  const auto check = []<class T>(T infinity) {
    std::vector<std::complex<T>> inputs(100, {1, 2});
    inputs[37] = {infinity, infinity};
    const auto results =
        apply_on_cpu(inputs, [by = std::complex<T>(2, 0)](std::complex<T> z) { return z * by / (by * by); });
    EXPECT_EQ(results[36], std::complex<T>(0.5, 1));
    EXPECT_EQ(results[37], inputs[37]);
  };
  check(std::numeric_limits<float>::infinity());
  check(std::numeric_limits<double>::infinity());
}

TEST(CpuVectorMath, ComplexQuotientsAreTheLibrarysAtEverySize) {
  const auto check = []<class T>(T) {
    using limits = std::numeric_limits<T>;
    const T parts[]{0,
                    T(1) / 3,
                    -7,
                    T(1e30),
                    T(-1e-30),
                    limits::max(),
                    limits::denorm_min(),
                    limits::infinity(),
                    limits::quiet_NaN()};
    std::vector<std::array<std::complex<T>, 2>> inputs;
    for (const T a : parts)
      for (const T b : parts)
        for (const T c : parts)
          for (const T d : parts) inputs.push_back({{{a, b}, {c, d}}});
    const auto results = apply_on_cpu(
        inputs, [](std::array<std::complex<T>, 2> pair) { return std::array{pair[0] / pair[1], pair[1]}; });
    const auto is_close = [](T got, T want) {
      return got == want || (std::isnan(got) && std::isnan(want)) ||
             std::abs(got - want) <= 4 * limits::epsilon() * std::abs(want);
    };
    for (std::size_t i = 0; i < inputs.size(); ++i) {
      const std::complex<T> want = inputs[i][0] / inputs[i][1];
      const std::complex<T> got = results[i][0];
      ASSERT_TRUE(is_close(got.real(), want.real()) && is_close(got.imag(), want.imag()))
          << inputs[i][0] << " / " << inputs[i][1] << " is " << want << ", not " << got;
    }
  };
  check(float{});
  check(double{});
}

TEST(CpuVectorMath, TheEndOfARowGetsTheSameResultsAsTheRest) {
  sycl::queue queue(sycl::cpu_selector_v, rethrow_first);
  for (int size = 33; size <= 48; ++size) {
    // The last two elements lie beyond the work-group.
    const device_array<float> values(queue, std::vector<float>(size + 2, 1));
    queue.parallel_for(sycl::nd_range<1>(size, size), [size, data = values.data()](sycl::nd_item<1> item) {
      float x = data[item.get_global_id(0)];
      for (int round = 0; round < size; ++round) x = sycl::cos(x);
      data[item.get_global_id(0)] = x;
    });
    const std::vector<float> results = values.read();
    EXPECT_NEAR(results[0], 0.739085F, 1e-5F);
    EXPECT_EQ(std::ranges::count(results, results[0]), size);
    EXPECT_EQ(results[size], 1);
  }
}

TEST(CpuVectorMath, RsqrtInALoopStaysWithinTwoUlps) {
  // The passes refine the processor's estimate only in loops, so this one must survive the optimiser.
  const volatile int once = 1;
  const auto in_a_loop = [rounds = int{once}](float x) {
    for (int round = 0; round < rounds; ++round) x = sycl::rsqrt(x);
    return x;
  };
  expect_within(2, in_a_loop, [](double x) { return 1 / std::sqrt(x); });
}

} // namespace
} // namespace falx::test
