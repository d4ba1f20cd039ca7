#include <support/values.hpp>
#include <sycl_ext_complex.hpp>

#include <complex>
#include <numbers>
#include <sstream>

namespace falx::test::complex_tests {

namespace cplx = sycl::ext::cplx;
using single = cplx::complex<float>;
using pair = sycl::marray<single, 2>;

static_assert(std::is_same_v<single, sycl::ext::oneapi::experimental::complex<float>>);
static_assert(std::is_trivially_copyable_v<single> && sizeof(cplx::complex<sycl::half>) == 4);
static_assert(cplx::is_gencomplex_v<single> && !cplx::is_gencomplex_v<cplx::complex<int>> &&
              cplx::is_mgencomplex_v<pair>);
static_assert(single(1, 2) * single(3, 4) == single(-5, 10) && single(-5, 10) / single(3, 4) == single(1, 2));
static_assert(std::is_same_v<decltype(cplx::pow(single(), 2)), cplx::complex<double>> &&
              std::is_same_v<decltype(cplx::pow(cplx::complex<sycl::half>(), single())), single> &&
              std::is_same_v<decltype(cplx::norm<int>(1)), double> &&
              std::is_same_v<decltype(cplx::abs(pair())), sycl::mfloat2>);
static_assert(!std::is_invocable_v<std::less<>, pair, pair> && !std::is_invocable_v<std::modulus<>, pair, pair>);
static_assert(sycl::known_identity_v<sycl::multiplies<>, pair>[1] == single(1, 0) &&
              sycl::known_identity_v<sycl::plus<>, std::complex<double>> == 0.0 &&
              sycl::known_identity_v<sycl::multiplies<std::complex<float>>, std::complex<float>> == 1.0F &&
              !sycl::has_known_identity_v<sycl::minimum<>, single>);

TEST(Complex, MixesWithRealNumbers) {
  check_on_device([](checker check) {
    single z = check.opaque(single(3, -4));
    check(z + 1 == single(4, -4) && 1 - z == single(-2, 4) && 2 * z == z + z && 25 / z == cplx::conj(z) && z != 3);
    check(((z *= z) /= 2) == single(-3.5F, -12) && (z = 5) == 5 && cplx::norm(z) == 25);
    check(single(INFINITY, 1) * check.opaque(2.0F) == single(INFINITY, 2));
    check(sycl::signbit((single(1, -0.0F) + check.opaque(1.0F)).imag()));
    const cplx::complex<sycl::half> large(check.opaque(300), 400);
    check(cplx::abs(large) == 500 && large / large == 1);
  });
}

TEST(Complex, RaisesToPowers) {
  check_on_device([](checker check) {
    const auto close = [](single z, single exact) { return cplx::abs(z - exact) <= 1e-6F * cplx::abs(exact); };
    const single i = check.opaque(single(0, 1));
    check(close(cplx::pow(1 + i, 4.0F), -4) && close(cplx::pow(i, i), 0.207879576F) &&
          close(cplx::pow(-4.0F, single(0.5F)), 2 * i));
    check(cplx::pow(i - i, 2.0F) == 0 && cplx::pow(i - i, 0.0F) == 1);
    check(close(cplx::polar(2.0F, std::numbers::pi_v<float> / 2), 2 * i) && cplx::polar(INFINITY) == INFINITY);
  });
}

TEST(Complex, ConvertsToAndFromStd) {
  check_on_device([](checker check) {
    const std::complex<double> standard(check.opaque(1.5), -2);
    const cplx::complex<sycl::half> narrow = standard;
    const single z = narrow;
    const std::complex<float> back = z;
    check(back == std::complex<float>(1.5F, -2) && static_cast<std::complex<double>>(z) == standard);
  });
}

TEST(Complex, WorksElementwiseInAnMarray) {
  check_on_device([](checker check) {
    const pair p = check.opaque(pair(single(3, 4), single(-4, 0)));
    check(same_elements(p * p, pair(single(-7, 24), 16)) &&
          same_elements(cplx::sqrt(p), pair(single(2, 1), single(0, 2))));
    check(same_elements(p.real(), sycl::mfloat2(3, -4)) && same_elements(cplx::imag(p), p.imag()));
    check(same_elements(sycl::mfloat2(1, 2) * p - 1.0F, pair(single(2, 4), -9)));
    check(same_elements(p == -4.0F, sycl::mbool2(false, true)) && same_elements(cplx::pow(p, 0.0F), pair(1)));
    check(same_elements(cplx::polar(cplx::abs(p)), pair(5, 4)));
  });
}

TEST(Complex, HasTrueProductsOverAGroup) {
  sycl::queue queue = make_queue();
  const device_array<pair> out(queue, 4);
  queue.parallel_for(sycl::nd_range<1>(4, 4), [out = out.data()](sycl::nd_item<1> item) {
    const single z(1, 1);
    out[item.get_global_id(0)] =
        pair(cplx::reduce_over_group(item.get_group(), z, sycl::multiplies<>()),
             cplx::exclusive_scan_over_group(item.get_group(), pair(z), sycl::multiplies<>())[1]);
  });
  const std::vector<pair> results = out.read();
  EXPECT_TRUE(same_elements(results[0], pair(-4, 1)));
  EXPECT_TRUE(same_elements(results[3], pair(-4, single(-2, 2))));
}

TEST(Complex, Streams) {
  std::stringstream text;
  text << cplx::complex<sycl::half>(1.5F, -2);
  EXPECT_EQ(text.str(), "(1.5,-2)");
  single z;
  text >> z;
  EXPECT_EQ(z, single(1.5F, -2));
}

} // namespace falx::test::complex_tests
