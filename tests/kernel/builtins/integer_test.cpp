// The integer functions against their definitions, evaluated bit by bit or in 128 bits.
#include <support/values.hpp>

#include <array>

namespace falx::test::integer_tests {

template <class T> using results = std::array<T, 13>;

template <class T> results<T> compute(T x, T y, T z) {
  return {sycl::abs_diff(x, y), sycl::add_sat(x, y),   sycl::sub_sat(x, y),     sycl::hadd(x, y), sycl::rhadd(x, y),
          sycl::mul_hi(x, y),   sycl::mad_hi(x, y, z), sycl::mad_sat(x, y, z),  sycl::clz(x),     sycl::ctz(x),
          sycl::popcount(x),    sycl::rotate(x, y),    sycl::bitselect(x, y, z)};
}

template <class T> results<T> define(T x, T y, T z) {
  using sum = __int128;
  using product = std::conditional_t<std::is_signed_v<T>, __int128, unsigned __int128>;
  constexpr int width = 8 * sizeof(T);
  const auto saturate = []<class Wide>(Wide v) {
    return static_cast<T>(std::clamp<Wide>(v, std::numeric_limits<T>::min(), std::numeric_limits<T>::max()));
  };
  const auto bit = [](T v, int i) { return static_cast<std::uint64_t>((v >> i) & 1); };
  int leading = 0;
  int trailing = 0;
  int ones = 0;
  std::uint64_t rotated = 0;
  std::uint64_t selected = 0;
  while (leading < width && bit(x, width - 1 - leading) == 0) ++leading;
  while (trailing < width && bit(x, trailing) == 0) ++trailing;
  for (int i = 0; i < width; ++i) {
    ones += static_cast<int>(bit(x, i));
    rotated |= bit(x, i) << ((i + static_cast<std::uint64_t>(y)) % width);
    selected |= bit(bit(z, i) == 0 ? x : y, i) << i;
  }
  const product high = (product{x} * y) >> width;
  return {T(x > y ? sum{x} - y : sum{y} - x),
          saturate(sum{x} + y),
          saturate(sum{x} - y),
          T((sum{x} + y) >> 1),
          T((sum{x} + y + 1) >> 1),
          T(high),
          T(high + z),
          saturate((product{x} * y) + z),
          T(leading),
          T(trailing),
          T(ones),
          T(rotated),
          T(selected)};
}

template <class T> void check_definitions() {
  std::mt19937_64 random(sizeof(T));
  constexpr T edges[] = {0, 1, T(-1), std::numeric_limits<T>::min(), std::numeric_limits<T>::max()};
  std::vector<T> values(3000);
  for (T& value : values) {
    const auto choice = random() % 64;
    value = choice < 25 ? edges[choice % 5] : static_cast<T>(static_cast<T>(random()) >> (choice % (8 * sizeof(T))));
  }
  sycl::queue queue = make_queue();
  const device_array<T> in(queue, values);
  const device_array<results<T>> out(queue, values.size() - 2);
  queue.parallel_for(sycl::range<1>(out.size()), [in = in.data(), out = out.data()](sycl::id<1> id) {
    const std::size_t i = id;
    out[i] = compute(in[i], in[i + 1], in[i + 2]);
  });
  const auto found = out.read();
  for (std::size_t i = 0; i < found.size(); ++i)
    ASSERT_EQ(found[i], define(values[i], values[i + 1], values[i + 2])) << i;
}

TEST(Integer, FollowsTheDefinitions) {
  check_definitions<signed char>();
  check_definitions<unsigned short>();
  check_definitions<int>();
  check_definitions<unsigned>();
  check_definitions<long>();
  check_definitions<unsigned long long>();
}

TEST(Integer, WidensAndMultipliesShortOperands) {
  check_on_device([](checker check) {
    check(sycl::upsample(check.opaque(std::int8_t{-1}), std::uint8_t{2}) == -254);
    check(sycl::upsample(sycl::uint2(check.opaque(1U)), sycl::uint2(5))[1] == 0x1'0000'0005);
    check(sycl::mad24(check.opaque(-4000), 3000, 1) == -11'999'999 && sycl::mul24(1U << 23U, 4U) == 1U << 25U);
  });
}

} // namespace falx::test::integer_tests
