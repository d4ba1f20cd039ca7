// The target's texture units, which sample images of one and two dimensions in pitched memory.
#pragma once

#include <falx/core/config.hpp>

#include <array>
#include <cstdint>

namespace falx::detail::target {

/// If so, the back end makes a texture for each sampled bindless image of up to two dimensions.
inline constexpr bool has_texture_units = gpu_pass;

/// The four channels at (x, y). `Number` is float, int or unsigned. Integer coordinates name one pixel.
template <class Number, class Coordinate>
std::array<Number, 4> read_texture(std::uint64_t texture, Coordinate x, Coordinate y);

#if FALX_DETAIL_GPU_PASS

#define FALX_DETAIL_READ_TEXTURE(NUMBER, COORDINATE, TYPES, OUT, IN)                                                   \
  template <>                                                                                                          \
  FALX_DETAIL_INLINE std::array<NUMBER, 4> read_texture<NUMBER>(std::uint64_t texture, COORDINATE x, COORDINATE y) {   \
    std::array<NUMBER, 4> colour;                                                                                      \
    asm("tex.2d.v4." TYPES " {%0, %1, %2, %3}, [%4, {%5, %6}];"                                                        \
        : OUT(colour[0]), OUT(colour[1]), OUT(colour[2]), OUT(colour[3])                                               \
        : "l"(texture), IN(x), IN(y));                                                                                 \
    return colour;                                                                                                     \
  }
FALX_DETAIL_READ_TEXTURE(float, float, "f32.f32", "=f", "f")
FALX_DETAIL_READ_TEXTURE(int, float, "s32.f32", "=r", "f")
FALX_DETAIL_READ_TEXTURE(unsigned, float, "u32.f32", "=r", "f")
FALX_DETAIL_READ_TEXTURE(float, int, "f32.s32", "=f", "r")
FALX_DETAIL_READ_TEXTURE(int, int, "s32.s32", "=r", "r")
FALX_DETAIL_READ_TEXTURE(unsigned, int, "u32.s32", "=r", "r")
#undef FALX_DETAIL_READ_TEXTURE

#endif

} // namespace falx::detail::target
