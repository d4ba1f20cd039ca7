// Collectives as one rendezvous each, for a target where one thread runs the whole work-group.
#pragma once

#include <falx/core/config.hpp>
#include <falx/kernel/collectives/members.hpp>
#include <falx/kernel/collectives/operators.hpp>
#include <falx/kernel/collectives/serial.hpp>

#include <cstddef>
#include <cstdint>

namespace falx::detail {

/// See collectives.hpp for the contracts. `Lanes` supplies `exchange`.
template <class Lanes> struct by_folding {
  /// Every rendezvous already does.
  template <bool Rounds = false> static void order_memory(Members auto) {}

  template <class T> FALX_DETAIL_INLINE static T select(Members auto members, const T& x, std::uint32_t source) {
    return Lanes::exchange(members.team(), x, source);
  }

  template <class T> FALX_DETAIL_INLINE static T broadcast(Members auto members, const T& x, std::uint32_t source) {
    return select(members, x, source);
  }

  template <class T, class Op> FALX_DETAIL_INLINE static T reduce(Members auto members, const T& x, Op op) {
    const auto fold = [op](T* values, std::uint32_t count) { values[0] = serial::reduce<T>(values, count, op); };
    return Lanes::exchange(members.team(), x, 0, fold);
  }

  template <class T, class Op> FALX_DETAIL_INLINE static T inclusive_scan(Members auto members, const T& x, Op op) {
    return scan<true>(members, x, op);
  }

  template <class T, class Op> FALX_DETAIL_INLINE static T exclusive_scan(Members auto members, const T& x, Op op) {
    return scan<false>(members, x, op);
  }

  template <class T, class Op>
  FALX_DETAIL_INLINE static scanned<T> exclusive_scan_with_total(Members auto members, const T& x, Op op) {
    const auto fold = [op](scanned<T>* values, std::uint32_t count) mutable {
      T total = values[0].total;
      for (std::uint32_t i = 1; i < count; ++i) {
        values[i].before = total;
        total = combine_in_order(op, total, values[i].total);
      }
      for (std::uint32_t i = 0; i < count; ++i) values[i].total = total;
    };
    return Lanes::exchange(members.team(), scanned<T>{x, x}, members.rank(), fold);
  }

  template <class In, class Predicate>
  FALX_DETAIL_INLINE static bool joint_any(Members auto members, In first, std::size_t count, Predicate predicate) {
    return once(members, [=] {
      for (std::size_t i = 0; i < count; ++i)
        if (predicate(element(first, i))) return true;
      return false;
    });
  }

  template <class T, class In, class Op>
  FALX_DETAIL_INLINE static T joint_reduce(Members auto members, In first, std::size_t count, Op op) {
    return once(members, [=] { return serial::reduce<T>(first, count, op); });
  }

  template <bool Inclusive, class T, class In, class Out, class Op, class... Init>
  FALX_DETAIL_INLINE static void joint_scan(Members auto members, In first, std::size_t count, Out result, Op op,
                                            const Init&... init) {
    once(members, [=] {
      if constexpr (sizeof...(Init) != 0) {
        serial::scan<Inclusive, T>(first, count, result, init..., op);
      } else {
        const auto head = static_cast<T>(*first);
        *result = head;
        serial::scan<Inclusive>(first + 1, count - 1, result + 1, head, op);
      }
      return true;
    });
  }

private:
  /// Runs `work` once when all members have arrived, and gives each its result.
  template <class Work> FALX_DETAIL_INLINE static auto once(Members auto members, Work work) {
    using result = decltype(work());
    const auto fold = [work](result* values, std::uint32_t) { values[0] = work(); };
    return Lanes::exchange(members.team(), blank<result>(), 0, fold);
  }

  template <bool Inclusive, class T, class Op>
  FALX_DETAIL_INLINE static T scan(Members auto members, const T& x, Op op) {
    const auto fold = [op](T* values, std::uint32_t count) {
      serial::scan<Inclusive>(values + 1, count - 1, values + 1, values[0], op);
    };
    return Lanes::exchange(members.team(), x, members.rank(), fold);
  }
};

} // namespace falx::detail
