// Who runs a hierarchical kernel. It is written as a program for one thread per work-group, and a target may run it so.
// On a GPU the device link spreads it over a thread for each work-item: see compiler/link/hierarchy.hpp.
#pragma once

#include <falx/core/config.hpp>
#include <falx/runtime/device.hpp>
#include <falx/target/work_item.hpp>

#include <cstddef>

#if FALX_DETAIL_GPU_PASS
// NOLINTBEGIN(*-reserved-identifier): symbols of the implementation, beside the user's own
extern "C" {
/// The kernel that calls this is hierarchical.
void __falx_work_group_scope(void (*barrier)(), bool (*leads)());
/// Becomes `items(state, true)` at that kernel's work-group scope, and `items(state, elsewhere)` anywhere else.
void __falx_work_items(void (*items)(const void*, bool), const void* state, bool elsewhere);
/// True if `object`, of `bytes`, is a variable that each thread can have for itself. It then keeps its first
/// `own_bytes`.
bool __falx_has_own_value(const void* object, std::size_t bytes, std::size_t own_bytes);
}
// NOLINTEND(*-reserved-identifier)
#endif

namespace falx::detail::target::hierarchy {

/// Whether the launch needs a thread for each work-item.
inline bool spreads_items(const device& where) { return where.format == image_format::nvptx; }

#if FALX_DETAIL_GPU_PASS

inline constexpr bool may_spread_items = true;

inline void barrier() { work_item::barrier(work_group_team{}); }
inline bool leads() { return work_item::local_linear_id() == 0; }
template <class Items> void call_items(const void* items, bool spread) { (*static_cast<const Items*>(items))(spread); }

FALX_DETAIL_INLINE void enter_work_group_scope() { __falx_work_group_scope(&barrier, &leads); }

/// Calls `items(true)` in every thread of the work-group, or `items(false)` in one.
template <class Items> FALX_DETAIL_INLINE void run_items(const Items& items) {
  __falx_work_items(&call_items<Items>, &items, false);
}

/// Calls `share()` in every thread of the work-group, in a kernel of any kind.
FALX_DETAIL_INLINE void run_in_each_thread(const auto& share) {
  const auto items = [&](bool) __attribute__((always_inline)) { share(); };
  __falx_work_items(&call_items<decltype(items)>, &items, true);
}

/// Whether `object`, which ends with an item_array<T>, is each thread's own, and so has only the first value of that.
template <class T, class Object> FALX_DETAIL_INLINE bool has_own_value(const Object& object) {
  return __falx_has_own_value(&object, sizeof(Object), sizeof(Object) - ((max_work_group_size - 1) * sizeof(T)));
}

/// Makes has_own_value() false for `object`.
FALX_DETAIL_INLINE void keep_all_values(const auto& object) { __falx_has_own_value(&object, 0, 0); }

#else

inline constexpr bool may_spread_items = false;

FALX_DETAIL_INLINE void enter_work_group_scope() {}
template <class Items> void run_items(const Items&) = delete;
FALX_DETAIL_INLINE void run_in_each_thread(const auto& share) { share(); }
template <class T> FALX_DETAIL_INLINE bool has_own_value(const auto&) { return false; }
FALX_DETAIL_INLINE void keep_all_values(const auto&) {}

#endif

} // namespace falx::detail::target::hierarchy
