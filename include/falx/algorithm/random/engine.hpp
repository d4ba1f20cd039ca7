// The base of the random number engines.
#pragma once

#include <falx/algorithm/random/results.hpp>

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace falx::detail::algo::random {

/// `next_of(Derived&)` gives one number. An engine of vecs makes the same numbers as one of scalars, in order.
template <class Derived, class Result> struct engine : with_state<Derived> {
  using result_type = Result;
  using scalar_type = scalar_of<Result>;
  static_assert(std::unsigned_integral<scalar_type> && !std::same_as<scalar_type, bool>,
                "a random number engine gives an unsigned integer, or a sycl::vec of them");

  result_type operator()() { return (*this)(all_elements); }

  /// Fills only the first `count` elements of a vec.
  result_type operator()(unsigned count) {
    return random::gather<Result>(count, [this] { return next_of(static_cast<Derived&>(*this)); });
  }
};

/// The narrowest type of a register that holds `Bits`. std::uint_fast32_t has 64, which a GPU is slow with.
template <std::size_t Bits> using word_of = std::conditional_t<Bits <= 32, std::uint32_t, std::uint64_t>;

template <std::size_t Bits>
inline constexpr auto word_mask = static_cast<word_of<Bits>>(~std::uint64_t{} >> (64 - Bits));

__extension__ using double_word = unsigned __int128;

} // namespace falx::detail::algo::random

namespace oneapi::dpl {
namespace falx_random = ::falx::detail::algo::random;
} // namespace oneapi::dpl
