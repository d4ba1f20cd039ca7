// SYCL's hierarchical kernels. Where one thread runs a whole work-group, variables at work-group scope are shared as
// they are, and parallel_for_work_item is a loop. target/hierarchy.hpp has the other way.
#pragma once

#include <falx/core/config.hpp>
#include <falx/kernel/groups/group.hpp>
#include <falx/kernel/item.hpp>
#include <falx/target/hierarchy.hpp>
#include <falx/target/item_array.hpp>

#include <cstddef>
#include <cstdint>
#include <memory>

namespace sycl {

template <int Dimensions> class h_item {
public:
  static constexpr int dimensions = Dimensions;

  h_item() = delete;

  item<Dimensions, false> get_global() const noexcept { return m_global; }
  item<Dimensions, false> get_local() const noexcept { return m_logical; }
  item<Dimensions, false> get_logical_local() const noexcept { return m_logical; }
  item<Dimensions, false> get_physical_local() const noexcept { return m_physical; }

#define FALX_DETAIL_QUERIES(NAME)                                                                                      \
  range<Dimensions> NAME##_range() const noexcept { return NAME().get_range(); }                                       \
  std::size_t NAME##_range(int dimension) const noexcept { return NAME().get_range(dimension); }                       \
  id<Dimensions> NAME##_id() const noexcept { return NAME().get_id(); }                                                \
  std::size_t NAME##_id(int dimension) const noexcept { return NAME().get_id(dimension); }
  FALX_DETAIL_QUERIES(get_global)
  FALX_DETAIL_QUERIES(get_local)
  FALX_DETAIL_QUERIES(get_logical_local)
  FALX_DETAIL_QUERIES(get_physical_local)
#undef FALX_DETAIL_QUERIES

  friend bool operator==(const h_item&, const h_item&) = default;

private:
  friend group<Dimensions>;

  h_item(const group<Dimensions>& team, id<Dimensions> logical, range<Dimensions> logical_range,
         id<Dimensions> physical) noexcept
      : m_global(
            {team.get_group_id() * id<Dimensions>(team.get_local_range()) + physical, team.get_global_range(), {}}),
        m_logical({logical, logical_range, {}}), m_physical({physical, team.get_local_range(), {}}) {}

  item<Dimensions, false> m_global;
  item<Dimensions, false> m_logical;
  item<Dimensions, false> m_physical;
};

template <int Dimensions>
template <class WorkItemFunction>
void group<Dimensions>::parallel_for_work_item(const WorkItemFunction& function) const noexcept {
  for_each_item<true>(get_local_range(), function);
}

template <int Dimensions>
template <class WorkItemFunction>
void group<Dimensions>::parallel_for_work_item(range_type logical_range,
                                               const WorkItemFunction& function) const noexcept {
  if (logical_range.size() != 0) for_each_item<false>(logical_range, function);
}

template <int Dimensions>
template <bool IsPhysical, class WorkItemFunction>
void group<Dimensions>::for_each_item(range_type logical_range, const WorkItemFunction& function) const noexcept {
  namespace hierarchy = falx::detail::target::hierarchy;
  constexpr int last = Dimensions - 1;
  const auto run = [&](id_type logical, id_type physical) {
    function(h_item<Dimensions>(*this, logical, logical_range, physical));
  };
  if constexpr (hierarchy::may_spread_items) {
    // One loop serves a thread that runs its own items and one that runs them all, so `function` is compiled once.
    hierarchy::run_items([&](bool is_spread) {
      const id_type physical_range = get_local_range();
      id_type first;
      std::uint32_t rest = is_spread ? falx::detail::target::work_item::local_linear_id() : 0;
      for (int d = last; d >= 0; --d) {
        const auto extent = static_cast<std::uint32_t>(physical_range[d]);
        first[d] = d == 0 ? rest : rest % extent;
        rest /= extent;
        if (!IsPhysical && first[d] >= logical_range[d]) return;
      }
      for (id_type logical = first;;) {
        run(logical, is_spread ? first : logical % physical_range);
        if (IsPhysical && is_spread) return;
        for (int d = last; d >= 0; --d) {
          logical[d] += is_spread ? physical_range[d] : 1;
          if (logical[d] < logical_range[d]) break;
          if (d == 0) return;
          logical[d] = first[d];
        }
      }
    });
  } else {
    const id_type physical_range = get_local_range();
    for (std::size_t row = 0; row < logical_range.size(); row += logical_range[last]) {
      id_type logical = falx::detail::delinearize(row, logical_range);
      for (logical[last] = 0; logical[last] < logical_range[last]; ++logical[last])
        run(logical, IsPhysical || logical_range == get_local_range() ? logical : logical % physical_range);
    }
  }
}

template <class T, int Dimensions = 1> class private_memory {
public:
  private_memory(const group<Dimensions>& team)
      : m_is_own(falx::detail::target::hierarchy::has_own_value<T>(*this)),
        m_count(m_is_own ? 1 : team.get_local_linear_range()), m_values(m_count) {
    std::uninitialized_default_construct_n(m_values.data(), m_count);
  }
  private_memory(const private_memory& other) : m_is_own(false), m_count(other.m_count), m_values(m_count) {
    falx::detail::target::hierarchy::keep_all_values(other);
    std::uninitialized_copy_n(other.m_values.data(), m_count, m_values.data());
  }
  private_memory& operator=(const private_memory&) = delete;
  ~private_memory() { std::destroy_n(m_values.data(), m_count); }

  T& operator()(const h_item<Dimensions>& work_item) {
    const bool is_own = falx::detail::target::hierarchy::may_spread_items && m_is_own;
    return m_values.data()[is_own ? 0 : work_item.get_physical_local().get_linear_id()];
  }

private:
  bool m_is_own; ///< each thread has this object for itself, with one value
  std::size_t m_count;
  falx::detail::target::item_array<T> m_values;
};

} // namespace sycl
