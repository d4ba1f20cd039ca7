#include "compiler/cpu/widen/inline_math.hpp"

#include "compiler/cpu/widen/vector_math.hpp"

#include <array>
#include <cmath>

namespace falx::cpu_passes {
namespace {

/// A number with twice the precision of its type: the sum of the two.
struct split_value {
  Value* high;
  Value* low;
};

double factorial(int n) { return n <= 1 ? 1 : n * factorial(n - 1); }

/// Each function reduces its argument to a short interval, and sums Taylor's series there.
class math_emitter {
public:
  math_emitter(IRBuilderBase& builder, Type* type)
      : m_builder(builder), m_type(type), m_is_float(type->getScalarType()->isFloatTy()),
        m_bits(type->getWithNewType(builder.getIntNTy(type->getScalarSizeInBits()))),
        m_fraction_bits(m_is_float ? 23 : 52), m_bias(m_is_float ? 127 : 1023) {}

  /// e^x = 2^n e^(x - n ln 2). `low` is a small addition to x, or null.
  Value* exp(Value* x, Value* low = nullptr) {
    return within_exponents(x, numbers::ln2, [&](Value* inside) {
      const auto parts = ln_2();
      Value* n = nearest(times(inside, number(numbers::log2e)));
      Value* rest = fma(n, number(-parts[1]), fma(n, number(-parts[0]), inside));
      if (low != nullptr) rest = plus(rest, m_builder.CreateSelect(m_builder.CreateFCmpOEQ(inside, x), low, number(0)));
      // Programs count on it that a power of whole numbers is exact.
      return scaled(exp_near_zero(rest, low != nullptr ? 3 : 1), n);
    });
  }

  Value* exp2(Value* x) {
    return within_exponents(x, 1, [&](Value* inside) {
      Value* n = nearest(inside);
      return scaled(exp_near_zero(times(minus(inside, n), number(numbers::ln2))), n);
    });
  }

  inline_result log(Value* x) { return with_signs(x, split_log(x).high); }

  /// log2 x = k + log2(1 + f), which is exact for the powers of two.
  inline_result log2(Value* x) {
    const auto [k, f] = split_exponent(x);
    Value* s = m_builder.CreateFDiv(f, plus(f, number(2)));
    Value* square = times(s, s);
    Value* tail = times(square, series(square, m_is_float ? 4 : 10, [](int n) { return 2.0 / ((2 * n) + 3); }));
    Value* small = times(times(s, minus(tail, f)), number(numbers::log2e));
    return with_signs(x, plus(fma(f, number(numbers::log2e), small), from_integer(k)));
  }

  /// As it is written, where no square that matters leaves the range of the normal numbers.
  inline_result hypot(Value* x, Value* y) {
    Value* sum = plus(rounded_product(x, x), rounded_product(y, y));
    Value* is_tiny = m_builder.CreateAnd(m_builder.CreateFCmpOLT(sum, number(std::ldexp(1, -m_bias * 3 / 4))),
                                         m_builder.CreateFCmpUNE(plus(abs(x), abs(y)), number(0)));
    return {m_builder.CreateUnaryIntrinsic(Intrinsic::sqrt, sum),
            m_builder.CreateOr(is_tiny, m_builder.CreateFCmpUGT(sum, number(std::ldexp(1, m_bias))))};
  }

  /// The error of the logarithm grows with y, so a large one is left out.
  inline_result pow(Value* x, Value* y) {
    const split_value logarithm = split_log(abs(x));
    Value* high = rounded_product(y, logarithm.high);
    Value* low = fma(y, logarithm.low, fma(y, logarithm.high, m_builder.CreateFNeg(high)));
    Value* vanishes = m_builder.CreateAnd(m_builder.CreateFCmpOEQ(x, number(0)), m_builder.CreateFCmpOGT(y, number(0)));
    Value* size = m_builder.CreateSelect(vanishes, number(0), exp(high, low));
    const auto is_whole = [&](Value* n) { return m_builder.CreateFCmpOEQ(nearest(n), n); };
    Value* is_odd = m_builder.CreateAnd(is_whole(y), m_builder.CreateNot(is_whole(times(y, number(0.5)))));
    Value* is_real = m_builder.CreateOr(m_builder.CreateFCmpOGE(x, number(0)), is_whole(y));
    Value* result = m_builder.CreateSelect(is_odd, m_builder.CreateCopySign(size, x), size);
    return {m_builder.CreateSelect(is_real, result, ConstantFP::getQNaN(m_type)),
            m_builder.CreateOr(m_builder.CreateAnd(is_beyond_log(abs(x)), m_builder.CreateNot(vanishes)),
                               m_builder.CreateFCmpUGT(abs(y), number(32)))};
  }

