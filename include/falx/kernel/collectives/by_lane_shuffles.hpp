// Collectives in a logarithmic number of shuffles, for a target whose lanes run side by side.
#pragma once

#include <falx/core/config.hpp>
#include <falx/kernel/collectives/members.hpp>
#include <falx/kernel/collectives/operators.hpp>
#include <falx/target/lane_mask.hpp>
#include <falx/target/lanes.hpp>
#include <falx/target/work_item.hpp>

#include <concepts>
#include <cstdint>

namespace falx::detail {

template <class Lanes, class Set, class T, class Op>
concept ReducesDirectly = requires(Set members, T x, Op op) { Lanes::reduce(members.team(), x, op); };

/// Within a sub-group. See collectives.hpp for the contracts.
struct by_lane_shuffles {
  template <bool Rounds = false, Members Set>
  FALX_DETAIL_INLINE static void order_memory([[maybe_unused]] Set members) {
    if constexpr (Rounds && AdjacentMembers<Set>)
      lanes::barrier_before_rounds(members.team());
    else if constexpr (LaneMembers<Set>)
      lanes::barrier(members.team());
  }

  template <class T> FALX_DETAIL_INLINE static T select(LaneMembers auto members, const T& x, std::uint32_t source) {
    return lanes::shuffle(lanes::with_siblings(members.team()), x, members.lane_of(source));
  }

  template <class T> FALX_DETAIL_INLINE static T broadcast(LaneMembers auto members, const T& x, std::uint32_t source) {
    return select(members, x, source);
  }

  template <AdjacentMembers Set, class T, class Op> FALX_DETAIL_INLINE static T reduce(Set members, T x, Op op) {
    if constexpr (ReducesDirectly<lanes, Set, T, Op>) {
      return reduce_directly<lanes>(members.team(), x, op);
    } else {
      if constexpr (Symmetric<Op, T>) {
        if (has_every_lane(members)) [[likely]] {
          for (std::uint32_t distance = 1; distance < Set::width(); distance *= 2)
            x = combine_in_order(op, x, lanes::shuffle_xor(members.team(), x, distance));
          return x;
        }
      }
      return lanes::shuffle(members.team(), reduce_to_first(members, x, op), members.lane_of(0));
    }
  }

  template <class T, class Op> FALX_DETAIL_INLINE static T reduce(masked_members members, const T& x, Op op) {
    return among_siblings(members, [&]<class Siblings>(Siblings team) {
      if constexpr (std::same_as<Siblings, sub_group_team> && ReducesDirectly<lanes, sub_group_members, T, Op> &&
                    AnyOrderWithIdentity<Op, T>) {
        // The instruction is quick only on a whole sub-group. Two groups take one each, with the other's lanes blank.
        if (lanes::ballot(team, members.lane == members.mask().lowest()).count() <= 2) {
          const bool is_first = members.mask().contains(0);
          const T first = reduce_directly<lanes>(team, is_first ? x : neutral<Op, T>(), op);
          const T second = reduce_directly<lanes>(team, is_first ? neutral<Op, T>() : x, op);
          return is_first ? first : second;
        }
      }
      return lanes::shuffle(team, follow_links(team, members, x, op), members.mask().highest());
    });
  }

  template <AdjacentMembers Set, class T, class Op>
  FALX_DETAIL_INLINE static T inclusive_scan(Set members, const T& x, Op op) {
    return scan_first(members, x, op, Set::width());
  }

  template <class T, class Op> FALX_DETAIL_INLINE static T inclusive_scan(masked_members members, const T& x, Op op) {
    return among_siblings(members, [&](auto team) { return follow_links(team, members, x, op); });
  }

  template <class T, class Op> FALX_DETAIL_INLINE static T exclusive_scan(LaneMembers auto members, const T& x, Op op) {
    return exclude<Op>(members, inclusive_scan(members, x, op), x);
  }

  template <class T, class Op>
  FALX_DETAIL_INLINE static scanned<T> exclusive_scan_with_total(LaneMembers auto members, const T& x, Op op) {
    const T inclusive = inclusive_scan(members, x, op);
    return {exclude<Op>(members, inclusive, x), from_last(members, inclusive)};
  }

  /// Like reduce, but only rank 0 gets the result.
  template <AdjacentMembers Set, class T, class Op>
  FALX_DETAIL_INLINE static T reduce_to_first(Set members, const T& x, Op op) {
    if constexpr (ReducesDirectly<lanes, Set, T, Op>)
      return reduce(members, x, op);
    else
      return reduce_first(members, x, op, members.size(), Set::width());
  }

protected:
  using lanes = target::lanes;

