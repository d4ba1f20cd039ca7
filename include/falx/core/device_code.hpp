// The kinds of code that devices run.
#pragma once

namespace falx::detail {

enum class image_format {
  host, ///< no image: a kernel is a function of the program, and is launched as a cpu_work
  nvptx,
  spirv
};

/// A bit for each image_format.
enum class format_set : unsigned {};

inline constexpr format_set all_formats{~0U};

constexpr format_set operator|(format_set a, format_set b) {
  return format_set{static_cast<unsigned>(a) | static_cast<unsigned>(b)};
}

constexpr format_set operator|(format_set formats, image_format added) {
  return formats | format_set{1U << static_cast<unsigned>(added)};
}

constexpr bool contains(format_set formats, image_format wanted) { return (formats | wanted) == formats; }

} // namespace falx::detail
