// What falx++ and falx-device-link agree on: two exit statuses, and a section.
#pragma once

namespace falx::detail::driver {

/// Clang 22 writes an ill-typed list of constructors if host code that a vtable drags into the device pass names an
/// inline variable with a dynamic initialiser. Only from text can that list be cut, so falx++ then tries text.
inline constexpr int unreadable_bitcode = 3;

/// The code has an error, which has not been printed. Line numbers slow a build, so only now does falx++ ask for them.
inline constexpr int needs_lines = 4;

/// Holds the bitcode of files that call each other's SYCL_EXTERNAL functions, until falx++ links them.
inline constexpr const char* packet_section = ".falx.link";

} // namespace falx::detail::driver
