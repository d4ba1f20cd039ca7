// SYCL's hierarchical kernels. One thread runs a whole work-group, so variables at work-group scope are shared, and
// parallel_for_work_item is a loop.
#pragma once

#include <falx/core/config.hpp>
#include <falx/kernel/groups/group.hpp>
#include <falx/kernel/item.hpp>
#include <falx/target/item_array.hpp>

#include <cstddef>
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
  parallel_for_work_item(get_local_range(), function);
}

template <int Dimensions>
template <class WorkItemFunction>
void group<Dimensions>::parallel_for_work_item(range_type logical_range,
                                               const WorkItemFunction& function) const noexcept {
  constexpr int last = Dimensions - 1;
  if (logical_range.size() == 0) return;
  const id_type physical_range = get_local_range();
  for (std::size_t row = 0; row < logical_range.size(); row += logical_range[last]) {
    id_type logical = falx::detail::delinearize(row, logical_range);
    for (logical[last] = 0; logical[last] < logical_range[last]; ++logical[last])
      function(h_item<Dimensions>(*this, logical, logical_range,
                                  logical_range == get_local_range() ? logical : logical % physical_range));
  }
}

template <class T, int Dimensions = 1> class private_memory {
public:
  private_memory(const group<Dimensions>& team) : m_count(team.get_local_linear_range()), m_values(m_count) {
    std::uninitialized_default_construct_n(m_values.data(), m_count);
  }
  private_memory(const private_memory& other) : m_count(other.m_count), m_values(m_count) {
    std::uninitialized_copy_n(other.m_values.data(), m_count, m_values.data());
  }
  private_memory& operator=(const private_memory&) = delete;
  ~private_memory() { std::destroy_n(m_values.data(), m_count); }

  T& operator()(const h_item<Dimensions>& work_item) {
    return m_values.data()[work_item.get_physical_local().get_linear_id()];
  }

private:
  std::size_t m_count;
  falx::detail::target::item_array<T> m_values;
};

} // namespace sycl
