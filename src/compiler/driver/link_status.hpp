// What falx-device-link tells falx++ by its exit status.
#pragma once

namespace falx::detail::driver {

/// Clang 22 writes an ill-typed list of constructors if host code that a vtable drags into the device pass names an
/// inline variable with a dynamic initialiser. Only from text can that list be cut, so falx++ then tries text.
inline constexpr int unreadable_bitcode = 3;

} // namespace falx::detail::driver
