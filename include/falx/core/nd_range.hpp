// sycl::nd_range
#pragma once

#include <falx/core/id.hpp>
#include <falx/core/range.hpp>

namespace sycl {

template <int Dimensions = 1> class nd_range {
public:
  static constexpr int dimensions = Dimensions;

  constexpr nd_range() noexcept = default;
  constexpr nd_range(range<Dimensions> global_size, range<Dimensions> local_size, id<Dimensions> offset = {}) noexcept
      : m_global(global_size), m_local(local_size), m_offset(offset) {}

  constexpr range<Dimensions> get_global_range() const noexcept { return m_global; }
  constexpr range<Dimensions> get_local_range() const noexcept { return m_local; }
  constexpr id<Dimensions> get_offset() const noexcept { return m_offset; }
  constexpr range<Dimensions> get_group_range() const noexcept {
    range<Dimensions> groups;
    for (int d = 0; d < Dimensions; ++d) groups[d] = m_local[d] == 0 ? 0 : m_global[d] / m_local[d];
    return groups;
  }

  friend constexpr bool operator==(const nd_range&, const nd_range&) noexcept = default;

private:
  range<Dimensions> m_global;
  range<Dimensions> m_local;
  id<Dimensions> m_offset;
};

} // namespace sycl
