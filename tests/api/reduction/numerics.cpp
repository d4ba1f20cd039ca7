// Identities, large counts, accuracy and repeatability.
#include "model.hpp"

#include <bit>
#include <cmath>
#include <complex>
#include <cstdint>
#include <cstdio>
#include <limits>
#include <vector>

namespace falx::test::reductions {
namespace {

const sycl::property_list fresh{sycl::property::reduction::initialize_to_identity{}};

/// `start` after a reduction of `value_at(0)` to `value_at(items - 1)`.
template <class T, class Op, class ValueAt>
T reduced(T start, Op op, std::size_t items, ValueAt value_at, const sycl::property_list& properties = fresh) {
  sycl::queue queue = make_queue();
  const device_array<T> result(queue, 1, start);
  queue.parallel_for(items, sycl::reduction(result.data(), op, properties),
                     [=](sycl::id<1> i, auto& reducer) { reducer.combine(value_at(i[0])); });
  return result.read()[0];
}

TEST(ReductionIdentity, ExtremesStartFromInfinity) {
  constexpr float infinity = std::numeric_limits<float>::infinity();
  sycl::queue queue = make_queue();
  const device_array<float> negatives(queue, {-3, -1, -2});
  const device_array<float> floats(queue, 3, 7);
  const device_array<sycl::half> halves(queue, 2, 7);
  queue.parallel_for(
      3, sycl::reduction(floats.data(), sycl::maximum<>{}, fresh),
      sycl::reduction(floats.data() + 1, sycl::maximum<>{}, fresh),
      sycl::reduction(floats.data() + 2, sycl::minimum<>{}, fresh),
      sycl::reduction(halves.data(), sycl::maximum<>{}, fresh),
      sycl::reduction(halves.data() + 1, sycl::minimum<>{}, fresh),
      [in = negatives.data()](sycl::id<1> i, auto& negative, auto& high, auto& low, auto& half_high, auto& half_low) {
        negative.combine(in[i]);
        high.combine(-infinity);
        low.combine(+infinity);
        half_high.combine(-infinity);
        half_low.combine(+infinity);
      });
  EXPECT_EQ(floats.read(), (std::vector<float>{-1, -infinity, infinity}));
  EXPECT_EQ(halves.read(), (std::vector<sycl::half>{-infinity, infinity}));
}

TEST(ReductionIdentity, SumMinimumAndMaximumTogether) {
  sycl::queue queue = make_queue();
  const device_array<int> out(queue, 3, 7);
  queue.parallel_for(1024, sycl::reduction(out.data(), sycl::plus<>{}, fresh),
                     sycl::reduction(out.data() + 1, sycl::minimum<>{}, fresh),
                     sycl::reduction(out.data() + 2, sycl::maximum<>{}, fresh),
                     [](sycl::id<1> i, auto&... each) { (each.combine(static_cast<int>(100 + i[0])), ...); });
  EXPECT_EQ(out.read(), (std::vector{626176, 100, 1123}));
}

TEST(ReductionIdentity, ReducerThatIsNeverUsed) {
  sycl::queue queue = make_queue();
  const device_array<std::uint64_t> sum(queue, 1, 0);
  queue.parallel_for(1 << 24, sycl::reduction(sum.data(), sycl::plus<>{}), [](sycl::id<1>, auto&) {});
  EXPECT_EQ(sum.read()[0], 0U);
}

TEST(ReductionIdentity, ComplexSumNeedsNone) {
  using complex = std::complex<double>;
  EXPECT_EQ(reduced(complex(), sycl::plus<>{}, 1024, [](std::size_t) { return complex(1, -2); }, {}),
            complex(1024, -2048));
}

TEST(ReductionCount, FromNoItemsToMoreThan32Bits) {
  const auto one = [](std::size_t) { return std::uint64_t{1}; };
  EXPECT_EQ(reduced(std::uint64_t{42}, sycl::plus<>{}, 0, one, {}), 42U);
  for (const std::size_t items : {0UL, 1UL << 31U, 5'000'000'001UL})
    EXPECT_EQ(reduced(std::uint64_t{42}, sycl::plus<>{}, items, one), items);
}

TEST(ReductionCount, IdsOfMoreThan32Bits) {
  constexpr std::uint64_t items = 5'000'000'001;
  EXPECT_EQ(reduced(std::uint64_t{0}, sycl::plus<>{}, items, [](std::size_t i) { return i; }), items / 2 * items);
}

TEST(ReductionCount, EveryItemOfLongUnevenTasksCountsOnce) {
  for (const std::uint64_t items : {(1U << 22U) - 1, (1U << 22U) + 77, 9'999'991U, 70'000'001U}) {
    const std::uint64_t sum = items * (items - 1) / 2;
    EXPECT_EQ(reduced(0.0, sycl::plus<>{}, items, [](std::size_t i) { return static_cast<double>(i); }), sum);
    EXPECT_EQ(reduced(std::uint64_t{0}, sycl::plus<>{}, items, [](std::size_t i) { return i; }), sum);
  }
}

TEST(ReductionCount, EveryItemOfASmallRecordCountsOnce) {
  struct moments {
    std::uint64_t count;
    std::uint64_t sum;
  };
  const auto add = [](moments x, moments y) { return moments{x.count + y.count, x.sum + y.sum}; };
  for (const std::uint64_t items : {(1U << 22U) - 1, 9'999'991U}) {
    const moments all = reduced(moments{}, add, items, [](std::size_t i) { return moments{1, i}; }, {});
    EXPECT_EQ(all.count, items);
    EXPECT_EQ(all.sum, items * (items - 1) / 2);
  }
}

TEST(ReductionAccuracy, FloatSumOf2To28Values) {
  constexpr std::size_t items = std::size_t{1} << 28U;
  constexpr std::uint32_t steps = 1U << 24U;
  // An odd multiplier visits every multiple of 2^-24 in [0, 1) equally often. Equal values make roundings add up.
  for (const std::uint32_t multiplier : {0x9E3779B1U, 0U}) {
    const auto value_at = [=](std::size_t i) {
      const std::uint32_t step = ((static_cast<std::uint32_t>(i) * multiplier) + 1677721) % steps;
      return static_cast<float>(static_cast<int>(step)) / steps;
    };
    const double truth = items * (multiplier == 0 ? double{value_at(0)} : (steps - 1.0) / (2.0 * steps));
    EXPECT_NEAR(reduced(0.0F, sycl::plus<>{}, items, value_at), truth, 1e-6 * truth);
  }
}

TEST(ReductionAccuracy, HalfSumDoesNotStall) {
  EXPECT_EQ(reduced(sycl::half(0), sycl::plus<>{}, 1 << 16, [](std::size_t) { return sycl::half(0.25); }), 16384);
}

/// The bits of sums of 10^6 values of mixed magnitude: in a double, a float, a small span and a deterministic large
/// one.
std::vector<std::uint64_t> bits_of_sums(sycl::queue& queue) {
  namespace oneapi = sycl::ext::oneapi::experimental;
  const device_array<double> doubles(queue, 1 + 4 + 100 + 1, 0.0);
  const device_array<float> single(queue, 1, 0.0F);
  const auto value_at = [](std::size_t i) {
    const std::uint32_t bits = scramble(i);
    return std::bit_cast<float>((bits & 0x807FFFFFU) | ((96 + ((bits >> 23U) % 64)) << 23U));
  };
  queue.parallel_for(1'000'000, sycl::reduction(single.data(), sycl::plus<>{}),
                     sycl::reduction(doubles.data(), sycl::plus<>{}),
                     sycl::reduction(sycl::span<double, 4>(doubles.data() + 1, 4), sycl::plus<>{}),
                     sycl::reduction(sycl::span<double, 100>(doubles.data() + 5, 100), sycl::plus<>{},
                                     oneapi::properties(oneapi::deterministic)),
                     [=](sycl::id<1> i, auto& narrow, auto& wide, auto& few, auto& many) {
                       const float value = value_at(i[0]);
                       narrow += value;
                       wide += value;
                       few[i[0] % 4] += value;
                       many[i[0] % 100] += value;
                     });
  queue.parallel_for(sycl::nd_range<1>(100'000, 100), sycl::reduction(doubles.data() + 105, sycl::plus<>{}),
                     [=](sycl::nd_item<1> item, auto& sum) { sum += value_at(item.get_global_id(0)); });
  std::vector<std::uint64_t> bits{std::bit_cast<std::uint32_t>(single.read()[0])};
  for (const double sum : doubles.read()) bits.push_back(std::bit_cast<std::uint64_t>(sum));
  return bits;
}

TEST(ReductionRepeatability, SameBitsInEveryRun) {
  sycl::queue queue = make_queue();
  const std::vector<std::uint64_t> first = bits_of_sums(queue);
  for (int run = 1; run < 100; ++run) ASSERT_EQ(bits_of_sums(queue), first) << "in run " << run;
}

// The number of threads is fixed in a process, so the test starts itself anew with others.
TEST(ReductionRepeatability, SameBitsForAnyNumberOfThreads) {
  sycl::queue queue = make_queue();
  if (queue.get_backend() != sycl::backend::ext_falx_cpu) GTEST_SKIP() << "FALX_CPU_THREADS is not for this device";
  const std::string bits = ::testing::PrintToString(std::hash<std::string>{}([&] {
    std::string all;
    for (const std::uint64_t word : bits_of_sums(queue)) all += std::to_string(word);
    return all;
  }()));
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  for (const char* threads : {"1", "3", "37"}) {
    setenv("FALX_CPU_THREADS", threads, 1);
    EXPECT_EXIT((std::fputs(bits.c_str(), stderr), std::_Exit(0)), ::testing::ExitedWithCode(0), bits)
        << "with " << threads << " threads";
  }
  unsetenv("FALX_CPU_THREADS");
}

} // namespace
} // namespace falx::test::reductions
