// What the device link rewrites for SPIR-V gives the host's results, and what it cannot is refused.
#include "support/support.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>
#include <random>

namespace falx::test {
namespace {

using word = std::uint64_t;

/// `compute` takes two words. It gets all pairs of some words at the edges, and of some random ones.
template <class Compute> void expect_as_on_host(Compute compute) {
  std::vector<word> inputs{0,
                           1,
                           63,
                           64,
                           65,
                           127,
                           ~word{0},
                           word{1} << 63U,
                           ~word{0} >> 1U,
                           0xFFFF'FFFF,
                           0x8000'0000,
                           0x7FF0'0000'7F80'0000,
                           0xFFF0'0000'FF80'0000};
  std::generate_n(std::back_inserter(inputs), 20, std::mt19937_64(1));
  const std::size_t count = inputs.size();
  sycl::queue queue = make_queue();
  const device_array<word> given(queue, inputs);
  const device_array<decltype(compute(0, 0))> results(queue, count * count);
  queue.parallel_for(sycl::range<2>(count, count), [=, in = given.data(), out = results.data()](sycl::item<2> item) {
    out[item.get_linear_id()] = compute(in[item[0]], in[item[1]]);
  });
  const auto found = results.read();
  for (std::size_t i = 0; i < found.size(); ++i)
    ASSERT_EQ(found[i], compute(inputs[i / count], inputs[i % count]))
        << inputs[i / count] << ", " << inputs[i % count];
}

TEST(SpirvTranslation, IntegersOf128Bits) {
  expect_as_on_host([](word a, word b) {
    const __uint128_t x = (__uint128_t{a} << 64U) | b;
    const __uint128_t y = (__uint128_t{b ^ 5U} << (a % 65)) | 2U;
    const auto sx = static_cast<__int128>(x);
    const auto sy = static_cast<__int128>(y);
    return std::array<__uint128_t, 12>{x + y,
                                       x - y,
                                       x * y,
                                       x / y,
                                       x % y,
                                       x << (b % 128),
                                       x >> (b % 128),
                                       static_cast<__uint128_t>(sx >> (b % 128)),
                                       static_cast<__uint128_t>(sx / sy),
                                       x < y,
                                       sx < sy,
                                       static_cast<__uint128_t>(static_cast<std::int64_t>(a))};
  });
}

TEST(SpirvTranslation, IntegersOf128BitsToRealsAndBack) {
  expect_as_on_host([](word a, word b) {
    const __uint128_t x = (__uint128_t{a} << 64U) | b;
    const auto sx = static_cast<__int128>(x);
    const double real = std::ldexp(static_cast<double>(static_cast<std::int64_t>(a)), static_cast<int>(b % 126) - 63);
    // Exactly between two doubles, but for the last bit.
    const __uint128_t tie = (((__uint128_t{1} << 53U) | 1U) << (1 + (a % 74))) | (b % 2);
    return std::array<__uint128_t, 7>{std::bit_cast<word>(static_cast<double>(x)),
                                      std::bit_cast<word>(static_cast<double>(sx)),
                                      std::bit_cast<word>(static_cast<double>(tie)),
                                      std::bit_cast<std::uint32_t>(static_cast<float>(sx)),
                                      static_cast<__uint128_t>(static_cast<__int128>(real)),
                                      static_cast<__uint128_t>(static_cast<__int128>(static_cast<float>(real))),
                                      static_cast<__uint128_t>(std::fabs(real))};
  });
}

TEST(SpirvTranslation, IntegersOfOtherWidths) {
  expect_as_on_host([](word a, word b) {
    const auto x = static_cast<_BitInt(24)>(a);
    const auto y = static_cast<_BitInt(24)>((b | 1U) & ~word{2});
    word sum = 0; // LLVM's closed form has 65 bits
    for (word i = 0; i < a % 1000; ++i) sum += i;
    return std::array<word, 5>{static_cast<word>(x / y), static_cast<word>(x >> (b % 24)), x < y,
                               static_cast<unsigned _BitInt(24)>(x) * static_cast<unsigned _BitInt(24)>(y), sum};
  });
}

TEST(SpirvTranslation, Intrinsics) {
  expect_as_on_host([](word a, word b) {
    const auto sa = static_cast<std::int64_t>(a);
    const auto sb = static_cast<std::int64_t>(b);
    const auto real = std::bit_cast<double>(a);
    const auto single = std::bit_cast<float>(static_cast<std::uint32_t>(b));
    std::int64_t spare = 0;
    word other = 0;
    int exponent = 0;
    std::frexp(static_cast<double>(sa), &exponent);
    const auto words = [](auto... each) { return std::array{static_cast<word>(each)...}; };
    return words(std::rotl(a, static_cast<int>(b % 200)),
                 std::rotr(static_cast<std::uint16_t>(a), static_cast<int>(b % 50)), __builtin_bswap64(a),
                 __builtin_bitreverse32(static_cast<std::uint32_t>(a)), std::popcount(a),
                 std::countl_zero(static_cast<std::uint8_t>(a)), std::countr_zero(static_cast<std::uint16_t>(a)),
                 std::countl_zero(a), __builtin_add_overflow(sa, sb, &spare), __builtin_sub_overflow(sa, sb, &spare),
                 __builtin_mul_overflow(sa, sb, &spare), __builtin_mul_overflow(a, b, &other),
                 __builtin_elementwise_add_sat(sa, sb), __builtin_elementwise_sub_sat(sa, sb),
                 __builtin_elementwise_add_sat(a, b), __builtin_elementwise_sub_sat(a, b), (sa > sb) - (sa < sb),
                 std::fpclassify(real), std::isnormal(single), std::isfinite(single), std::signbit(single), exponent,
                 std::lround(static_cast<double>(sb % 1000) / 8));
  });
}

TEST(SpirvTranslation, PointersOfManyTypes) {
  struct entry {
    char letter;
    double weight;
  };
  expect_as_on_host([](word a, word b) {
    static constexpr entry table[] = {{'a', 1.5}, {'b', 2.5}, {'c', 4}};
    static constexpr const char* names[] = {"one", "three", "eleven"};
    std::array<unsigned char, 40> bytes{};
    std::array<float, 10> reals{};
    std::memcpy(&bytes[a % 16], &b, sizeof b);
    std::memmove(&bytes[b % 16], &bytes[a % 8], a % 20);
    void* either = a % 2 == 0 ? static_cast<void*>(&bytes[20]) : reals.data();
    std::memset(either, static_cast<int>(a % 64), b % 12);
    bytes[37] = static_cast<unsigned char>(table[a % 3].letter * table[b % 3].weight / 2);
    bytes[38] = static_cast<unsigned char>(std::strlen(names[b % 3]));
    bytes[39] = reals[1] != 0 ? 1 : 0;
    return bytes;
  });
}

TEST(SpirvTranslation, AChoiceOfStructures) {
  sycl::queue queue = make_queue();
  const device_array<int> words(queue, 12, 1);
  queue.parallel_for(6, [data = words.data()](std::size_t i) {
    int expected = static_cast<int>(i % 2);
    // Clang writes a call for each order, and LLVM joins their results.
    data[6 + i] =
        __atomic_compare_exchange_n(data + i, &expected, 7, false, static_cast<int>(i), __ATOMIC_RELAXED) ? 2 : 3;
  });
  EXPECT_EQ(words.read(), (std::vector{1, 7, 1, 7, 1, 7, 3, 2, 3, 2, 3, 2}));
}

template <std::size_t Alignment> struct alignas(Alignment) aligned_word {
  word value;
};

TEST(SpirvTranslation, LocalVariablesOfAnyAlignmentBesideAnAccessor) {
  sycl::queue queue = make_queue();
  const device_array<word> out(queue, 3, 0);
  queue.submit([&](sycl::handler& commands) {
    const sycl::local_accessor<word> units(1, commands);
    commands.parallel_for(sycl::nd_range<1>(1, 1), [=, p = out.data()](sycl::nd_item<1> item) {
      using sycl::ext::oneapi::group_local_memory;
      units[0] = 1;
      const auto& tens = *group_local_memory<std::uint8_t>(item.get_group(), std::uint8_t{20});
      const auto& hundreds = *group_local_memory<aligned_word<1024>>(item.get_group(), word{300});
      const auto& thousands = *group_local_memory<aligned_word<64>>(item.get_group(), word{4000});
      p[0] = units[0] + tens + hundreds.value + thousands.value;
      p[1] = reinterpret_cast<word>(&hundreds);
      p[2] = reinterpret_cast<word>(&thousands);
    });
  });
  const std::vector<word> found = out.read();
  EXPECT_EQ(found[0], 4321U);
  EXPECT_EQ(found[1] % 1024, 0U);
  EXPECT_EQ(found[2] % 64, 0U);
}

TEST(SpirvTranslation, RecursionOfAFewLevels) {
  expect_as_on_host([](word a, word b) {
    std::minstd_rand engine(static_cast<std::uint32_t>(a));
    return std::uniform_int_distribution<word>(0, b)(engine);
  });
}

int depth_of(int n) { return n < 2 ? n : depth_of(n - 1) + depth_of(n - 2); }

TEST(SpirvTranslation, RefusesOnlyTheKernelThatItCannotTranslate) {
  sycl::queue queue = make_queue();
  const device_array<int> number(queue, 1, 6);
  int* data = number.data();
  EXPECT_TRUE(throws(sycl::errc::kernel_not_supported, {"recursing", "depth_of", "is recursive"},
                     [&] { queue.single_task<class recursing>([=] { *data = depth_of(*data); }); }));
  EXPECT_TRUE(throws(sycl::errc::kernel_not_supported, {"pointing", "through a pointer"},
                     [&] { queue.single_task<class pointing>([=, call = &depth_of] { *data = call(*data); }); }));
  queue.single_task([=] { *data *= 7; });
  EXPECT_EQ(number.read()[0], 42);
}

} // namespace
} // namespace falx::test
