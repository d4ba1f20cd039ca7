#include <oneapi/dpl/random>

#include <support/support.hpp>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <numbers>
#include <random>
#include <sstream>
#include <vector>

namespace falx::test {
namespace {

/// `make(i)` for each i, computed in a kernel.
template <class Make> auto in_kernel(std::size_t count, Make make) {
  sycl::queue queue = make_queue();
  const device_array<decltype(make(0))> out(queue, count);
  queue.parallel_for(count, [=, results = out.data()](std::size_t i) { results[i] = make(i); });
  return out.read();
}

/// `last` is the standard's 10000th number.
template <class Engine, class OfVecs> void check_engine(std::uint64_t last) {
  const auto skipped = in_kernel(300, [](std::size_t i) { return Engine(77, i)(); });
  Engine serial(77);
  OfVecs of_vecs(77);
  for (std::size_t i = 0; i < skipped.size(); i += 3) {
    ASSERT_TRUE(serial == Engine(77, i)) << i;
    const auto three = of_vecs(3);
    for (int k = 0; k < 3; ++k) {
      ASSERT_EQ(skipped[i + k], serial());
      ASSERT_EQ(skipped[i + k], three[k]);
    }
  }
  Engine standard;
  standard.discard(1234);
  standard.discard(8765);
  std::stringstream text;
  text << std::hex << standard;
  text >> serial;
  EXPECT_EQ(standard(), last);
  EXPECT_EQ(serial(), last);

  std::istringstream bad("1 x");
  bad >> serial >> standard;
  EXPECT_TRUE(bad.fail());
  EXPECT_TRUE(standard == [] {
    Engine made;
    made.discard(10000);
    return made;
  }());
}

TEST(Random, EnginesSkipAheadAndGiveTheStandardsNumbers) {
  check_engine<dpl::minstd_rand0, dpl::minstd_rand0_vec<4>>(1043618065);
  check_engine<dpl::minstd_rand, dpl::minstd_rand_vec<3>>(399268537);
  check_engine<dpl::ranlux24_base, dpl::ranlux24_base_vec<4>>(7937952);
  check_engine<dpl::ranlux48, dpl::ranlux48_vec<4>>(249142670248501);
  check_engine<dpl::philox4x32, dpl::philox4x32_vec<8>>(1955073260);
  check_engine<dpl::philox4x64, dpl::philox4x64_vec<4>>(3409172418970261260);
}

template <class T, T A, T C, T M> void check_congruence() {
  std::linear_congruential_engine<T, A, C, M> standard(5);
  for (const T found :
       in_kernel(100, [](std::size_t i) { return dpl::linear_congruential_engine<T, A, C, M>(5, i)(); }))
    ASSERT_EQ(found, standard());
}

TEST(Random, ACongruenceTakesAnyModulus) {
  check_congruence<std::uint32_t, 1664525, 1013904223, 0>();
  check_congruence<std::uint64_t, 3512401965023503517, 11, (std::uint64_t{1} << 63U) - 25>();
}

TEST(Random, PhiloxCarriesThroughItsCounter) {
  dpl::philox4x32 skipped;
  skipped.set_counter({0, 7, 0xFFFFFFFF, 0xFFFFFFFF});
  skipped.discard((std::uint64_t{4} << 32U) + 4);
  dpl::philox4x32 placed;
  placed.set_counter({0, 8, 1, 0});
  EXPECT_EQ(skipped(), placed());
}

/// Kolmogorov and Smirnov's test against `below(x)`, the probability of a result of at most x.
template <class Distribution, class Below> void check_law(Distribution law, Below below) {
  constexpr std::size_t count = 20000;
  auto samples = in_kernel(count, [=](std::size_t i) {
    dpl::philox4x32 engine(1, i);
    return +law(engine);
  });
  std::ranges::sort(samples);
  EXPECT_TRUE(samples.front() >= law.min() && samples.back() <= law.max());
  double distance = 0;
  for (std::size_t i = 0; i < count; ++i)
    if (i + 1 == count || samples[i] != samples[i + 1])
      distance = std::max(distance, std::abs(below(samples[i]) - (static_cast<double>(i + 1) / count)));
  EXPECT_LT(distance * std::sqrt(count), 1.63) << law;

  std::stringstream text;
  text << law;
  Distribution read;
  EXPECT_TRUE(read != law && text >> read && read == law && read.param() == law.param());
}

double normal_below(double x) { return std::erfc(-x / std::numbers::sqrt2) / 2; }

TEST(Random, DistributionsFollowTheirLaws) {
  check_law(dpl::uniform_int_distribution<short>(-3, 6), [](double x) { return (x + 4) / 10; });
  check_law(dpl::uniform_int_distribution<std::int64_t>(INT64_MIN), [](double x) { return 0.5 + (x * 0x1p-64); });
  check_law(dpl::uniform_real_distribution<float>(1, 3.1F), [](double x) { return (x - 1) / 2.1; });
  check_law(dpl::bernoulli_distribution<>(0.3), [](double x) { return x == 0 ? 0.7 : 1; });
  check_law(dpl::geometric_distribution<>(0.2), [](double x) { return 1 - std::pow(0.8, x + 1); });
  check_law(dpl::exponential_distribution<float>(2), [](double x) { return 1 - std::exp(-2 * x); });
  check_law(dpl::weibull_distribution<>(2, 3), [](double x) { return 1 - std::exp(-x * x / 9); });
  check_law(dpl::extreme_value_distribution<float>(1, 2), [](double x) { return std::exp(-std::exp((1 - x) / 2)); });
  check_law(dpl::cauchy_distribution<float>(1, 2),
            [](double x) { return 0.5 + (std::atan((x - 1) / 2) / std::numbers::pi); });
  check_law(dpl::normal_distribution<float>(1, 2), [](double x) { return normal_below((x - 1) / 2); });
  check_law(dpl::lognormal_distribution<>(1, 2), [](double x) { return normal_below((std::log(x) - 1) / 2); });
}

struct fixed_bits {
  using result_type = std::uint64_t;
  static constexpr result_type min() { return 0; }
  static constexpr result_type max() { return UINT64_MAX; }
  result_type operator()() const { return bits; }
  result_type bits;
};

TEST(Random, TailsArePreciseAndEndsAreNotReached) {
  for (unsigned shift = 0; shift < 64; ++shift) {
    fixed_bits low{std::uint64_t{1} << shift};
    fixed_bits high{~low.bits};
    const double x = dpl::normal_distribution<>()(low);
    EXPECT_NEAR(normal_below(x) / ((static_cast<double>(low.bits) + 0.5) * 0x1p-64), 1, 1e-12) << shift;
    EXPECT_EQ(dpl::normal_distribution<>()(high), -x);
    EXPECT_LT(dpl::uniform_real_distribution<float>(100, 101)(high), 101);
    EXPECT_TRUE(std::isfinite(dpl::extreme_value_distribution<float>()(high)));
  }
}

TEST(Random, AVecGoesToAnAccessorAndBack) {
  sycl::buffer<std::uint_fast32_t> numbers(8);
  make_queue().submit([&](sycl::handler& commands) {
    const sycl::accessor out(numbers, commands);
    commands.single_task([=] {
      auto four = dpl::minstd_rand_vec<4>()();
      four.store(1, out);
      four = 0;
      four.load(1, out);
      four.store(0, out);
    });
  });
  const sycl::host_accessor found(numbers);
  EXPECT_TRUE(found[0] == 48271 && found[4] == 48271);
}

TEST(Random, AVecHoldsTheNextScalars) {
  dpl::minstd_rand_vec<2> of_vecs;
  dpl::minstd_rand of_scalars;
  const sycl::float4 four = dpl::normal_distribution<sycl::float4>()(of_vecs, 3);
  for (int i = 0; i < 3; ++i) EXPECT_EQ(four[i], dpl::normal_distribution<float>()(of_scalars));
  EXPECT_EQ(of_vecs()[0], of_scalars());
}

} // namespace
} // namespace falx::test
