// What the headers, the CPU passes (src/compiler/cpu) and libfalx agree on.
#pragma once

#include <falx/core/config.hpp>
#include <falx/target/cpu/scheduler.hpp>

#include <cstddef>
#include <cstdint>

namespace falx::detail::cpu {

/// It may differ between the files of one program, so each file has its own.
#ifdef FALX_DETAIL_PASS_CPU
constexpr bool has_passes = true;
#else
constexpr bool has_passes = false;
#endif

/// How a kernel's items may be run.
enum class item_freedom : std::uint32_t {
  any,           ///< side by side in vector lanes
  one_at_a_time, ///< they share plain memory between barriers
  checked        ///< through the scheduler
};

/// What an item leaves in the place of its next region once it has returned.
inline constexpr std::uint8_t no_region = 0xFF;

/// Set in the result of __falx_cpu_next_region if an item has returned.
inline constexpr std::uint32_t some_have_returned = 0x100;

inline constexpr std::size_t workspace_alignment = 128;

using any_function = void (*)();

// NOLINTBEGIN(*-reserved-identifier): symbols of the implementation, beside the user's own
extern "C" {

/// The passes replace each call with `loop`, or with a faster function of the same type and effect. `item` runs one
/// work-item: void(const Body&, size_t x, size_t y, size_t z, byte* uninitialized, byte* zeroed).
/// With `group_dimensions` of 1 to 3, `loop` is a grid_program::run_items. With 0 it runs a row of a range:
/// void(const Body&, size_t first_x, size_t end_x, size_t y, size_t z), entered with the linear id of the row's x = 0
/// in `this_item.range_item`. The faster function names the item in `this_item` only before a call that does not
/// return, and in a work-group also before one with side effects.
[[gnu::const]] any_function __falx_cpu_compile(any_function item, any_function loop, const char* signature,
                                               std::uint32_t group_dimensions, item_freedom freedom,
                                               std::uint32_t sub_group_size) noexcept;

/// `object` itself. The atomic operation that takes the result shares it only with items of the same thread.
void* __falx_cpu_one_thread(void* object) noexcept;

// The code that the passes make calls the rest.

/// The calling thread's memory for values that outlive a barrier. A call voids the result of the one before.
void* __falx_cpu_workspace(std::size_t bytes);

/// The region at which the items that have not returned are waiting. Throws errc::kernel if they disagree.
std::uint32_t __falx_cpu_next_region(const std::uint8_t* regions, std::uint32_t items, const char* signature);

/// Folds the values of the items that have not returned, as work_item::exchange does.
void __falx_cpu_fold_items(const std::uint8_t* regions, std::uint32_t items, void* values, std::size_t size,
                           fold_function function, void* fold);

/// The same for the `active` lanes of a sub-group.
void __falx_cpu_fold_lanes(std::uint64_t active, void* values, std::size_t size, fold_function function, void* fold);

/// exchange_in_team() for all `active` lanes at once. The arrays hold each lane's argument.
void __falx_cpu_exchange_lanes(std::uint64_t active, const std::uint64_t* masks, void* const* values, std::size_t size,
                               std::size_t alignment, fold_function function, void* const* folds,
                               const std::uint32_t* picks);
}
// NOLINTEND(*-reserved-identifier)

/// `Loop`, or what the passes make of `Item`.
template <class Name, auto Item, auto Loop, std::uint32_t GroupDimensions, item_freedom Freedom,
          std::uint32_t SubGroupSize = sub_group_size>
[[gnu::always_inline]] inline decltype(Loop) compiled() {
#ifdef FALX_DETAIL_PASS_CPU
  constexpr const char* signature = signature_of<Name>();
  return reinterpret_cast<decltype(Loop)>(__falx_cpu_compile(reinterpret_cast<any_function>(Item),
                                                             reinterpret_cast<any_function>(Loop), signature,
                                                             GroupDimensions, Freedom, SubGroupSize));
#else
  return Loop;
#endif
}

} // namespace falx::detail::cpu