  /// (e^x +- e^-x) / 2, and a series where the difference would cancel.
  inline_result hyperbolic(Value* x, bool is_cosine) {
    Value* size = abs(x);
    Value* power = exp(size);
    Value* half_inverse = m_builder.CreateFDiv(number(0.5), power);
    Value* is_beyond = m_builder.CreateFCmpUGT(size, number(numbers::ln2 * (m_bias - 3)));
    if (is_cosine) return {fma(power, number(0.5), half_inverse), is_beyond};
    Value* square = times(size, size);
    Value* tail = series(square, m_is_float ? 4 : 8, [](int k) { return 1 / factorial(3 + (2 * k)); });
    Value* result =
        m_builder.CreateSelect(m_builder.CreateFCmpOLT(size, number(1)), fma(times(size, square), tail, size),
                               fma(power, number(0.5), m_builder.CreateFNeg(half_inverse)));
    return {m_builder.CreateCopySign(result, x), is_beyond};
  }

  /// |x| = n pi/2 + r, and the low bits of n choose among sin r, cos r and their negatives.
  inline_result sine(Value* x, bool is_cosine) {
    Value* size = abs(x);
    Value* n = nearest(times(size, number(2 * numbers::inv_pi)));
    Value* r = size;
    for (const double part : half_pi()) r = fma(n, number(-part), r);
    Value* square = times(r, r);
    const auto alternating = [&](int first, int terms) {
      return series(square, terms, [&](int k) { return (k % 2 == 0 ? -1 : 1) / factorial(first + (2 * k)); });
    };
    Value* sin_r = fma(times(r, square), alternating(3, m_is_float ? 4 : 8), r);
    Value* cos_r = fma(square, alternating(2, m_is_float ? 5 : 8), number(1));

    Value* quadrant = m_builder.CreateAdd(to_integer(n), integer(is_cosine ? 1 : 0));
    Value* chosen = m_builder.CreateSelect(m_builder.CreateIsNull(m_builder.CreateAnd(quadrant, 1)), sin_r, cos_r);
    const unsigned sign_bit = m_type->getScalarSizeInBits() - 1;
    Value* sign = m_builder.CreateShl(quadrant, sign_bit - 1);
    if (!is_cosine) sign = m_builder.CreateXor(sign, bits_of(x));
    Value* result = m_builder.CreateXor(bits_of(chosen), m_builder.CreateAnd(sign, std::uint64_t{1} << sign_bit));
    return {from_bits(result), m_builder.CreateFCmpUGT(size, number(m_is_float ? 1e5 : 1e9))};
  }

private:
  Value* number(double value) const { return ConstantFP::get(m_type, value); }
  Value* integer(std::int64_t value) const { return ConstantInt::getSigned(m_bits, value); }
  Value* plus(Value* a, Value* b) { return m_builder.CreateFAdd(a, b); }
  Value* minus(Value* a, Value* b) { return m_builder.CreateFSub(a, b); }
  Value* times(Value* a, Value* b) { return m_builder.CreateFMul(a, b); }
  Value* fma(Value* a, Value* b, Value* c) { return m_builder.CreateFMA(a, b, c); }
  Value* abs(Value* x) { return m_builder.CreateUnaryIntrinsic(Intrinsic::fabs, x); }
  Value* nearest(Value* x) { return m_builder.CreateUnaryIntrinsic(Intrinsic::roundeven, x); }
  Value* bits_of(Value* x) { return m_builder.CreateBitCast(x, m_bits); }
  Value* from_bits(Value* bits) { return m_builder.CreateBitCast(bits, m_type); }

