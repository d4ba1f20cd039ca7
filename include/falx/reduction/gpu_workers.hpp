// What one GPU thread keeps for one reduction variable. All threads of a work-group take these steps together:
// construction, a barrier if there is a span, the items, publish(), and in the last of several groups conclude().
#pragma once

#include <falx/core/config.hpp>
#include <falx/reduction/cells.hpp>
#include <falx/reduction/gpu_team.hpp>
#include <falx/reduction/reducer.hpp>
#include <falx/reduction/strategy.hpp>

#include <cstddef>
#include <cstdint>
#include <new>

namespace falx::detail {

/// With `InSteps`, items add to a subtotal, and end_step() follows every few of them.
template <class Variable, class Group, bool InSteps> class gpu_scalar {
  using monoid_type = typename Variable::monoid_type;
  using total = typename Variable::total;
  using subtotal = typename monoid_type::subtotal;
  static constexpr bool m_atomic = strategy::method_of<Variable> == strategy::gpu_method::atomic;

public:
  FALX_DETAIL_INLINE gpu_scalar(const gpu_part<Variable>& part, const Group& team)
      : m_part(&part), m_team(&team), m_total(monoid().empty()), m_subtotal(monoid().template empty<subtotal>()) {}

  FALX_DETAIL_INLINE auto sink() {
    if constexpr (InSteps)
      return partial_sink<monoid_type, subtotal>{&monoid(), &m_subtotal};
    else
      return partial_sink<monoid_type, total>{&monoid(), &m_total};
  }

  FALX_DETAIL_INLINE void end_step() {
    if constexpr (InSteps) {
      monoid().fold(m_total, m_subtotal);
      m_subtotal = monoid().template empty<subtotal>();
    }
  }

  FALX_DETAIL_INLINE void publish() const {
    const total all = m_team->fold(*m_part, m_total);
    if (!m_team->leads()) return;
    if (m_team->groups == 1)
      m_part->variable.store(0, all);
    else if constexpr (m_atomic)
      cell().template share<sycl::access::address_space::global_space>(monoid(), all);
    else
      ::new (static_cast<void*>(results() + m_team->group)) total(all);
  }

  FALX_DETAIL_INLINE void conclude() const {
    if constexpr (m_atomic) {
      if (m_team->leads()) m_part->variable.store(0, take_from_cell(monoid(), cell()));
    } else {
      const total all = m_team->fold(*m_part, static_cast<std::uint32_t>(m_team->groups),
                                     [this](std::size_t group) { return results()[group]; });
      if (m_team->leads()) m_part->variable.store(0, all);
    }
  }

private:
  FALX_DETAIL_INLINE const monoid_type& monoid() const { return m_part->variable.monoid; }
  FALX_DETAIL_INLINE auto& cell() const {
    return *objects_at<cell_for<monoid_type>>(m_team->scratch.zeroed, m_part->results);
  }
  FALX_DETAIL_INLINE total* results() const {
    return objects_at<total>(m_team->scratch.uninitialized, m_part->results);
  }

  const gpu_part<Variable>* m_part;
  const Group* m_team;
  total m_total;
  subtotal m_subtotal;
};

/// A span is a table of cells, with a row for each element and a column for each copy. There is one in zeroed scratch
/// memory, and if it fits one in each work-group's local memory, which publish() folds into the first.
template <class Variable, class Group> class gpu_span {
  using monoid_type = typename Variable::monoid_type;
  using cell = cell_for<monoid_type>;
  using space = sycl::access::address_space;
  static constexpr bool m_shared = strategy::method_of<Variable> == strategy::gpu_method::shared_cells;

  struct element_sink {
    const monoid_type* monoid;
    cell* target;
    bool is_local;

    FALX_DETAIL_INLINE void add(const typename monoid_type::value_type& value) const {
      if constexpr (!m_shared)
        fold_into_cell(*monoid, *target, value);
      else if (is_local)
        target->template share<space::local_space>(*monoid, static_cast<typename Variable::total>(value));
      else
        target->template share<space::global_space>(*monoid, static_cast<typename Variable::total>(value));
    }
  };

  struct column_sink {
    const monoid_type* monoid;
    cell* top;
    std::size_t columns;
    bool is_local;

    FALX_DETAIL_INLINE element_sink element(std::size_t index) const {
      return {monoid, top + (index * columns), is_local};
    }
  };

public:
  FALX_DETAIL_INLINE gpu_span(const gpu_part<Variable>& part, const Group& team)
      : m_part(&part), m_team(&team),
        m_local_columns(strategy::local_copies<Variable>(team.members.size(), team.local_share)) {
    const auto cells = static_cast<std::uint32_t>(Variable::extent * m_local_columns);
    for (std::uint32_t index = team.members.rank(); index < cells; index += team.members.size())
      clear_cell(local_table()[index]);
  }

  FALX_DETAIL_INLINE column_sink sink() const {
    const std::uint32_t rank = m_team->members.rank();
    if (m_local_columns != 0)
      return {&monoid(), local_table() + (m_shared ? rank & (m_local_columns - 1) : rank), m_local_columns, true};
    if constexpr (m_shared) return {&monoid(), global_table(), 1, false};
    return {&monoid(), global_table() + (m_team->group * m_team->members.size()) + rank, m_part->columns, false};
  }

  FALX_DETAIL_INLINE void publish() const {
    if (m_local_columns == 0) return;
    constexpr auto rows = static_cast<std::uint32_t>(Variable::extent);
    cell* const table = local_table();
    m_team->fold_columns(rows, m_local_columns, [&](std::uint32_t to, std::uint32_t from) {
      fold_into_cell(monoid(), table[to], table[from].get(monoid()));
    });
    for (std::size_t row = m_team->members.rank(); row < std::size_t{rows}; row += m_team->members.size()) {
      const cell& result = table[row * m_local_columns];
      if (result.is_empty()) continue;
      if constexpr (m_shared)
        global_table()[row].template share<space::global_space>(monoid(), result.get(monoid()));
      else
        global_table()[(row * m_part->columns) + m_team->group] = result;
    }
  }

  void end_step() const {}
  void conclude() const {}

private:
  FALX_DETAIL_INLINE const monoid_type& monoid() const { return m_part->variable.monoid; }
  FALX_DETAIL_INLINE cell* local_table() const {
    return objects_at<cell>(target::work_item::local_memory(), m_part->local);
  }
  FALX_DETAIL_INLINE cell* global_table() const { return objects_at<cell>(m_team->scratch.zeroed, m_part->results); }

  const gpu_part<Variable>* m_part;
  const Group* m_team;
  std::uint32_t m_local_columns;
};

/// The follow-up kernel: folds the global tables of all spans into their variables, and leaves them zero.
template <class... Variables> struct gpu_span_fold {
  static constexpr unsigned max_threads = 256;

  bundle<gpu_part<Variables>...> parts;

  FALX_DETAIL_INLINE void operator()(const position<1>& here, scratch_memory scratch) const {
    const gpu_team<fixed_work_group<max_threads>> team{
        {static_cast<std::uint32_t>(here.local[0])}, here.group[0], here.group_range[0], scratch};
    parts.apply([&](const gpu_part<Variables>&... each) { (fold(each, team), ...); });
  }

  /// A thread for each row of one column, and otherwise a work-group.
  template <class Variable, class Group>
  FALX_DETAIL_INLINE static void fold([[maybe_unused]] const gpu_part<Variable>& part,
                                      [[maybe_unused]] const Group& team) {
    if constexpr (Variable::is_span && Variable::extent != 0) {
      const auto& monoid = part.variable.monoid;
      auto* const table = objects_at<strategy::cell_of<Variable>>(team.scratch.zeroed, part.results);
      if constexpr (strategy::method_of<Variable> == strategy::gpu_method::shared_cells) {
        for (std::size_t row = (team.group * max_threads) + team.members.rank(); row < Variable::extent;
             row += team.groups * max_threads)
          part.variable.store(row, take_from_cell(monoid, table[row]));
      } else {
        for (std::size_t row = team.group; row < Variable::extent; row += team.groups) {
          const auto all = team.fold(part, static_cast<std::uint32_t>(part.columns), [&](std::size_t column) {
            return take_from_cell(monoid, table[(row * part.columns) + column]);
          });
          if (team.leads()) part.variable.store(row, all);
        }
      }
    }
  }
};

} // namespace falx::detail
