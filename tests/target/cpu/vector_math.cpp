// The math functions as vectors of items compute them.
#include <support/support.hpp>

#include <bit>
#include <cmath>
#include <limits>

namespace falx::test {
namespace {

template <class Function> std::vector<float> apply_on_cpu(const std::vector<float>& inputs, Function function) {
  sycl::queue queue(sycl::cpu_selector_v, rethrow_first);
  const device_array<float> values(queue, inputs);
  queue.parallel_for(inputs.size(), [=, data = values.data()](sycl::id<1> i) { data[i] = function(data[i]); });
  return values.read();
}

/// Over floats from all binades, of both signs, with the zeros and infinities.
template <class Function> void expect_within(double ulps, Function function, double (*exact)(double)) {
  constexpr float infinity = std::numeric_limits<float>::infinity();
  std::vector<float> inputs{infinity, -infinity, -0.0F};
  for (std::uint64_t bits = 0; bits < std::uint64_t{1} << 32U; bits += 20011)
    inputs.push_back(std::bit_cast<float>(static_cast<std::uint32_t>(bits)));
  const std::vector<float> results = apply_on_cpu(inputs, function);
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    const double want = exact(inputs[i]);
    const float size = std::abs(static_cast<float>(want));
    if (std::isnan(want))
      ASSERT_TRUE(std::isnan(results[i])) << inputs[i];
    else if (std::isinf(size))
      ASSERT_EQ(results[i], static_cast<float>(want)) << inputs[i];
    else
      ASSERT_NEAR(results[i], want, ulps * (std::nextafter(size, infinity) - size)) << inputs[i];
  }
}

TEST(CpuVectorMath, StaysWithinTheSpecificationsBounds) {
  expect_within(3, [](float x) { return sycl::exp(x); }, std::exp);
  expect_within(3, [](float x) { return sycl::log(x); }, std::log);
  expect_within(2, [](float x) { return sycl::log1p(x); }, std::log1p);
  expect_within(2, [](float x) { return sycl::cbrt(x); }, std::cbrt);
  expect_within(4, [](float x) { return sycl::sin(x); }, std::sin);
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
