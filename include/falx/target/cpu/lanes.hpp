// The lanes of a sub-group on the CPU. Each operation is one rendezvous.
#pragma once

#include <falx/core/config.hpp>
#include <falx/target/cpu/work_item.hpp>
#include <falx/target/grid.hpp>
#include <falx/target/lane_mask.hpp>

#include <concepts>
#include <cstdint>

namespace falx::detail::cpu {

struct lanes {
  static constexpr bool side_by_side = false;

  /// The value of the member of rank `pick`, after `fold` if there is one. See work_item::exchange.
  template <class T, class Fold = no_fold>
  FALX_DETAIL_INLINE static T exchange(Team auto team, const T& value, std::uint32_t pick, Fold fold = {}) {
    return work_item::exchange(team, value, fold, pick);
  }

  template <class T> FALX_DETAIL_INLINE static T shuffle(Team auto team, const T& value, std::uint32_t lane) {
    const std::uint32_t source = has_lane(team, lane) ? lane : work_item::lane();
    return exchange(team, value, rank(team, source));
  }
  template <class T> FALX_DETAIL_INLINE static T shuffle_up(Team auto team, const T& value, std::uint32_t distance) {
    return shuffle(team, value, work_item::lane() - distance);
  }
  template <class T> FALX_DETAIL_INLINE static T shuffle_down(Team auto team, const T& value, std::uint32_t distance) {
    return shuffle(team, value, work_item::lane() + distance);
  }
  template <class T> FALX_DETAIL_INLINE static T shuffle_xor(Team auto team, const T& value, std::uint32_t bits) {
    return shuffle(team, value, work_item::lane() ^ bits);
  }

  FALX_DETAIL_INLINE static lane_mask ballot(Team auto team, bool vote) {
    if (work_item::sub_group_size() <= 32) return ballot_in<std::uint32_t>(team, vote);
    return ballot_in<std::uint64_t>(team, vote);
  }

  template <std::unsigned_integral Label> FALX_DETAIL_INLINE static lane_mask match(Team auto team, Label label) {
    const std::uint32_t lane = work_item::lane();
    return exchange(team, labeled{label, lane_mask::only(lane)}, rank(team, lane), unite_equals{}).mask;
  }

  FALX_DETAIL_INLINE static bool any(Team auto team, bool vote) {
    return exchange(team, static_cast<std::uint32_t>(vote), 0, unite{}) != 0;
  }

  FALX_DETAIL_INLINE static void barrier(Team auto team) { work_item::barrier(team); }
  FALX_DETAIL_INLINE static void barrier_before_rounds(Team auto team) { work_item::barrier(team); }
  FALX_DETAIL_INLINE static auto with_siblings(Team auto team) { return team; }

  template <std::integral T> FALX_DETAIL_INLINE static T opaque(T word) { return word; }

  [[gnu::noinline]] static lane_mask present() {
    return lane_mask(work_item::gather_present(__builtin_return_address(0)));
  }

private:
  struct labeled {
    std::uint64_t label;
    lane_mask mask;
  };

  struct unite {
    template <class Word> void operator()(Word* masks, std::uint32_t count) const {
      Word all = 0;
      for (std::uint32_t i = 0; i < count; ++i) all |= masks[i];
      masks[0] = all;
    }
  };

  struct unite_equals {
    void operator()(labeled* members, std::uint32_t count) const {
      for (std::uint32_t i = 0; i < count; ++i) {
        lane_mask equals;
        for (std::uint32_t j = 0; j < count; ++j)
          equals = equals | (members[j].label == members[i].label ? members[j].mask : lane_mask());
        members[i].mask = equals;
      }
    }
  };

  /// A vector holds twice as many of the smaller words.
  template <class Word> FALX_DETAIL_INLINE static lane_mask ballot_in(Team auto team, bool vote) {
    return lane_mask(exchange(team, static_cast<Word>(vote) << work_item::lane(), 0, unite{}));
  }

  FALX_DETAIL_INLINE static bool has_lane(lane_team team, std::uint32_t lane) { return team.mask.contains(lane); }
  FALX_DETAIL_INLINE static bool has_lane(sub_group_team, std::uint32_t lane) {
    const std::uint32_t full = work_item::sub_group_size();
    const std::uint32_t rest = work_item::local_size() - (work_item::local_linear_id() & ~(full - 1));
    return lane < (rest < full ? rest : full);
  }

  FALX_DETAIL_INLINE static std::uint32_t rank(sub_group_team, std::uint32_t lane) { return lane; }
  FALX_DETAIL_INLINE static std::uint32_t rank(lane_team team, std::uint32_t lane) { return team.mask.rank(lane); }
};

} // namespace falx::detail::cpu
