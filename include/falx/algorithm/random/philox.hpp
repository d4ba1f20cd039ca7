// dpl::philox_engine, as in C++26: Salmon, Moraes, Dror and Shaw's keyed bijection of a counter.
#pragma once

#include <falx/algorithm/random/engine.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <type_traits>

namespace oneapi::dpl {

/// `Constants` are a multiplier and a round constant for each pair of words.
template <class UIntType, std::size_t W, std::size_t N, std::size_t R, falx_random::scalar_of<UIntType>... Constants>
class philox_engine : public falx_random::engine<philox_engine<UIntType, W, N, R, Constants...>, UIntType> {
  using word = falx_random::word_of<W>;
  using block = std::array<word, N>;
  using state = std::array<std::uint64_t, (N / 2) + N + 1>;
  static constexpr word mask = falx_random::word_mask<W>;

  template <std::size_t First>
  static constexpr auto every_other = [] {
    constexpr std::array<falx_random::scalar_of<UIntType>, N> all{Constants...};
    std::array<falx_random::scalar_of<UIntType>, N / 2> chosen{};
    for (std::size_t k = 0; k < N / 2; ++k) chosen[k] = all[First + (2 * k)];
    return chosen;
  }();

public:
  using scalar_type = falx_random::scalar_of<UIntType>;
  static_assert((N == 2 || N == 4) && sizeof...(Constants) == N, "Philox has 2 or 4 words, and as many constants");
  static_assert(0 < R && 0 < W && W <= std::numeric_limits<scalar_type>::digits,
                "Philox needs a round, and a word that fits the result type");

  static constexpr std::size_t word_size = W;
  static constexpr std::size_t word_count = N;
  static constexpr std::size_t round_count = R;
  static constexpr std::array<scalar_type, N / 2> multipliers = every_other<0>;
  static constexpr std::array<scalar_type, N / 2> round_consts = every_other<1>;
  static constexpr auto default_seed = static_cast<scalar_type>(20111115U);
  static constexpr scalar_type min() { return 0; }
  static constexpr scalar_type max() { return mask; }

  philox_engine() : philox_engine(default_seed) {}
  explicit philox_engine(scalar_type value, unsigned long long offset = 0) : m_keys{static_cast<word>(value & mask)} {
    discard(offset);
  }

  void seed(scalar_type value = default_seed) { *this = philox_engine(value); }

  /// The most significant word comes first.
  void set_counter(const std::array<scalar_type, N>& counter) {
    for (std::size_t j = 0; j < N; ++j) m_counter[j] = static_cast<word>(counter[N - 1 - j] & mask);
    m_index = N - 1;
  }

  /// In constant time.
  void discard(unsigned long long count) {
    const unsigned long long blocks = (count / N) + ((m_index + (count % N)) / N);
    m_index = static_cast<std::uint32_t>((m_index + (count % N)) % N);
    if (blocks == 0) return;
    advance(blocks - 1);
    if (m_index != N - 1) m_results = encrypted(m_counter);
    advance(1);
  }

private:
  [[nodiscard]] block encrypted(block x) const {
    using product = std::conditional_t<W <= 32, std::uint64_t, falx_random::double_word>;
    constexpr block constants{static_cast<word>(Constants)...};
    std::array keys = m_keys;
    for (std::size_t round = 0; round < R; ++round) {
      block v = x;
      if constexpr (N == 4) v = {x[2], x[1], x[0], x[3]};
      for (std::size_t k = 0; k < N / 2; ++k) {
        const product both = product{v[2 * k]} * constants[2 * k];
        x[2 * k] = (static_cast<word>(both >> W) ^ keys[k] ^ v[(2 * k) + 1]) & mask;
        x[(2 * k) + 1] = static_cast<word>(both) & mask;
        keys[k] += constants[(2 * k) + 1];
      }
    }
    return x;
  }

  /// The counter is one number of N words.
  void advance(std::uint64_t amount) {
    for (word& digit : m_counter) {
      const word sum = (digit + static_cast<word>(amount)) & mask;
      amount = ((amount >> 1U) >> (W - 1)) + (sum < digit ? 1 : 0); // two shifts, since W may be 64
      digit = sum;
    }
  }

  friend scalar_type next_of(philox_engine& self) {
    if (++self.m_index == N) {
      self.m_results = self.encrypted(self.m_counter);
      self.advance(1);
      self.m_index = 0;
    }
    // An index that varies would keep the whole engine in memory.
    const block all = self.m_results;
    word result = 0;
    for (std::uint32_t i = 0; i < N; ++i) result |= i == self.m_index ? all[i] : 0;
    return static_cast<scalar_type>(result);
  }

  friend state state_of(const philox_engine& self) {
    state result{};
    std::ranges::copy(self.m_counter, std::ranges::copy(self.m_keys, result.begin()).out);
    result.back() = self.m_index;
    return result;
  }

  friend bool restore(philox_engine& self, const state& from) {
    if (from.back() >= N || *std::max_element(from.begin(), from.end() - 1) > mask) return false;
    for (std::size_t k = 0; k < N / 2; ++k) self.m_keys[k] = static_cast<word>(from[k]);
    for (std::size_t j = 0; j < N; ++j) self.m_counter[j] = static_cast<word>(from[(N / 2) + j]);
    self.m_index = static_cast<std::uint32_t>(from.back());
    block previous = self.m_counter;
    for (word& digit : previous) {
      digit = (digit - 1) & mask;
      if (digit != mask) break;
    }
    self.m_results = self.encrypted(previous);
    return true;
  }

  std::array<word, N / 2> m_keys;
  block m_counter{}; ///< of the next block; the least significant word comes first
  block m_results{};
  std::uint32_t m_index = N - 1; ///< of the last result that was given
};

} // namespace oneapi::dpl

namespace falx::detail::algo::random {
template <class Result>
using philox_32 = dpl::philox_engine<Result, 32, 4, 10, 0xCD9E8D57, 0x9E3779B9, 0xD2511F53, 0xBB67AE85>;
template <class Result>
using philox_64 = dpl::philox_engine<Result, 64, 4, 10, 0xCA5A826395121157, 0x9E3779B97F4A7C15, 0xD2E7470EE14C6C93,
                                     0xBB67AE8584CAA73B>;
} // namespace falx::detail::algo::random

namespace oneapi::dpl {

using philox4x32 = falx_random::philox_32<std::uint_fast32_t>;
using philox4x64 = falx_random::philox_64<std::uint_fast64_t>;
template <int N> using philox4x32_vec = falx_random::philox_32<sycl::vec<std::uint_fast32_t, N>>;
template <int N> using philox4x64_vec = falx_random::philox_64<sycl::vec<std::uint_fast64_t, N>>;

/// Where earlier releases of oneDPL had them.
namespace experimental {
using dpl::philox4x32, dpl::philox4x32_vec, dpl::philox4x64, dpl::philox4x64_vec, dpl::philox_engine;
} // namespace experimental

} // namespace oneapi::dpl
