// The device code of one source file, as falx++ embeds it. compiler/link/embed.cpp writes these structures.
#pragma once

#include <falx/runtime/device.hpp>

#include <cstddef>
#include <cstdint>

namespace falx::detail {

template <class T> struct table {
  const T* first;
  std::size_t size;

  const T* begin() const { return first; }
  const T* end() const { return first + size; }
};

/// Takes a part of the host's kernel object to its place in the device's.
struct object_move {
  std::uint32_t from;
  std::uint32_t to;
  std::uint32_t bytes;
};

inline constexpr std::uint64_t narrow_limit = std::uint64_t{1} << 31U;

/// The values that 4 bytes of a kernel's object may have.
struct word_range {
  std::uint32_t place;
  std::uint32_t least;
  std::uint32_t most;
};

/// Faster code for a kernel, which is right only for a grid that runs in one part, and for an object that meets these
/// conditions. Places are offsets in the device's object.
struct kernel_version {
  const char* symbol;
  table<word_range> words;
  table<std::uint32_t> written_pointers; ///< null, or the start of an allocation that no other pointer can mean
  table<std::uint32_t> read_pointers;    ///< null, or the start of an allocation
  std::size_t merged_groups;             ///< how many work-groups along x each of the hardware's runs
  bool is_narrow;                        ///< the global range is below narrow_limit along each axis
  bool is_roomy;                         ///< it spends registers, which pays only if all work-groups still run at once
};

struct kernel_entry {
  const char* symbol;
  const char* refusal;      ///< if not null, why the kernel must not run
  table<object_move> moves; ///< none if both passes lay the object out alike
  std::size_t object_bytes; ///< on the device
  /// Local memory that the kernel's code declares and the launch must add, at a multiple of 128 bytes.
  std::size_t fixed_local_bytes;
  /// If the kernel recurses or calls through a pointer: the stack that it needs beyond its own frame. Otherwise 0.
  std::size_t call_stack_bytes;
  std::uint64_t aspects;          ///< a bit for each sycl::aspect that the code uses
  table<char> code;               ///< in a format whose kernels are modules of their own
  bool can_fail;                  ///< it has an assertion or a kernel_error, or calls code that may
  bool has_flat_groups;           ///< its work-groups must be launched in one dimension, for the order of their lanes
  table<kernel_version> versions; ///< the fastest first
};

/// From this architecture on, each kernel of an NVPTX image begins by waiting for the one before it in its stream.
inline constexpr unsigned first_with_early_launch = 90;

struct device_image {
  image_format format;
  unsigned architecture;
  table<char> code;             ///< for this architecture and later ones; a zero byte follows it
  table<char> machine_code;     ///< for this architecture; may be empty
  table<kernel_entry> kernels;  ///< by gpu_kernel::index
  table<const char*> variables; ///< the symbol of each device_global that it uses: a pointer that libfalx sets
  bool imports;                 ///< it calls SYCL_EXTERNAL functions that it lacks
};

struct device_file {
  table<device_image> images; ///< the kernels, once for each architecture
  /// The SYCL_EXTERNAL functions: apart, so that a kernel is never linked with another file's kernel of the same name.
  table<device_image> exports;
  table<const char*> variables; ///< the symbols of the host's device_variables, in their order
  /// Takes the place of `images`, if falx++ has linked the program and has put other files' functions into them.
  const table<device_image>* linked;
};

/// The host's side of a device_global: `bytes` bytes that are the CPU's copy, then as many that hold its first value.
struct device_variable {
  const void* object;
  std::size_t bytes;
};

/// Offers the file's functions and variables to the images that use them.
void register_file(const device_file& file, const device_variable* variables);

/// Forgets `file` before its shared library is unloaded.
void withdraw_file(const device_file& file);

} // namespace falx::detail
