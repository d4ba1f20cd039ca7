// What one CPU task keeps for one reduction variable. It leaves its partial results in its own row of scratch memory.
#pragma once

#include <falx/core/config.hpp>
#include <falx/reduction/reducer.hpp>
#include <falx/reduction/strategy.hpp>
#include <falx/target/cpu/scheduler.hpp>

#include <algorithm>
#include <cstddef>
#include <new>

namespace falx::detail {

/// Folds values into a copy of a partial result, and puts it back when the work-item ends. The one load and one store
/// are unconditional whatever the kernel does, and so a loop over lanes vectorises.
template <class Monoid, class Partial> struct lane_sink {
  const Monoid* monoid;
  Partial* home;
  Partial partial;

  FALX_DETAIL_INLINE void add(const typename Monoid::value_type& value) { monoid->fold(partial, value); }
  FALX_DETAIL_INLINE void close() const { *home = partial; }
};

/// Partial results for up to `Lanes` neighbouring items. With one lane, all items share it.
template <class Monoid, class Partial, std::size_t Lanes> class lane_array {
public:
  // NOLINTNEXTLINE(cppcoreguidelines-pro-type-member-init): only the lanes in use are ever touched
  FALX_DETAIL_INLINE lane_array(const Monoid& monoid, std::size_t used)
      : m_monoid(&monoid), m_used(std::clamp<std::size_t>(used, 1, Lanes)) {
    for (std::size_t lane = 0; lane < size(); ++lane) clear(lane);
  }

  FALX_DETAIL_INLINE auto sink([[maybe_unused]] std::size_t lane) {
    if constexpr (Lanes == 1)
      return partial_sink<Monoid, Partial>{m_monoid, &m_partials[0]};
    else
      return lane_sink<Monoid, Partial>{m_monoid, &m_partials[lane], m_partials[lane]};
  }

  /// Folds each lane of `from` into the same lane here, and empties it.
  template <class From> FALX_DETAIL_INLINE void drain(lane_array<Monoid, From, Lanes>& from) {
    for (std::size_t lane = 0; lane < size(); ++lane) {
      m_monoid->fold(m_partials[lane], from.m_partials[lane]);
      from.clear(lane);
    }
  }

  /// All lanes folded into one, by halves. It is the last use of the array.
  FALX_DETAIL_INLINE const Partial& collapse() {
    for (std::size_t count = size(); count > 1;) {
      const std::size_t pairs = count / 2;
      count -= pairs;
      for (std::size_t lane = 0; lane < pairs; ++lane) m_monoid->fold(m_partials[lane], m_partials[lane + count]);
    }
    return m_partials[0];
  }

private:
  template <class, class, std::size_t> friend class lane_array;

  [[nodiscard]] FALX_DETAIL_INLINE std::size_t size() const { return Lanes == 1 ? 1 : m_used; }
  FALX_DETAIL_INLINE void clear(std::size_t lane) {
    ::new (static_cast<void*>(&m_partials[lane])) Partial(m_monoid->template empty<Partial>());
  }

  const Monoid* m_monoid;
  std::size_t m_used;
  union {
    Partial m_partials[Lanes];
  };
};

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

/// A scalar in an nd_range kernel, with a lane for each local id. An item may loop over any number of values, so it
/// adds straight to a total.
template <class Variable> class cpu_group_scalar {
  using monoid_type = typename Variable::monoid_type;
  using total = typename Variable::total;

public:
  static constexpr bool items_share_memory = !strategy::vectorisable<monoid_type>;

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