  /// One whose error is accounted for, so that -ffp-contract=fast must not fuse it with a sum.
  Value* rounded_product(Value* a, Value* b) { return m_builder.CreateArithmeticFence(times(a, b), m_type); }

  // Before AVX-512, vectors convert only to and from integers of 32 bits.
  Value* to_integer(Value* n) {
    return m_builder.CreateSExt(m_builder.CreateFreeze(m_builder.CreateFPToSI(n, m_bits->getWithNewBitWidth(32))),
                                m_bits);
  }
  Value* from_integer(Value* n) {
    return m_builder.CreateSIToFP(m_builder.CreateTrunc(n, m_bits->getWithNewBitWidth(32)), m_type);
  }

  // Constants as sums of numbers of the type, each the nearest to what the earlier ones leave.
  std::array<double, 2> ln_2() const {
    return m_is_float ? std::array{0x1.62e43p-1, -0x1.05c61p-29}
                      : std::array{0x1.62e42fefa39efp-1, 0x1.abc9e3b39803fp-56};
  }
  std::array<double, 3> half_pi() const {
    return m_is_float ? std::array{0x1.921fb6p0, -0x1.777a5cp-25, -0x1.ee59dap-50}
                      : std::array{0x1.921fb54442d18p0, 0x1.1a62633145c07p-54, -0x1.f1976b7ed8fbcp-110};
  }

  /// The sum of coefficient(k) x^k. Estrin's scheme has a shorter chain of dependent steps than Horner's rule; the
  /// `careful` first terms follow that rule, so that the others' errors count for little.
  Value* series(Value* x, int terms, function_ref<double(int)> coefficient, int careful = 1) {
    SmallVector<Value*, 16> sums;
    for (int k = careful; k < terms; ++k) sums.push_back(number(coefficient(k)));
    for (Value* power = x; sums.size() > 1; power = times(power, power)) {
      for (std::size_t k = 0; k < sums.size(); k += 2)
        sums[k / 2] = k + 1 < sums.size() ? fma(sums[k + 1], power, sums[k]) : sums[k];
      sums.truncate(divideCeil(sums.size(), 2));
    }
    for (int k = careful - 1; k >= 0; --k) sums[0] = fma(sums[0], x, number(coefficient(k)));
    return sums[0];
  }

  Value* exp_near_zero(Value* x, int careful = 1) {
    return series(x, m_is_float ? 8 : 14, [](int k) { return 1 / factorial(k); }, careful);
  }

  /// x 2^n, in two steps, since 2^n itself may not be a normal number.
  Value* scaled(Value* x, Value* n) {
    if (Value* at_once = scale_at_once(m_builder, x, n)) return at_once;
    Value* whole = to_integer(n);
    Value* half = m_builder.CreateAShr(whole, 1);
    const auto power = [&](Value* exponent) {
      return from_bits(m_builder.CreateShl(m_builder.CreateAdd(exponent, integer(m_bias)), m_fraction_bits));
    };
    return times(times(x, power(half)), power(m_builder.CreateSub(whole, half)));
  }

  /// `function` is an exponential that doubles with each `step` of x. It is spared NaNs, and arguments whose results
  /// are zero: Intel's processors take a hundred cycles to underflow.
  Value* within_exponents(Value* x, double step, function_ref<Value*(Value*)> function) {
    Value* lowest = number(-step * (m_bias + static_cast<int>(m_fraction_bits) + 1));
    Value* highest = number(step * (m_bias + 2));
    Value* is_inside = m_builder.CreateFCmpOGE(x, lowest);
    Value* limited = m_builder.CreateSelect(m_builder.CreateFCmpOLT(x, highest), x, highest);
    Value* inside = function(m_builder.CreateSelect(is_inside, limited, number(0)));
    return m_builder.CreateSelect(is_inside, inside,
                                  m_builder.CreateSelect(m_builder.CreateFCmpOLT(x, number(0)), number(0), x));
  }

