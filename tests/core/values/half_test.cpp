#include <support/values.hpp>

#include <sstream>
#include <unordered_set>

namespace falx::test::half_tests {

using sycl::half;
using sycl::ext::oneapi::bfloat16;

static_assert(sizeof(half) == 2 && alignof(half) == 2 && std::is_trivial_v<half> && std::is_trivial_v<bfloat16>);
static_assert(std::is_same_v<decltype(half() + 1), half> && std::is_same_v<decltype(1.0F * half()), float> &&
              std::is_same_v<decltype(half() / 1.0), double> && std::is_same_v<decltype(-bfloat16()), bfloat16>);

using half_limits = std::numeric_limits<half>;
static_assert(half_limits::max() == 65504 && half_limits::lowest() == -65504 && half_limits::min() == 0x1p-14F &&
              half_limits::denorm_min() == 0x1p-24F && half_limits::epsilon() == 0x1p-10F &&
              half_limits::round_error() == 0.5F && half_limits::digits10 == 3 && half_limits::max_digits10 == 5 &&
              half_limits::min_exponent == -13 && half_limits::max_exponent10 == 4);
static_assert(std::numeric_limits<bfloat16>::max() == 0x1.fep127F &&
              std::numeric_limits<bfloat16>::epsilon() == 0x1p-7F);
static_assert(sycl::known_identity_v<sycl::minimum<>, half> == half_limits::infinity() &&
              sycl::known_identity_v<sycl::maximum<half>, half> == -half_limits::infinity() &&
              sycl::known_identity_v<sycl::multiplies<>, bfloat16> == 1 &&
              !sycl::has_known_identity_v<sycl::bit_or<>, half>);

/// Checks every finite number: it survives widening, the point half way to the next goes to the even one, and the
/// closest floats and doubles on either side of that point go to their own side.
template <class Narrow> void check_rounding() {
  constexpr auto count = std::bit_cast<std::uint16_t>(std::numeric_limits<Narrow>::max());
  sycl::queue queue = make_queue();
  const device_array<int> wrong(queue, count, -1);
  queue.parallel_for(sycl::range<1>(count), [wrong = wrong.data()](sycl::id<1> index) {
    const auto low = static_cast<std::uint16_t>(index[0]);
    const auto high = static_cast<std::uint16_t>(low + 1);
    const auto bits = [](auto x) { return std::bit_cast<std::uint16_t>(Narrow(x)); };
    const double below = std::bit_cast<Narrow>(low);
    const double middle = (below + std::bit_cast<Narrow>(high)) / 2;
    const auto single = static_cast<float>(middle);
    const int even = low % 2 == 0 ? low : high;
    wrong[low] = bits(below) != low || bits(-below) != (low | 0x8000) || bits(middle) != even || bits(single) != even ||
                 bits(sycl::nextafter(middle, 0.0)) != low || bits(sycl::nextafter(middle, 1e300)) != high ||
                 bits(sycl::nextafter(single, 0.0F)) != low || bits(sycl::nextafter(single, INFINITY)) != high;
  });
  EXPECT_EQ(wrong.read(), std::vector<int>(count, 0));
}

TEST(Half, RoundsOnceToNearestEven) { check_rounding<half>(); }
TEST(Bfloat16, RoundsOnceToNearestEven) { check_rounding<bfloat16>(); }

TEST(Half, SoftwareConversionsMatchTheDefinition) {
  namespace binary16 = falx::detail::binary16;
  for (std::uint16_t bits = 0; bits < 0x7c00; ++bits) {
    const int exponent = bits >> 10;
    const float value =
        std::ldexp(static_cast<float>((bits & 0x3ff) + (exponent == 0 ? 0 : 0x400)), std::max(exponent, 1) - 25);
    const float middle = value + std::ldexp(1.0F, std::max(exponent, 1) - 26);
    ASSERT_EQ(binary16::decode_in_software(bits), value);
    ASSERT_EQ(binary16::encode_in_software(-value), bits | 0x8000);
    ASSERT_EQ(binary16::encode_in_software(middle), bits + (bits % 2));
    ASSERT_EQ(binary16::encode_in_software(std::nextafter(middle, 0.0F)), bits);
  }
  EXPECT_EQ(binary16::decode_in_software(binary16::encode_in_software(1e10F)), INFINITY);
  EXPECT_TRUE(std::isnan(binary16::decode_in_software(binary16::encode_in_software(std::bit_cast<float>(0x7f800001)))));
}

TEST(Half, Computes) {
  check_on_device([](checker check) {
    half x = check.opaque(2048);
    check(x + 1 == 2048 && x + 3 == 2052 && x + 1.0F == 2049 && x / half(-4) == -512);
    check(x * x == half_limits::infinity() && sycl::isnan(x * x * 0));
    x = check.opaque(1.5);
    check(x++ == 1.5F && --x == 1.5F && (x *= 3) == 4.5 && (x -= half(5)) == -0.5F && -x > x);
    check(sycl::signbit(-half(check.opaque(0))));
    const bfloat16 y = x;
    x = y * 3;
    check(x == -1.5F);
  });
}

TEST(Bfloat16, HasMathFunctions) {
  check_on_device([](checker check) {
    namespace experimental = sycl::ext::oneapi::experimental;
    const bfloat16 x = check.opaque(2.25F);
    check(experimental::sqrt(x) == 1.5F && experimental::fma(x, x, x) == 7.3125F && experimental::ceil(-x) == -2);
    check(experimental::isnan(experimental::log(-x)) && experimental::exp2(bfloat16(3)) == 8);
    const sycl::vec<bfloat16, 2> pair(x, -x);
    check(same_elements(experimental::fmax(pair, pair.yx()) * 2, sycl::float2(4.5F)));
    check(same_elements(pair.convert<int, sycl::rounding_mode::rtn>(), sycl::int2(2, -3)));
  });
}

TEST(Half, HashesAndStreams) {
  EXPECT_EQ((std::unordered_set<half>{0.0F, -0.0F, 1, 1.0001F, 2}).size(), 3U);
  std::stringstream text;
  text << half(-2.5F);
  EXPECT_EQ(text.str(), "-2.5");
  half back = 0;
  text >> back;
  EXPECT_EQ(back, -2.5F);
}

TEST(Printf, PrintsFromKernels) {
  sycl::queue queue = make_queue();
  ::testing::internal::CaptureStdout();
  queue.single_task([] { sycl::ext::oneapi::experimental::printf("%s %d %.2f %.1f\n", "item", 7, 0.25F, half(1.5F)); })
      .wait();
  EXPECT_EQ(::testing::internal::GetCapturedStdout(), "item 7 0.25 1.5\n");
}

} // namespace falx::test::half_tests
