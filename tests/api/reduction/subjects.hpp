// Sets of reduction variables that between them take every strategy.
#pragma once

#include "model.hpp"

#include <algorithm>
#include <array>
#include <complex>
#include <cstdint>

namespace falx::test::reductions {

template <class T> struct any_bits {
  static T from(std::uint32_t bits) { return static_cast<T>(bits * 0x9E3779B97F4A7C15ULL); }
};

/// Small whole numbers, whose sums are exact in any type.
template <class T> struct small {
  static T from(std::uint32_t bits) { return static_cast<T>(static_cast<int>(bits % 7) - 3); }
};

struct odd {
  static std::uint32_t from(std::uint32_t bits) { return bits | 1U; }
};

/// One bit in a thousand values is clear, so the result of `and` is seldom 0.
struct nearly_all_ones {
  static std::uint32_t from(std::uint32_t bits) { return bits % 1000 == 0 ? ~(1U << (bits >> 27U)) : ~0U; }
};

struct seldom_true {
  static bool from(std::uint32_t bits) { return bits % 3000 == 0; }
};

struct gaussian_integers {
  static std::complex<double> from(std::uint32_t bits) { return {small<double>::from(bits), bits % 5 * 1.0}; }
};

/// An arg-max, whose identity is given.
struct located {
  float value;
  std::int64_t index;

  static located from(std::uint32_t bits) { return {static_cast<float>(bits % 1000), bits}; }
  static located identity() { return {-1, 0}; }
  located operator()(const located& x, const located& y) const {
    return y.value > x.value || (y.value == x.value && y.index < x.index) ? y : x;
  }
  bool operator==(const located&) const = default;
};

/// It has no identity and no default constructor, and neither end is near 0.
struct interval {
  interval(std::uint32_t lowest, std::uint32_t highest) : low(lowest), high(highest) {}
  static interval from(std::uint32_t bits) { return {bits | 0x100U, bits | 0x100U}; }
  bool operator==(const interval&) const = default;

  std::uint32_t low;
  std::uint32_t high;
};

/// Its call operator is not const, as users' often are not.
struct hull {
  interval operator()(const interval& x, const interval& y) {
    return {std::min(x.low, y.low), std::max(x.high, y.high)};
  }
};

/// Too large for shuffles, and with no identity.
struct tally {
  std::array<std::uint32_t, 20> counts;

  static tally from(std::uint32_t bits) {
    tally one{};
    one.counts[bits % 20] = bits;
    return one;
  }
  friend tally operator+(tally x, const tally& y) {
    for (std::size_t k = 0; k < x.counts.size(); ++k) x.counts[k] += y.counts[k];
    return x;
  }
  bool operator==(const tally&) const = default;
};

/// A user's operator on a plain number, whose identity is not 0.
struct shifted_sum {
  static int from(std::uint32_t bits) { return 5 + small<int>::from(bits); }
  static int identity() { return 5; }
  int operator()(int x, int y) const { return x + y - 5; }
};

using numbers = trial<subject<small<int>, sycl::plus<>>, subject<any_bits<std::uint64_t>, sycl::bit_xor<>>,
                      subject<any_bits<std::int64_t>, sycl::maximum<>>, subject<any_bits<int>, sycl::minimum<int>>,
                      subject<nearly_all_ones, sycl::bit_and<>>, subject<odd, sycl::multiplies<>>,
                      subject<seldom_true, sycl::logical_or<>>, subject<small<float>, sycl::plus<float>>,
                      subject<any_bits<double>, sycl::minimum<>>>;

using user_types = trial<subject<located, located>, subject<interval, hull>, subject<tally, sycl::plus<>>,
                         subject<gaussian_integers, sycl::plus<>>>;

/// On a GPU, a kernel with only this takes longer steps.
using small_record = trial<subject<located, located>>;

/// On a GPU, these fit in local memory.
using small_spans = trial<subject<small<int>, sycl::plus<>, 64>, subject<small<float>, sycl::plus<>, 12>,
                          subject<interval, hull, 100>, subject<small<double>, sycl::plus<>>>;

using more_small_spans = trial<subject<any_bits<std::int8_t>, sycl::maximum<>, 301>,
                               subject<small<float>, sycl::plus<>, 500>, subject<tally, sycl::plus<>, 2>>;

using large_spans =
    trial<subject<any_bits<int>, sycl::minimum<>, 20000>, subject<small<float>, sycl::plus<>, 1100, true>,
          subject<shifted_sum, shifted_sum, 5000>, subject<gaussian_integers, sycl::plus<>, 3000>>;

} // namespace falx::test::reductions
