// dpl::linear_congruential_engine
#pragma once

#include <falx/algorithm/random/engine.hpp>

#include <array>
#include <cstdint>
#include <limits>

namespace oneapi::dpl {

template <class UIntType, falx_random::scalar_of<UIntType> A, falx_random::scalar_of<UIntType> C,
          falx_random::scalar_of<UIntType> M>
class linear_congruential_engine : public falx_random::engine<linear_congruential_engine<UIntType, A, C, M>, UIntType> {
  static_assert(M == 0 || (A < M && C < M), "the multiplier and the increment must be less than the modulus");

public:
  using scalar_type = falx_random::scalar_of<UIntType>;

  static constexpr scalar_type multiplier = A;
  static constexpr scalar_type increment = C;
  static constexpr scalar_type modulus = M; ///< 0 stands for one more than the largest scalar_type
  static constexpr scalar_type default_seed = 1;
  static constexpr scalar_type min() { return C == 0 ? 1 : 0; }
  static constexpr scalar_type max() { return static_cast<scalar_type>(M - 1U); }

  linear_congruential_engine() : linear_congruential_engine(default_seed) {}
  explicit linear_congruential_engine(scalar_type value, unsigned long long offset = 0) {
    seed(value);
    discard(offset);
  }

  void seed(scalar_type value = default_seed) {
    m_state = affine(1, value, 0);
    if (C == 0 && m_state == 0) m_state = 1;
  }

  /// In logarithmic time: two steps x -> a x + c are one step x -> (a a) x + (a c + c).
  void discard(unsigned long long count) {
    for (scalar_type a = A, c = C; count != 0; count /= 2) {
      if (count % 2 == 1) m_state = affine(a, m_state, c);
      if constexpr (C != 0) c = affine(a, c, c);
      a = affine(a, a, 0);
    }
  }

private:
  static constexpr scalar_type affine(std::uint64_t a, std::uint64_t x, std::uint64_t c) {
    if constexpr (M == 0)
      return static_cast<scalar_type>((a * x) + c);
    else if constexpr (max() <= std::numeric_limits<std::uint32_t>::max())
      return static_cast<scalar_type>(((a * x) + c) % M);
    else
      return static_cast<scalar_type>(((falx_random::double_word{a} * x) + c) % M);
  }

  friend scalar_type next_of(linear_congruential_engine& self) { return self.m_state = affine(A, self.m_state, C); }
  friend std::array<std::uint64_t, 1> state_of(const linear_congruential_engine& self) { return {self.m_state}; }
  friend bool restore(linear_congruential_engine& self, const std::array<std::uint64_t, 1>& state) {
    if (state[0] > max()) return false;
    self.m_state = static_cast<scalar_type>(state[0]);
    return true;
  }

  scalar_type m_state = default_seed;
};

using minstd_rand0 = linear_congruential_engine<std::uint_fast32_t, 16807, 0, 2147483647>;
using minstd_rand = linear_congruential_engine<std::uint_fast32_t, 48271, 0, 2147483647>;
template <int N>
using minstd_rand0_vec = linear_congruential_engine<sycl::vec<std::uint_fast32_t, N>, 16807, 0, 2147483647>;
template <int N>
using minstd_rand_vec = linear_congruential_engine<sycl::vec<std::uint_fast32_t, N>, 48271, 0, 2147483647>;

} // namespace oneapi::dpl
