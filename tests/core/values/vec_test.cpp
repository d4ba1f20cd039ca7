#include <support/values.hpp>

namespace falx::test::vec_tests {

using sycl::float2, sycl::float3, sycl::float4, sycl::int2, sycl::int4, sycl::rounding_mode;

static_assert(sizeof(float3) == 16 && alignof(float3) == 16 && alignof(sycl::double16) == 64 &&
              sizeof(sycl::half2) == 4);
static_assert(std::is_trivial_v<float4> && std::is_standard_layout_v<float4>);
static_assert(std::is_same_v<decltype(sycl::vec(1.0, 2.0)), sycl::double2>);
static_assert(std::is_same_v<decltype(sycl::half4() < 1), sycl::short4>);
static_assert(!std::is_convertible_v<float, float4> && std::is_convertible_v<sycl::vec<int, 1>, int> &&
              !std::is_constructible_v<float4, float2, float> && !std::is_constructible_v<float4, int2, int2>);
static_assert(!std::is_assignable_v<decltype(float4().xx()), float2> &&
              !std::is_assignable_v<decltype(std::declval<const float4&>().xy()), float2>);
static_assert(!std::is_invocable_v<std::modulus<>, float4, float4> && !std::is_invocable_v<std::plus<>, float4, int4> &&
              !std::is_invocable_v<std::plus<>, float4, float2>);
static_assert((int4(1, int2(2, 3), 4) * 2).w() == 8);
static_assert(sycl::known_identity_v<sycl::bit_and<>, int4>[3] == -1 &&
              sycl::known_identity_v<sycl::maximum<>, float2>[1] == -INFINITY);

TEST(Vec, HasElementwiseOperators) {
  check_on_device([](checker check) {
    const int4 v = check.opaque(int4(1, -2, 3, 0));
    check(same_elements(10 - (v * v), int4(9, 6, 1, 10)) && same_elements(v % 2, int4(1, 0, 1, 0)));
    check(same_elements(v >> 1, int4(0, -1, 1, 0)) && same_elements(~v ^ -1, v) && same_elements(-v, 0 - v));
    check(same_elements(v > 0, int4(-1, 0, -1, 0)) && same_elements(!v, int4(0, 0, 0, -1)));
    check(same_elements(v && v.wzyx(), int4(0, -1, -1, 0)));
    int4 w = v;
    check(same_elements(w++, v) && same_elements(w, v + 1) && same_elements(--w, v));
    (w += w.z()) <<= 1;
    check(same_elements(w, int4(8, 2, 12, 6)));
    check(same_elements(sycl::minimum<>{}(v, -v), int4(-1, -2, -3, 0)));
    check(same_elements(sycl::logical_or<int4>{}(v, int4(0)), int4(1, 1, 1, 0)));
    const sycl::vec<std::byte, 2> bytes(std::byte{0x0f});
    check((~bytes | std::byte{1})[1] == std::byte{0xf1});
  });
}

TEST(Vec, ServesAsABaseClass) {
  struct colour : float4 {
    using float4::float4;
  } tint(1, 2, 3, 4);
  tint += tint * 2;
  EXPECT_TRUE(same_elements(sycl::fmin(tint, 10), float4(3, 6, 9, 10)));
}

TEST(Swizzle, ReadsBeforeItWrites) {
  check_on_device([](checker check) {
    int4 v = check.opaque(int4(1, 2, 3, 4));
    v.xy() = v.yx();
    check(same_elements(v, int4(2, 1, 3, 4)));
    v.wzyx() = v;
    check(same_elements(v, int4(4, 3, 1, 2)));
    v.yzw() += v.xyz();
    check(same_elements(v, int4(4, 7, 4, 3)));
    v = v.abgr();
    check(same_elements(v, int4(3, 4, 7, 4)));
    int4 other(0);
    other.lo() = v.lo();
    other.hi() = 9;
    other.odd()++;
    check(same_elements(other, int4(3, 5, 9, 10)));
  });
}

TEST(Swizzle, Composes) {
  check_on_device([](checker check) {
    sycl::int16 v(int4(0, 1, 2, 3), int4(4, 5, 6, 7), int4(8, 9, 10, 11), 12, 13, 14, 15);
    check(same_elements(v.hi().odd().swizzle<3, 0>(), int2(15, 9)) && v.even()[check.opaque(7)] == 14);
    v.hi().hi().w() = -1;
    const int last = v.swizzle<sycl::elem::sF>();
    check(last == -1 && v.sE() == 14);
    check(same_elements(sycl::int3(1, 2, 3).even(), int2(1, 3)));
  });
}

TEST(Vec, LoadsAndStoresPackedElements) {
  check_on_device([](checker check) {
    float data[8] = {0, 1, 2, 3, 4, 5, 6, 7};
    float3 v;
    v.load(check.opaque(1), data + 1);
    check(same_elements(v, float3(4, 5, 6)));
    v.zx().store(1, sycl::private_ptr<float>(data));
    v.yz().load(1, sycl::raw_private_ptr<const float>(data));
    check(same_elements(v, float3(4, 6, 4)) && data[1] == 1 && data[4] == 4);
    check(float2(1, -2).as<sycl::vec<std::uint64_t, 1>>()[0] == 0xc000'0000'3f80'0000);
  });
}

TEST(Vec, ConvertsToIntegersInEveryMode) {
  check_on_device([](checker check) {
    const float4 v = check.opaque(float4(2.5F, 3.5F, -2.5F, -0.75F));
    check(same_elements(v.convert<int, rounding_mode::rte>(), int4(2, 4, -2, -1)));
    check(same_elements(v.convert<int>(), int4(2, 4, -2, -1)));
    check(same_elements(v.convert<long, rounding_mode::rtz>(), int4(2, 3, -2, 0)));
    check(same_elements(v.convert<sycl::half>().convert<short, rounding_mode::rtp>(), int4(3, 4, -2, 0)));
    check(same_elements(v.convert<double>().convert<int, rounding_mode::rtn>(), int4(2, 3, -3, -1)));
  });
}

/// The two directed roundings must bracket the value and be neighbours, and rounding to zero must be the inner one.
template <class To, class From> void check_directed_rounding(const std::vector<From>& values) {
  using results = sycl::vec<To, 3>;
  sycl::queue queue = make_queue();
  const device_array<From> in(queue, values);
  const device_array<results> out(queue, values.size());
  queue.parallel_for(sycl::range<1>(values.size()), [in = in.data(), out = out.data()](sycl::id<1> i) {
    const sycl::vec<From, 1> x = in[i];
    out[i] = results(x.template convert<To, rounding_mode::rtn>(), x.template convert<To, rounding_mode::rtp>(),
                     x.template convert<To, rounding_mode::rtz>());
  });
  const std::vector<results> rounded = out.read();
  for (std::size_t i = 0; i < values.size(); ++i) {
    const auto exact = static_cast<long double>(values[i]);
    const To down = rounded[i][0];
    const To up = rounded[i][1];
    if (std::isnan(exact)) {
      ASSERT_TRUE(sycl::all(sycl::isnan(rounded[i])));
      continue;
    }
    ASSERT_TRUE(down == up ? down == exact : down < exact && exact < up && sycl::nextafter(down, up) == up) << exact;
    ASSERT_EQ(rounded[i][2], exact < 0 ? up : down) << exact;
  }
}

TEST(Vec, ConvertsToFloatsInEveryMode) {
  std::mt19937_64 random(1);
  std::vector<double> reals = special_values<double>();
  std::vector<std::int64_t> integers{0, INT64_MIN, INT64_MAX};
  for (int i = 0; i < 2000; ++i) {
    reals.push_back(random_value<double>(random));
    integers.push_back(static_cast<std::int64_t>(random()) >> (i % 64));
  }
  check_directed_rounding<float>(reals);
  check_directed_rounding<sycl::half>(reals);
  check_directed_rounding<double>(integers);
  check_directed_rounding<sycl::half>(integers);
  check_directed_rounding<float>(std::vector<std::uint64_t>(integers.begin(), integers.end()));
}

TEST(Vec, TakesBracedListsAndNumbersOfOtherTypes) {
  const int count = static_cast<int>(std::string("abc").size());
  sycl::float4 colour{count};
  colour += {1, 2.0, 3.0F, count};
  colour.lo() *= {2, 4};
  EXPECT_TRUE(sycl::all(colour == sycl::float4(8, 20, 6, 6)));
  EXPECT_EQ((sycl::vec<float, 1>{count}[0]), 3);

  sycl::marray<float, 2> pair{count};
  pair -= {1, 2};
  EXPECT_TRUE(sycl::all(pair == sycl::marray<float, 2>(2, 1)));
}

} // namespace falx::test::vec_tests