  template <class Lanes, class T, class Op> FALX_DETAIL_INLINE static T reduce_directly(auto team, T x, Op op) {
    return Lanes::reduce(team, x, op);
  }

  /// Gives rank 0 the reduction of the first `count` members, in the rounds that `bound` members would need.
  template <AdjacentMembers Set, class T, class Op>
  FALX_DETAIL_INLINE static T reduce_first(Set members, T x, Op op, std::uint32_t count, std::uint32_t bound) {
    for (std::uint32_t distance = 1; distance < Set::width(); distance *= 2) {
      if (distance >= bound) break;
      const T later = lanes::shuffle_down(members.team(), x, distance);
      combine_if(members.rank() + distance < count, x, op, x, later);
    }
    return x;
  }

  /// An inclusive scan that is right for the first `count` members.
  template <AdjacentMembers Set, class T, class Op>
  FALX_DETAIL_INLINE static T scan_first(Set members, T x, Op op, std::uint32_t count) {
    for (std::uint32_t distance = 1; distance < Set::width(); distance *= 2) {
      if (distance >= count) break;
      const T earlier = lanes::shuffle_up(members.team(), x, distance);
      combine_if(members.rank() >= distance, x, op, earlier, x);
    }
    return x;
  }

  /// Whether the caller's own value can be taken out of an inclusive scan again.
  template <class Op, class T>
  static constexpr bool invertible =
      std::integral<T> && !std::same_as<T, bool> && operation_of<Op, T> == operation::plus;

  /// Turns an inclusive scan of `x` into an exclusive one.
  template <class Op, LaneMembers Set, class T>
  FALX_DETAIL_INLINE static T exclude(Set members, const T& inclusive, const T& x) {
    if constexpr (invertible<Op, T>)
      return static_cast<T>(inclusive - x);
    else if constexpr (AdjacentMembers<Set>)
      return lanes::shuffle_up(members.team(), inclusive, 1);
    else
      return lanes::shuffle(lanes::with_siblings(members.team()), inclusive, lane_before(members));
  }

private:
  /// Runs `shuffles(team)`, which makes the same calls in every group, under a constant mask where that is possible.
  FALX_DETAIL_INLINE static auto among_siblings(masked_members members, auto shuffles) {
    if (lanes::with_siblings(members.team()).mask == lane_mask::all()) [[likely]]
      return shuffles(sub_group_team{});
    return shuffles(members.team());
  }

  /// An inclusive scan: each member follows a link to the member before it, and doubles the link in each round.
  template <class T, class Op>
  FALX_DETAIL_INLINE static T follow_links(Team auto team, masked_members members, T x, Op op) {
    std::uint32_t link = lane_before(members);
    const std::uint32_t width = target::work_item::sub_group_size();
    for (std::uint32_t distance = 1; distance < width; distance *= 2) {
      const T earlier = lanes::shuffle(team, x, link);
      if (2 * distance < width) link = lanes::shuffle(team, link, link);
      combine_if(members.rank() >= distance, x, op, earlier, x);
    }
    return x;
  }

  template <class T, class Op>
  FALX_DETAIL_INLINE static void combine_if(bool wanted, T& result, Op& op, const T& left, const T& right) {
    if constexpr (std::integral<T> && sizeof(T) == sizeof(int) && AnyOrder<Op, T>) {
      const T both = lanes::opaque(combine_in_order(op, left, right));
      if (wanted) result = both;
    } else if (wanted) {
      result = combine_in_order(op, left, right);
    }
  }

  /// For a sub-group this asks about the whole work-group: a compiler can see that all lanes answer alike.
  template <AdjacentMembers Set> FALX_DETAIL_INLINE static bool has_every_lane(Set) {
    constexpr bool may_be_partial = std::same_as<Set, sub_group_members> || std::same_as<Set, warp_members>;
    return !may_be_partial || (target::work_item::local_size() & (Set::width() - 1)) == 0;
  }

  /// The first member's is its own.
  FALX_DETAIL_INLINE static std::uint32_t lane_before(masked_members members) {
    const lane_mask earlier = members.mask() & lane_mask::below(members.lane);
    return earlier.empty() ? members.lane : earlier.highest();
  }

  template <class T> FALX_DETAIL_INLINE static T from_last(LaneMembers auto members, const T& x) {
    return lanes::shuffle(lanes::with_siblings(members.team()), x, members.mask().highest());
  }
};

} // namespace falx::detail