  /// Whether x is anything but a positive normal number.
  Value* is_beyond_log(Value* x) {
    const std::int64_t least = std::int64_t{1} << m_fraction_bits;
    return m_builder.CreateICmpUGE(m_builder.CreateSub(bits_of(x), integer(least)), integer(least * 2 * m_bias));
  }

  /// The library takes a lane at a time for zeros and negative numbers.
  inline_result with_signs(Value* x, Value* logarithm) {
    Value* is_positive = m_builder.CreateFCmpOGT(x, number(0));
    Value* otherwise = m_builder.CreateSelect(m_builder.CreateFCmpOEQ(x, number(0)),
                                              ConstantFP::getInfinity(m_type, true), ConstantFP::getQNaN(m_type));
    return {m_builder.CreateSelect(is_positive, logarithm, otherwise),
            m_builder.CreateAnd(is_beyond_log(x), is_positive)};
  }

  /// The integer k and the small f for which x = 2^k (1 + f).
  std::pair<Value*, Value*> split_exponent(Value* x) {
    Value* k =
        m_builder.CreateAShr(m_builder.CreateSub(bits_of(x), bits_of(number(numbers::inv_sqrt2))), m_fraction_bits);
    return {k, minus(from_bits(m_builder.CreateSub(bits_of(x), m_builder.CreateShl(k, m_fraction_bits))), number(1))};
  }

  /// `large` is zero, or has an exponent no less than that of `small`.
  split_value exact_sum(Value* large, Value* small) {
    Value* high = plus(large, small);
    return {high, plus(minus(large, high), small)};
  }

  /// With x = 2^k (1 + f) and s = f / (2 + f), log x = k ln 2 + 2 atanh s.
  split_value split_log(Value* x) {
    const auto [k, f] = split_exponent(x);
    Value* inverse = m_builder.CreateFDiv(number(2), plus(f, number(2)));
    Value* twice_s = rounded_product(f, inverse);
    // 2 f - twice_s (2 + f), which the rounding of the quotient has left over
    Value* remainder = fma(m_builder.CreateFNeg(twice_s), f, times(number(2), minus(f, twice_s)));
    Value* square = times(twice_s, twice_s);
    Value* tail =
        series(square, m_is_float ? 5 : 11, [](int n) { return std::ldexp(1.0 / ((2 * n) + 3), -2 * (n + 1)); });
    tail = fma(times(twice_s, square), tail, times(remainder, times(inverse, number(0.5))));

    const auto parts = ln_2();
    Value* exponent = from_integer(k);
    Value* product = rounded_product(exponent, number(parts[0]));
    Value* product_low =
        fma(exponent, number(parts[1]), fma(exponent, number(parts[0]), m_builder.CreateFNeg(product)));
    const split_value sum = exact_sum(product, twice_s);
    return exact_sum(sum.high, plus(plus(sum.low, product_low), tail));
  }

  IRBuilderBase& m_builder;
  Type* m_type;
  bool m_is_float;
  Type* m_bits;
  unsigned m_fraction_bits;
  int m_bias;
};

} // namespace

std::optional<inline_result> emit_inline_math(IRBuilderBase& builder, StringRef name, ArrayRef<Value*> arguments) {
  Value* x = arguments[0];
  math_emitter emit(builder, x->getType());
  if (name == "exp") return inline_result{emit.exp(x)};
  if (name == "exp2") return inline_result{emit.exp2(x)};
  if (name == "log") return emit.log(x);
  if (name == "log2") return emit.log2(x);
  if (name == "hypot") return emit.hypot(x, arguments[1]);
  if (name == "pow") return emit.pow(x, arguments[1]);
  if (name == "sin" || name == "cos") return emit.sine(x, name == "cos");
  if (name == "sinh" || name == "cosh") return emit.hyperbolic(x, name == "cosh");
  return std::nullopt;
}

} // namespace falx::cpu_passes
