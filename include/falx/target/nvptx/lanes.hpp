// The lanes of a warp, or of an aligned part of one. A full mask also serves a partial warp: no instruction waits for a
// thread that does not exist.
#pragma once

#include <falx/core/config.hpp>
#include <falx/core/functional.hpp>
#include <falx/target/grid.hpp>
#include <falx/target/nvptx/work_item.hpp>

#include <concepts>
#include <cstdint>
#include <type_traits>

namespace falx::detail::nvptx {

/// What redux.sync computes, directly or on keys. The instruction is there from compute capability 8.0.
template <class T, operation Kind>
concept OneInstruction =
    __SYCL_CUDA_ARCH__ >= 800 && sizeof(T) <= sizeof(std::uint32_t) &&
    (((std::integral<T> || std::same_as<T, float>) && (Kind == operation::minimum || Kind == operation::maximum)) ||
     (std::integral<T> && (Kind == operation::plus || Kind == operation::bit_and || Kind == operation::bit_or ||
                           Kind == operation::bit_xor)));

struct lanes {
  static constexpr bool side_by_side = true;

  template <class T> FALX_DETAIL_INLINE static T shuffle(Team auto team, const T& value, std::uint32_t lane) {
    const std::uint32_t threads = work_item::threads_with_siblings(team);
    return by_words(value, [=](int word) { return __nvvm_shfl_sync_idx_i32(threads, word, lane, to_last(team)); });
  }
  template <class T> FALX_DETAIL_INLINE static T shuffle_up(Team auto team, const T& value, std::uint32_t distance) {
    return by_words(value,
                    [=](int word) { return __nvvm_shfl_sync_up_i32(mask(team), word, distance, to_first(team)); });
  }
  template <class T> FALX_DETAIL_INLINE static T shuffle_down(Team auto team, const T& value, std::uint32_t distance) {
    return by_words(value,
                    [=](int word) { return __nvvm_shfl_sync_down_i32(mask(team), word, distance, to_last(team)); });
  }
  template <class T> FALX_DETAIL_INLINE static T shuffle_xor(Team auto team, const T& value, std::uint32_t bits) {
    return by_words(value, [=](int word) { return __nvvm_shfl_sync_bfly_i32(mask(team), word, bits, to_last(team)); });
  }

  /// The instruction checks the bounds, so a kernel keeps no register for the source of each of its shuffles.
  template <lane_step Way, class T>
  FALX_DETAIL_INLINE static T step(const T& value, std::uint32_t n, std::uint32_t lanes) {
    constexpr sub_group_team team;
    const std::uint32_t threads = work_item::threads_with_siblings(team);
    const std::uint32_t by = n < work_item::part_size(team) ? n : 0;
    const int bound = to_first(team) | static_cast<int>(Way == lane_step::below ? 0 : lanes - 1);
    return by_words(value, [=](int word) {
      if constexpr (Way == lane_step::above)
        return __nvvm_shfl_sync_down_i32(threads, word, by, bound);
      else if constexpr (Way == lane_step::below)
        return __nvvm_shfl_sync_up_i32(threads, word, by, bound);
      else
        return __nvvm_shfl_sync_bfly_i32(threads, word, by, bound);
    });
  }

  FALX_DETAIL_INLINE static lane_mask ballot(Team auto team, bool vote) {
    return own_lanes(team, __nvvm_vote_ballot_sync(work_item::threads_with_siblings(team), vote));
  }

  FALX_DETAIL_INLINE static lane_mask match(Team auto team, std::uint32_t label) {
    return own_lanes(team, __nvvm_match_any_sync_i32(mask(team), label));
  }
  FALX_DETAIL_INLINE static lane_mask match(Team auto team, std::uint64_t label) {
    return own_lanes(team, __nvvm_match_any_sync_i64(mask(team), static_cast<std::int64_t>(label)));
  }

  FALX_DETAIL_INLINE static bool any(work_group_team, bool vote) { return __nvvm_bar0_or(vote ? 1 : 0) != 0; }
  FALX_DETAIL_INLINE static bool any(Team auto team, bool vote) {
    if (work_item::part_size(team) != warp_size) return !ballot(team, vote).empty();
    return __nvvm_vote_any_sync(mask(team), vote);
  }

