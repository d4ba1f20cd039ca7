// What falx++ and the CPU passes agree on, about kernels that are compiled apart from their file.
#pragma once

namespace falx::cpu_passes::agreed {

// Attributes, which falx++ gives to every function.

/// The x86-64 levels above the file's own that kernels get a version for, as rising digits: "34".
inline constexpr const char* levels = "falx-levels";

/// No flag instruments the code, so a plain `clang -O3` can compile its bitcode later.
inline constexpr const char* may_link = "falx-may-link";

// Environment variables of the compiler.

/// A folder. The passes may leave the kernels of a large file there, as bitcode files that falx++ compiles.
inline constexpr const char* parts_variable = "FALX_DETAIL_PARTS";

/// A folder of bitcode files with SYCL_EXTERNAL functions, for the kernels that are being compiled.
inline constexpr const char* exports_variable = "FALX_DETAIL_EXPORTS";

/// Holds packets until falx++ links the program. A packet is a packet_kind, a size in decimal, a line break and
/// bitcode.
inline constexpr const char* section = ".falx.cpu";

enum class packet_kind : char {
  kernels = 'k', ///< that call SYCL_EXTERNAL functions of other files; they replace weak symbols of their object
  exports = 'e'  ///< a file's SYCL_EXTERNAL functions
};

} // namespace falx::cpu_passes::agreed
