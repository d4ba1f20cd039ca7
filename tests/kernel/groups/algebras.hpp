// Types with an operator, whose random values combine without rounding or overflow.
#pragma once

#include <sycl/sycl.hpp>

#include <complex>
#include <cstdint>

namespace falx::test::groups {

/// x -> scale * x + offset. Composition does not commute.
template <class Word> struct affine {
  Word scale;
  Word offset;

  friend bool operator==(const affine&, const affine&) = default;
};

template <class Word> struct compose {
  affine<Word> operator()(affine<Word> f, affine<Word> g) const {
    return {static_cast<Word>(f.scale * g.scale), static_cast<Word>((f.offset * g.scale) + g.offset)};
  }
};

/// An algebra has `value`, `op`, and `from(bits)`.
template <class T, class Op> struct algebra {
  using value = T;
  using op = Op;
};

/// With bytes, the value is smaller than a register.
template <class Word> struct maps : algebra<affine<Word>, compose<Word>> {
  static affine<Word> from(std::uint32_t bits) { return {static_cast<Word>(bits | 1U), static_cast<Word>(bits >> 9U)}; }
};

template <class T, class Op> struct any_bits : algebra<T, Op> {
  static T from(std::uint32_t bits) {
    const int small = static_cast<int>(bits) / 4096;
    return static_cast<T>(small);
  }
};

/// Sums of these stay exact in a half.
template <class T> struct small_sums : algebra<T, sycl::plus<>> {
  static T from(std::uint32_t bits) { return static_cast<T>(static_cast<int>(bits % 3) - 1); }
};

struct vec_minima : algebra<sycl::int3, sycl::minimum<>> {
  static value from(std::uint32_t bits) {
    const auto x = static_cast<int>(bits / 2);
    return {x, -x, x % 1000};
  }
};

/// A power of i.
template <class Complex> Complex quarter_turns(std::uint32_t turns) {
  const float sign = turns % 4 < 2 ? 1 : -1;
  return turns % 2 == 0 ? Complex(sign, 0) : Complex(0, sign);
}

template <class Complex, class Op> struct units : algebra<Complex, Op> {
  static Complex from(std::uint32_t bits) { return quarter_turns<Complex>(bits); }
};

template <class Complex> struct unit_pairs : algebra<sycl::marray<Complex, 2>, sycl::multiplies<>> {
  static sycl::marray<Complex, 2> from(std::uint32_t bits) {
    return {quarter_turns<Complex>(bits), quarter_turns<Complex>(bits / 4)};
  }
};

template <class T> bool equal(const T& a, const T& b) {
  if constexpr (requires { a[0]; }) {
    for (std::size_t i = 0; i < a.size(); ++i)
      if (a[static_cast<int>(i)] != b[static_cast<int>(i)]) return false;
    return true;
  } else {
    return a == b;
  }
}

} // namespace falx::test::groups
