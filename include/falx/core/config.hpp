// What falx++ tells the headers about the current compilation.
#pragma once

#if __cplusplus < 202002L
#error "Falx needs C++20: compile with falx++, or pass -std=c++20"
#endif

#include <falx/core/device_code.hpp>
#include <falx/target/current.hpp>

/// 1 in both passes of a file that gets GPU code.
#ifndef FALX_DETAIL_HAS_GPU_CODE
#define FALX_DETAIL_HAS_GPU_CODE 0
#endif

/// The formats of that code, as a format_set.
#ifndef FALX_DETAIL_IMAGE_FORMATS
#define FALX_DETAIL_IMAGE_FORMATS 0
#endif

/// 1 under `falx++ --falx-check`.
#ifndef FALX_DETAIL_CHECKED
#define FALX_DETAIL_CHECKED 0
#endif

#define FALX_DETAIL_INLINE [[gnu::always_inline]] inline

namespace falx::detail {

// These may differ between the files of one program, so each file has its own.
constexpr bool has_gpu_code = FALX_DETAIL_HAS_GPU_CODE;
constexpr format_set file_formats = format_set{FALX_DETAIL_IMAGE_FORMATS} | image_format::host;
constexpr bool checked = FALX_DETAIL_CHECKED;

/// The size of a full sub-group in a kernel that asks for no other, as none of Falx's own does. Code that a program's
/// kernel can call asks target::work_item::sub_group_size().
inline constexpr unsigned sub_group_size = 32;

/// What a kernel may ask for is a power of two from the first to the second, where the device has it.
inline constexpr unsigned smallest_sub_group = 8;
inline constexpr unsigned largest_sub_group = 64;

/// The largest work-group, on every device.
inline constexpr unsigned max_work_group_size = 1024;

} // namespace falx::detail
