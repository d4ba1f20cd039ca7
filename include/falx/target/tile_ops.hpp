// What the kernels of algorithm/gpu ask of a target, beyond work_item, lanes and atomics.
#pragma once

#include <falx/core/config.hpp>
#include <falx/target/lane_mask.hpp>

#if FALX_DETAIL_GPU_PASS
#include <falx/target/nvptx/tile_ops.hpp>
#elif FALX_DETAIL_SPIRV_PASS
#include <falx/target/spirv/tile_ops.hpp>
#else
#include <falx/target/cpu/tile_ops.hpp>
#endif

#include <concepts>
#include <cstdint>

/// How to compile the loop that follows. An array stays in a GPU's registers only if the loops over it are unrolled.
#if FALX_DETAIL_GPU_PASS
#define FALX_DETAIL_GPU_UNROLLED _Pragma("unroll")
#define FALX_DETAIL_GPU_ROLLED _Pragma("nounroll")
#else
#define FALX_DETAIL_GPU_UNROLLED
#define FALX_DETAIL_GPU_ROLLED
#endif

namespace falx::detail {

template <class T>
concept TileTarget = requires(void* to, const void* from, std::uint32_t word) {
  /// No launch bounds may ask for more.
  { T::threads_per_unit } -> std::convertible_to<unsigned>;
  /// Copies 16 bytes between addresses that are aligned to 16.
  T::copy_chunk(to, from);
  /// The same from global to local memory. The bytes are there once the caller has called finish_fetches().
  T::fetch_chunk(to, from);
  T::finish_fetches();
  /// Asks for the line of global memory around an address to be brought into the cache that all work-groups share.
  T::prefetch(from);
  /// Byte 0, 1, 2 or 3 of a word.
  { T::byte_of(word, word) } -> std::same_as<std::uint32_t>;
  /// The lanes that pass the same number below 256 as the caller. The whole sub-group calls it.
  { T::match_byte(word) } -> std::same_as<lane_mask>;
  /// For a loop that waits for another work-group.
  T::pause();
};

namespace target {
#if FALX_DETAIL_GPU_PASS
using tile_ops = nvptx::tile_ops;
#elif FALX_DETAIL_SPIRV_PASS
using tile_ops = spirv::tile_ops;
#else
using tile_ops = cpu::tile_ops;
#endif
static_assert(TileTarget<tile_ops>);
} // namespace target

} // namespace falx::detail
