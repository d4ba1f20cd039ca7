// What one CPU task keeps for one reduction variable. It leaves its partial results in its own row of scratch memory.
#pragma once

#include <falx/core/config.hpp>
#include <falx/reduction/lane_array.hpp>
#include <falx/reduction/reducer.hpp>
#include <falx/reduction/strategy.hpp>
#include <falx/target/cpu/scheduler.hpp>

#include <cstddef>
#include <new>

namespace falx::detail {

/// A scalar in a range kernel. Items add to subtotals, which end_step() moves on to the totals.
template <class Variable> class cpu_range_scalar {
  using monoid_type = typename Variable::monoid_type;
  using total = typename Variable::total;
  static constexpr std::size_t m_lanes = strategy::needs_cpu_lanes<Variable> ? strategy::cpu_lanes : 1;

public:
  FALX_DETAIL_INLINE cpu_range_scalar(const Variable& variable, total* result, std::size_t lanes)
      : m_result(result), m_subtotals(variable.monoid, lanes), m_totals(variable.monoid, lanes) {}

  FALX_DETAIL_INLINE auto sink(std::size_t lane) { return m_subtotals.sink(lane); }
  FALX_DETAIL_INLINE void end_step() { m_totals.drain(m_subtotals); }
  FALX_DETAIL_INLINE void publish() { ::new (static_cast<void*>(m_result)) total(m_totals.collapse()); }

private:
  total* m_result;
  lane_array<monoid_type, typename monoid_type::subtotal, m_lanes> m_subtotals;
  lane_array<monoid_type, total, m_lanes> m_totals;
};

/// A scalar in a range kernel that the passes run, which needs no subtotals. The items take a few lanes in turn.
template <class Variable> class cpu_rotating_scalar {
  using total = typename Variable::total;

public:
  FALX_DETAIL_INLINE cpu_rotating_scalar(const Variable& variable, total* result, std::size_t lanes)
      : m_result(result), m_totals(variable.monoid, lanes) {}

  FALX_DETAIL_INLINE auto sink(std::size_t lane) { return m_totals.sink(lane % strategy::cpu_rotating_lanes); }
  void end_step() {}
  FALX_DETAIL_INLINE void publish() { ::new (static_cast<void*>(m_result)) total(m_totals.collapse()); }

private:
  total* m_result;
  lane_array<typename Variable::monoid_type, total, strategy::cpu_rotating_lanes> m_totals;
};

/// A scalar in an nd_range kernel, with a lane for each local id. An item may loop over any number of values, so it
/// adds straight to a total.
template <class Variable> class cpu_group_scalar {
  using monoid_type = typename Variable::monoid_type;
  using total = typename Variable::total;

public:
  static constexpr bool items_share_memory = !strategy::fits_cpu_lanes<Variable>;

  FALX_DETAIL_INLINE cpu_group_scalar(const Variable& variable, total* result, std::size_t lanes)
      : m_result(result), m_totals(variable.monoid, lanes) {}

  FALX_DETAIL_INLINE auto sink(std::size_t lane) { return m_totals.sink(lane); }
  FALX_DETAIL_INLINE void publish() { ::new (static_cast<void*>(m_result)) total(m_totals.collapse()); }

private:
  total* m_result;
  lane_array<monoid_type, total, items_share_memory ? 1 : cpu::largest_work_group> m_totals;
};

/// A span in either kind of kernel. Items add to the task's row itself.
template <class Variable> class cpu_span {
  using monoid_type = typename Variable::monoid_type;
  using total = typename Variable::total;

  struct span_sink {
    const monoid_type* monoid;
    total* totals;

    FALX_DETAIL_INLINE partial_sink<monoid_type, total> element(std::size_t index) const {
      return {monoid, totals + index};
    }
  };

public:
  static constexpr bool items_share_memory = true;

  FALX_DETAIL_INLINE cpu_span(const Variable& variable, total* results, std::size_t)
      : m_sink{&variable.monoid, results} {
    for (std::size_t index = 0; index != Variable::extent; ++index)
      ::new (static_cast<void*>(results + index)) total(variable.monoid.empty());
  }

  FALX_DETAIL_INLINE span_sink sink(std::size_t) const { return m_sink; }
  void end_step() {}
  void publish() {}

private:
  span_sink m_sink;
};

} // namespace falx::detail
