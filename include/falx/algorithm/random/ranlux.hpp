// dpl::subtract_with_carry_engine and dpl::discard_block_engine, which make the RANLUX engines.
#pragma once

#include <falx/algorithm/random/engine.hpp>
#include <falx/algorithm/random/linear_congruential.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <tuple>
#include <utility>

namespace oneapi::dpl {

template <class UIntType, std::size_t W, std::size_t S, std::size_t R>
class subtract_with_carry_engine : public falx_random::engine<subtract_with_carry_engine<UIntType, W, S, R>, UIntType> {
  using word = falx_random::word_of<W>;
  using state = std::array<std::uint64_t, R + 1>;

public:
  using scalar_type = falx_random::scalar_of<UIntType>;
  static_assert(0 < S && S < R && 0 < W && W <= std::numeric_limits<scalar_type>::digits,
                "the short lag must be less than the long lag, and the word must fit the result type");

  static constexpr std::size_t word_size = W;
  static constexpr std::size_t short_lag = S;
  static constexpr std::size_t long_lag = R;
  static constexpr std::uint_least32_t default_seed = 19780503U;
  static constexpr scalar_type min() { return 0; }
  static constexpr scalar_type max() { return falx_random::word_mask<W>; }

  subtract_with_carry_engine() : subtract_with_carry_engine(0U) {}
  explicit subtract_with_carry_engine(scalar_type value, unsigned long long offset = 0) {
    seed(value);
    discard(offset);
  }

  /// 0 stands for default_seed.
  void seed(scalar_type value = 0U) {
    linear_congruential_engine<std::uint64_t, 40014, 0, 2147483563> source(value == 0 ? default_seed : value);
    for (word& each : m_words) {
      std::uint64_t bits = source();
      if constexpr (W > 32) bits += source() << 32U;
      each = static_cast<word>(bits & max());
    }
    m_carry = m_words[R - 1] == 0 ? 1 : 0;
    m_oldest = 0;
  }

  /// Takes as long as making the numbers.
  void discard(unsigned long long count) {
    for (; count != 0; --count) next_of(*this);
  }

private:
  friend scalar_type next_of(subtract_with_carry_engine& self) {
    const std::uint32_t oldest = self.m_oldest;
    const word recent = self.m_words[oldest < S ? oldest + (R - S) : oldest - S];
    const word old = self.m_words[oldest];
    const word result = (recent - old - self.m_carry) & falx_random::word_mask<W>;
    self.m_carry = recent < old || recent - old < self.m_carry ? 1 : 0;
    self.m_words[oldest] = result;
    self.m_oldest = oldest + 1 == R ? 0 : oldest + 1;
    return static_cast<scalar_type>(result);
  }

  friend state state_of(const subtract_with_carry_engine& self) {
    state result{};
    for (std::size_t i = 0; i < R; ++i) result[i] = self.m_words[(self.m_oldest + i) % R];
    result[R] = self.m_carry;
    return result;
  }

  friend bool restore(subtract_with_carry_engine& self, const state& from) {
    if (from[R] > 1 || std::ranges::max(from) > max()) return false;
    for (std::size_t i = 0; i < R; ++i) self.m_words[i] = static_cast<word>(from[i]);
    self.m_carry = static_cast<word>(from[R]);
    self.m_oldest = 0;
    return true;
  }

  word m_words[R]{}; ///< a ring
  word m_carry = 0;
  std::uint32_t m_oldest = 0;
};

/// Gives the first `R` of each `P` numbers of `Engine`, which is one of these engines.
template <class Engine, std::size_t P, std::size_t R>
class discard_block_engine
    : public falx_random::engine<discard_block_engine<Engine, P, R>, typename Engine::result_type> {
  static_assert(0 < R && R <= P, "the part of a block that is used must be neither empty nor larger than the block");
  using base_state = decltype(state_of(std::declval<const Engine&>()));
  using state = std::array<std::uint64_t, std::tuple_size_v<base_state> + 1>;

public:
  using scalar_type = typename Engine::scalar_type;

  static constexpr std::size_t block_size = P;
  static constexpr std::size_t used_block = R;
  static constexpr scalar_type min() { return Engine::min(); }
  static constexpr scalar_type max() { return Engine::max(); }

  discard_block_engine() = default;
  explicit discard_block_engine(const Engine& base) : m_base(base) {}
  explicit discard_block_engine(scalar_type value, unsigned long long offset = 0) : m_base(value) { discard(offset); }

  void seed() { *this = discard_block_engine(); }
  void seed(scalar_type value) { *this = discard_block_engine(value); }

  void discard(unsigned long long count) {
    if (count <= R - m_used) {
      m_base.discard(count);
      m_used += count;
      return;
    }
    // The rest of a block is dropped only when a number of the next is wanted.
    const unsigned long long beyond = count - (R - m_used) - 1;
    m_base.discard(P - m_used);
    // In steps, since the product may not fit.
    for (unsigned long long blocks = beyond / R; blocks != 0;) {
      const unsigned long long step = std::min(blocks, std::numeric_limits<unsigned long long>::max() / P);
      m_base.discard(step * P);
      blocks -= step;
    }
    m_used = (beyond % R) + 1;
    m_base.discard(m_used);
  }

  const Engine& base() const noexcept { return m_base; }

private:
  friend scalar_type next_of(discard_block_engine& self) {
    if (self.m_used == R) {
      self.m_base.discard(P - R);
      self.m_used = 0;
    }
    ++self.m_used;
    return next_of(self.m_base);
  }

  friend state state_of(const discard_block_engine& self) {
    state result{};
    std::ranges::copy(state_of(self.m_base), result.begin());
    result.back() = self.m_used;
    return result;
  }

  friend bool restore(discard_block_engine& self, const state& from) {
    base_state first{};
    std::copy_n(from.begin(), first.size(), first.begin());
    if (from.back() > R || !restore(self.m_base, first)) return false;
    self.m_used = from.back();
    return true;
  }

  Engine m_base;
  std::size_t m_used = 0;
};

using ranlux24_base = subtract_with_carry_engine<std::uint_fast32_t, 24, 10, 24>;
using ranlux48_base = subtract_with_carry_engine<std::uint_fast64_t, 48, 5, 12>;
using ranlux24 = discard_block_engine<ranlux24_base, 223, 23>;
using ranlux48 = discard_block_engine<ranlux48_base, 389, 11>;
template <int N> using ranlux24_base_vec = subtract_with_carry_engine<sycl::vec<std::uint_fast32_t, N>, 24, 10, 24>;
template <int N> using ranlux48_base_vec = subtract_with_carry_engine<sycl::vec<std::uint_fast64_t, N>, 48, 5, 12>;
template <int N> using ranlux24_vec = discard_block_engine<ranlux24_base_vec<N>, 223, 23>;
template <int N> using ranlux48_vec = discard_block_engine<ranlux48_base_vec<N>, 389, 11>;

} // namespace oneapi::dpl
