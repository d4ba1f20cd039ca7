// The scratch memory of a group's sort.
//
// The extension lets a program pass each group memory of its own, or all groups the same memory, sized for
// memory_scope::device, and does not tell the sort which. So wherever the memory is large enough for all groups, each
// takes its own part of it, which is right in both cases.
#pragma once

#include <falx/core/config.hpp>
#include <falx/core/memory_model.hpp>
#include <falx/core/span.hpp>
#include <falx/kernel/groups/group.hpp>
#include <falx/kernel/groups/sub_group.hpp>
#include <falx/target/work_item.hpp>

#include <cstddef>
#include <cstdint>

namespace falx::detail::group_sorting {

/// The size for a whole device is odd, and that for one group is even. Where memory is too small to be shared out
/// evenly, that tells a group whether others may be using it.
template <class T> constexpr std::size_t bytes_for(sycl::memory_scope scope, std::size_t count) {
  const std::size_t bytes = (count * sizeof(T)) + alignof(T) - 1;
  return bytes + (bytes % 2) + (scope == sycl::memory_scope::device ? 1 : 0);
}

template <class T> struct scratch_array {
  T* first;
  std::size_t size;

  FALX_DETAIL_INLINE explicit scratch_array(sycl::span<std::byte> memory) {
    const std::size_t gap = (alignof(T) - (reinterpret_cast<std::uintptr_t>(memory.data()) % alignof(T))) % alignof(T);
    first = reinterpret_cast<T*>(memory.data() + gap);
    size = memory.size() < gap ? 0 : (memory.size() - gap) / sizeof(T);
  }
};

/// A group among all of its kind in the launch, and its first work-item among all work-items.
struct place_in_launch {
  std::size_t group;
  std::size_t groups;
  std::size_t item;
  std::size_t items;
};

template <int Dimensions> FALX_DETAIL_INLINE place_in_launch place_of(const sycl::group<Dimensions>& group) {
  const std::size_t index = group.get_group_linear_id();
  const std::size_t count = group.get_group_linear_range();
  return {index, count, index * group.get_local_linear_range(), count * group.get_local_linear_range()};
}

FALX_DETAIL_INLINE place_in_launch place_of(const sycl::sub_group& part) {
  const place_in_launch whole = place_of(sycl::group<3>(target::work_item::current_position<3>()));
  const std::size_t index = part.get_group_linear_id();
  const std::size_t count = part.get_group_linear_range();
  return {(whole.group * count) + index, whole.groups * count, whole.item + (index * part.get_max_local_range()[0]),
          whole.items};
}

template <class T>
concept Sorts = requires(const T& group) { group_sorting::place_of(group); };

} // namespace falx::detail::group_sorting
