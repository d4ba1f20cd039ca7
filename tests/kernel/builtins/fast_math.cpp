// Under -ffast-math the code for infinities and NaN must fall away and leave ordinary results alone.
#include <support/support.hpp>

#include <bit>
#include <cstdint>

namespace falx::test {
namespace {

TEST(FastMath, KeepsOrdinaryResults) {
  using complex = sycl::ext::oneapi::experimental::complex<float>;
  const std::vector<float> expected{0.5F, 1.3862944F, 8, 2, 1, 0.75F, 5, 4, 0.16F, 2, 1.5707963F, 4, 1};
  sycl::queue queue = make_queue();
  const device_array<float> values(queue, expected.size(), 4);
  queue.single_task([values = values.data()] {
    const float x = values[0];
    const complex z(3, x);
    float whole = 0;
    float* out = values;
    for (const float result :
         {sycl::native::rsqrt(x), sycl::log(x), sycl::powr(x, 1.5F), sycl::rootn(x * x, 4), sycl::sinpi(x + 0.5F),
          sycl::fract(-1 / x, &whole), sycl::length(sycl::float2(3, x)), (z * z / z).imag(), -(1 / z).imag(),
          sqrt(z).real(), asin(complex(x)).real(), float{sycl::half(x)}, sycl::sign(x)})
      *out++ = result;
  });
  const std::vector<float> found = values.read();
  for (std::size_t i = 0; i < expected.size(); ++i) EXPECT_NEAR(found[i], expected[i], 1e-5F) << "result " << i;
}

TEST(FastMath, PowersKeepTheirSigns) {
  sycl::queue queue = make_queue();
  const device_array<float> bases(queue, std::vector<float>{-2, -2, 0, 0, 9, -2});
  const device_array<float> exponents(queue, std::vector<float>{3, 4, 0, 2, 0.5F, -1});
  queue.parallel_for(bases.size(),
                     [x = bases.data(), y = exponents.data()](sycl::id<1> i) { x[i] = sycl::pow(x[i], y[i]); });
  const std::vector<float> expected{-8, 16, 1, 0, 3, -0.5F};
  const std::vector<float> found = bases.read();
  for (std::size_t i = 0; i < expected.size(); ++i) EXPECT_NEAR(found[i], expected[i], 1e-5F) << "power " << i;
}

TEST(FastMath, KernelsFlushSubnormalNumbersOnEveryThread) {
  sycl::queue queue(sycl::cpu_selector_v, rethrow_first);
  const device_array<float> values(queue, 1 << 16, 1e-20F);
  queue.parallel_for(values.size(), [values = values.data()](sycl::id<1> i) { values[i] *= values[i]; });
  for (const float square : values.read()) ASSERT_EQ(std::bit_cast<std::uint32_t>(square), 0U);
}

} // namespace
} // namespace falx::test
