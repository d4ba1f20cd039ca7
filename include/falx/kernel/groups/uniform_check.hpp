// Checked mode's test of the arguments that all members of a group must agree on.
#pragma once

#include <falx/core/config.hpp>
#include <falx/core/short_text.hpp>
#include <falx/target/failure.hpp>
#include <falx/target/work_item.hpp>

#include <concepts>
#include <cstddef>
#include <type_traits>

namespace falx::detail {

template <class T> bool agree(const T& first, const T& mine) {
  if constexpr (std::equality_comparable<T> && std::is_scalar_v<T>)
    return first == mine || (first != first && mine != mine); // NOLINT(misc-redundant-expression): both are NaN
  else if constexpr (std::has_unique_object_representations_v<T>)
    return __builtin_memcmp(&first, &mine, sizeof(T)) == 0;
  else
    return true; // padding may differ between equal values
}

/// A collective of `team`. On the CPU it fails as kernel_error() does if a member's `value` differs from the first's.
template <Team Members, class T, class WorkItem = target::work_item>
FALX_DETAIL_INLINE void expect_same([[maybe_unused]] Members team, [[maybe_unused]] const T& value,
                                    [[maybe_unused]] const char* what) {
  if constexpr (target::reaches_host && std::is_trivially_copyable_v<T>) {
    const T first = WorkItem::exchange(team, value, [](T*, std::uint32_t) {}, 0);
    if (agree(first, value)) return;
    char buffer[256];
    short_text text(buffer);
    text << what << " must be the same for all members of the group, but this item's";
    if constexpr (std::integral<T>)
      text << " is " << static_cast<std::ptrdiff_t>(value) << " and the first member's is "
           << static_cast<std::ptrdiff_t>(first);
    else
      text << " differs from the first member's";
    target::failure::fail(buffer, nullptr, 0);
  }
}

} // namespace falx::detail