  // A mask that differs between lanes costs as much as several shuffles for each of its values: ptxas puts a WARPSYNC
  // before a lone instruction, or one MATCH before all of a block that has two or more of a kind.
  template <Team Members> FALX_DETAIL_INLINE static Members with_siblings(Members team) {
    if constexpr (std::same_as<Members, lane_team>)
      if (work_item::sub_group_size() == warp_size && present() == lane_mask::all()) return {lane_mask::all()};
    return team;
  }
  FALX_DETAIL_INLINE static void barrier(Team auto team) {
    if constexpr (std::same_as<decltype(team), work_group_team>)
      work_item::barrier(team);
    else
      __nvvm_bar_warp_sync(work_item::threads_with_siblings(with_siblings(team)));
  }
  FALX_DETAIL_INLINE static void barrier_before_rounds(Team auto team) {
    work_item::barrier(team);
    if (std::same_as<decltype(team), lane_team> || work_item::part_size(team) != warp_size) work_item::barrier(team);
  }

  template <std::integral T> FALX_DETAIL_INLINE static T opaque(T word) {
    asm("" : "+r"(word));
    return word;
  }

  FALX_DETAIL_INLINE static lane_mask present() { return own_lanes(sub_group_team{}, __nvvm_activemask()); }

  template <class T, class Op>
    requires OneInstruction<T, operation_of<Op, T>>
  FALX_DETAIL_INLINE static T reduce(std::derived_from<sub_group_team> auto team, T value, Op) {
    constexpr operation kind = operation_of<Op, T>;
    if constexpr (std::same_as<T, float>) {
      // As in fmin and fmax, a NaN loses to every number.
      constexpr int loser = kind == operation::minimum ? INT32_MAX : INT32_MIN;
      const int key = __builtin_isnan(value) ? loser : reflect(__builtin_bit_cast(int, value));
      return __builtin_bit_cast(float, reflect(redux<kind, true>(mask(team), key)));
    } else {
      return static_cast<T>(redux<kind, std::is_signed_v<T>>(mask(team), static_cast<int>(value)));
    }
  }

private:
  // The last operand of a shuffle: the bits of a lane that number the part, and the lane at which the part ends.
  FALX_DETAIL_INLINE static int to_first(Team auto team) {
    return static_cast<int>((warp_size - work_item::part_size(team)) << 8U);
  }
  FALX_DETAIL_INLINE static int to_last(Team auto team) { return to_first(team) | static_cast<int>(warp_size - 1); }

  FALX_DETAIL_INLINE static std::uint32_t mask(Team auto team) { return work_item::threads_of(team); }

  /// The team's share of a mask of the warp's `threads`.
  FALX_DETAIL_INLINE static lane_mask own_lanes(Team auto team, std::uint32_t threads) {
    return lane_mask((threads & mask(team)) >> work_item::part_start(team));
  }

  template <class T, class Move> FALX_DETAIL_INLINE static T by_words(T value, Move move) {
    int words[(sizeof(T) + sizeof(int) - 1) / sizeof(int)]{};
    __builtin_memcpy(words, __builtin_addressof(value), sizeof(T));
#pragma unroll
    for (int& word : words) word = move(word);
    __builtin_memcpy(static_cast<void*>(__builtin_addressof(value)), words, sizeof(T));
    return value;
  }

  /// Turns the bits of a float into an integer of the same order, and back.
  FALX_DETAIL_INLINE static int reflect(int bits) { return bits < 0 ? bits ^ INT32_MAX : bits; }

  template <operation Kind, bool Signed> FALX_DETAIL_INLINE static int redux(std::uint32_t members, int value) {
    if constexpr (Kind == operation::plus)
      return __nvvm_redux_sync_add(value, members);
    else if constexpr (Kind == operation::bit_and)
      return __nvvm_redux_sync_and(value, members);
    else if constexpr (Kind == operation::bit_or)
      return __nvvm_redux_sync_or(value, members);
    else if constexpr (Kind == operation::bit_xor)
      return __nvvm_redux_sync_xor(value, members);
    else if constexpr (Kind == operation::minimum)
      return Signed ? __nvvm_redux_sync_min(value, members) : __nvvm_redux_sync_umin(value, members);
    else
      return Signed ? __nvvm_redux_sync_max(value, members) : __nvvm_redux_sync_umax(value, members);
  }
};

} // namespace falx::detail::nvptx
