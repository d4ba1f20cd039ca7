// The items of a `range` kernel, by linear id.
#pragma once

#include <falx/core/config.hpp>
#include <falx/core/divisor.hpp>
#include <falx/kernel/item.hpp>
#include <falx/target/work_item.hpp>

#include <array>
#include <cstddef>

namespace falx::detail {

template <int Dimensions> class item_space {
public:
  static constexpr int dimensions = Dimensions;

  explicit item_space(sycl::range<Dimensions> extent, sycl::id<Dimensions> offset = {})
      : m_extent(extent), m_offset(offset) {
    for (int d = 1; d < Dimensions; ++d) m_divisors[d - 1] = divisor(extent[d]);
  }

  std::size_t size() const { return m_extent.size(); }

  FALX_DETAIL_INLINE sycl::item<Dimensions> operator[](std::size_t linear) const {
    target::work_item::note_item(linear);
    return item_at(index_of(linear));
  }

  /// The extent, with the last dimension first.
  std::array<std::size_t, 3> axes() const {
    std::array<std::size_t, 3> sizes{1, 1, 1};
    for (int d = 0; d < Dimensions; ++d) sizes[Dimensions - 1 - d] = m_extent[d];
    return sizes;
  }

  /// For a target that indexes_ranges: calls `visit` with the caller's item, unless its grid has overshot the range.
  template <class WorkItem, class Visit> FALX_DETAIL_INLINE void visit_own(const Visit& visit) const {
    sycl::id<Dimensions> index;
    std::size_t linear = 0;
    for (int d = 0; d < Dimensions; ++d) {
      index[d] = WorkItem::grid_index(Dimensions - 1 - d);
      if (index[d] >= m_extent[d]) return;
      linear = (linear * m_extent[d]) + index[d];
    }
    WorkItem::note_item(linear);
    visit(item_at(index));
  }

  /// `index` is without the offset.
  FALX_DETAIL_INLINE sycl::item<Dimensions> item_at(sycl::id<Dimensions> index) const {
    return sycl::item<Dimensions>({index + m_offset, m_extent, m_offset});
  }

  /// Items that differ only in the last dimension.
  struct row {
    sycl::id<Dimensions> first; ///< without the offset
    std::size_t count;
  };

  /// The longest row that the items [begin, end) start with.
  FALX_DETAIL_INLINE row row_at(std::size_t begin, std::size_t end) const {
    const sycl::id<Dimensions> first = index_of(begin);
    const std::size_t rest = m_extent[Dimensions - 1] - first[Dimensions - 1];
    return {first, Dimensions == 1 || end - begin < rest ? end - begin : rest};
  }

  /// Calls `visit` with the items [begin, end) in order, as inner loops along the last dimension that can vectorise.
  template <class Visit> FALX_DETAIL_INLINE void for_each(std::size_t begin, std::size_t end, Visit&& visit) const {
    while (begin < end) {
      auto [index, count] = row_at(begin, end);
      const std::size_t first = index[Dimensions - 1];
      for (std::size_t column = first; column < first + count; ++column) {
        index[Dimensions - 1] = column;
        target::work_item::note_item(begin + (column - first));
        visit(item_at(index));
      }
      begin += count;
    }
  }

private:
  FALX_DETAIL_INLINE sycl::id<Dimensions> index_of(std::size_t linear) const {
    sycl::id<Dimensions> index;
    for (int d = Dimensions - 1; d > 0; --d) {
      const std::size_t outer = linear / m_divisors[d - 1];
      index[d] = linear - outer * m_extent[d];
      linear = outer;
    }
    index[0] = linear;
    return index;
  }

  sycl::range<Dimensions> m_extent;
  sycl::id<Dimensions> m_offset;
  std::array<divisor, Dimensions - 1> m_divisors;
};

} // namespace falx::detail
