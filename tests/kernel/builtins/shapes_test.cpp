// Built-in functions of vec, swizzles and marray, and overload resolution beside std and C.
#include <support/values.hpp>

namespace falx::test::shape_tests {

using sycl::float2, sycl::float3, sycl::float4, sycl::int4, sycl::mfloat3;

TEST(Builtins, TakeEveryShape) {
  check_on_device([](checker check) {
    const float4 v = check.opaque(float4(1, 4, 9, 16));
    check(same_elements(sycl::sqrt(v.hi()), float2(3, 4)) && same_elements(sycl::fmax(v.lo(), 2), float2(2, 4)));
    check(same_elements(sycl::fma(v.lo(), v.odd(), float2(1)), float2(5, 65)));
    check(same_elements(sycl::ldexp(mfloat3(v[1]), sycl::mint3(-1, 0, 1)), mfloat3(2, 4, 8)));
    check(same_elements(sycl::ldexp(v, 1), v * 2) && same_elements(sycl::ilogb(v), int4(0, 2, 3, 4)));
    int4 exponents;
    check(sycl::frexp(v, sycl::raw_private_ptr<int4>(&exponents))[2] == 0.5625F && exponents[2] == 4);
    float2 whole;
    check(same_elements(sycl::fract((v / -8).hi(), &whole), float2(0.875F, 0)) && same_elements(whole, float2(-2)));
    check(same_elements(sycl::popcount(v.convert<int>().hi()), sycl::int2(2, 1)));
  });
}

TEST(Builtins, TakeTheSpecificationsTemplateArguments) {
  check_on_device([](checker check) {
    const float2 v = check.opaque(float2(2.5F, 7));
    check(sycl::step<float, float>(3, v[1]) == 1 && sycl::smoothstep<float, float, float>(0, 5, v[0]) == 0.5F);
    check(sycl::mix<float, float, float>(1, v[1], 0.5F) == 4 && sycl::mix<float, float>(1, v[1], 0.5F) == 4);
    float2 second;
    check(sycl::fract<float2, float2*>(v, &second)[0] == 0.5F && second[0] == 2);
    check(sycl::modf<float2, float2*>(-v, &second)[0] == -0.5F && second[0] == -2);
    check(sycl::sincos<float2, float2*>(v * 0, &second)[0] == 0 && second[0] == 1);
    int n = 0;
    check(sycl::frexp<int*>(v[1], &n) == 0.875F && n == 3);
    check(sycl::lgamma_r<int*>(-v[0], &n) < 0 && n == -1);
    check(sycl::remquo<int*>(v[1], 3.0F, &n) == 1 && n == 2);
    sycl::int2 quotients;
    check(sycl::remquo<float2, float2, sycl::int2*>(v, float2(3), &quotients)[1] == 1 && quotients[1] == 2);
  });
}

TEST(Builtins, TakeWhatConvertsToAScalar) {
  check_on_device([](checker check) {
    const float value = check.opaque(9.0F);
    const std::uint32_t code = check.opaque(1U);
    check(sycl::ilogb(std::cref(value)) == 3 && sycl::sqrt(std::cref(value)) == 3);
    check(std::bit_cast<std::uint32_t>(sycl::nan(std::cref(code))) == 0x7FC00001);
  });
}

TEST(Builtins, SmoothstepOfHalvesIsTheFormulaInHalves) {
  check_on_device([](checker check) {
    const sycl::half low = check.opaque(0.3991507449F);
    const sycl::half high = 0.7130365772F;
    const sycl::half x = 0.4567896435F;
    const sycl::half t = (x - low) / (high - low);
    check(sycl::smoothstep(low, high, x) == t * t * (3 - (2 * t)));
  });
}

TEST(Builtins, Common) {
  check_on_device([](checker check) {
    const float4 v = check.opaque(float4(-2, 0.5F, 1, 3));
    check(same_elements(sycl::clamp(v, 0, 1), float4(0, 0.5F, 1, 1)) && sycl::clamp(NAN * v[0], 1.0F, 2.0F) == 1);
    check(same_elements(sycl::min(v, 0.75F), float4(-2, 0.5F, 0.75F, 0.75F)) && sycl::max(-1L, check.opaque(2L)) == 2);
    check(same_elements(sycl::mix(v, -v, 0.25F), v / 2) && same_elements(sycl::step(1, v), float4(0, 0, 1, 1)));
    check(same_elements(sycl::smoothstep(0, 2, v), float4(0, 0.15625F, 0.5F, 1)));
    check(same_elements(sycl::sign(v * float4(1, 0, NAN, 1)), float4(-1, 0, 0, 1)));
    check(same_elements(sycl::abs(sycl::clamp(v.convert<int>(), -1, 2)), int4(1, 0, 1, 2)));
  });
}

TEST(Builtins, Geometric) {
  check_on_device([](checker check) {
    const auto close = [](float value, float exact) { return sycl::fabs(value / exact - 1) < 5e-7F; };
    const float3 p = check.opaque(float3(2, 3, 6));
    check(sycl::dot(p, p) == 49 && sycl::length(p) == 7 && sycl::distance(p, -p) == 14 && sycl::length(-p[0]) == 2);
    check(same_elements(sycl::cross(float4(p, 9), float4(1, 0, 0, 9)), float4(0, 6, -3, 0)));
    check(same_elements(sycl::normalize(p * 0), float3(0)) && same_elements(sycl::fast_normalize(p * 0), float3(0)));
    check(close(sycl::fast_distance(p, -p), 14) && close(sycl::fast_normalize(p)[2], 6.0F / 7));
    for (const float scale : {1.0F, 0x1p124F, 0x1p-70F, 0x1p-149F})
      check(sycl::length(p * scale) == 7 * scale && close(sycl::normalize(p * scale)[2], 6.0F / 7));
    check(sycl::length(p.convert<double>() * 0x1p-1074) == 7 * 0x1p-1074);
    check(sycl::length((p * 1000).convert<sycl::half>()) == 7000);
  });
}

TEST(Builtins, Relational) {
  check_on_device([](checker check) {
    const float4 v = check.opaque(float4(-0.0F, NAN, INFINITY, 2));
    check(same_elements(sycl::isnan(v), int4(0, -1, 0, 0)) && same_elements(sycl::isfinite(v), int4(-1, 0, 0, -1)));
    check(same_elements(sycl::signbit(v.even()), sycl::int2(-1, 0)) && sycl::isinf(v[2]));
    check(same_elements(sycl::islessgreater(v, float4(2)), int4(-1, 0, -1, 0)));
    check(same_elements(sycl::isnotequal(v, v), sycl::isunordered(v, float4(0))));
    check(same_elements(sycl::isgreater(mfloat3(v[0], v[1], v[2]), mfloat3(1)), sycl::mbool3(false, false, true)));
    check(sycl::any(v == 2) == 1 && sycl::all(v == v) == 0 && sycl::any(int4(1)) == 0 && sycl::all(sycl::mbool3(true)));
    check(same_elements(sycl::select(float4(1), float4(2), sycl::uint4(0, 1, 1U << 31U, ~0U)), float4(1, 1, 2, 2)));
    check(sycl::select(1, 2, v[3] > 0) == 2 && sycl::bitselect(3.0F, -1.0F, v[0]) == -3);
  });
}

template <class T> const char* clamp(T /*x*/, T /*low*/, T /*high*/) { return "own"; }

TEST(Builtins, YieldToAProgramsOwnTemplates) { EXPECT_STREQ(clamp<sycl::half>(sycl::half(2), 0, 1), "own"); }

TEST(Builtins, CoexistWithStdAndC) {
  check_on_device([](checker check) {
    const float x = check.opaque(4.0F);
    static_assert(std::is_same_v<decltype(sycl::pow<double>(x, 2)), double>);
    check(sycl::fmax<float>(2, 3) == 3);
    {
      using namespace sycl;
      static_assert(std::is_same_v<decltype(sqrt(x)), float>);
      check(sqrt(x) == 2 && sqrt(4.0) == 2 && sqrt(4) == 2 && rsqrt(x) < 1 && abs(-3) == 3 && fmax(x, 0) == 4);
      using namespace std;
      check(sqrt(x) == 2 && fabs(-x) == 4 && !isnan(x) && abs(-x) == 4 && pow(x, 2) > 15);
      check(min(x, 1.0F) == 1 && max(1, 2) == 2 && sycl::clamp(5, 0, 3) == 3 && min(float2(x), float2(1))[0] == 1);
    }
  });
}

} // namespace falx::test::shape_tests
