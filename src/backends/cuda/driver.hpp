// The part of NVIDIA's driver API that Falx uses. It is declared here so that no CUDA toolkit is needed to build.
#pragma once

#include <falx/core/exception.hpp>

#include <cstddef>
#include <cstdint>
#include <string>

namespace falx::detail::cuda {

enum class result : int {
  success = 0,
  out_of_memory = 2,
  not_found = 500,
  not_ready = 600,
  peer_access_already_enabled = 704,
  peer_access_not_enabled = 705,
};

using context_handle = struct context_tag*;
using stream_handle = struct stream_tag*;
using event_handle = struct event_tag*;
using module_handle = struct module_tag*;
using function_handle = struct function_tag*;
using graph_handle = struct graph_tag*;
using graph_node_handle = struct graph_node_tag*;
using graph_exec_handle = struct graph_exec_tag*;
using link_handle = struct link_tag*;

enum class device_attribute : int {
  max_block_threads = 1,
  max_block_x = 2,
  max_block_y = 3,
  max_block_z = 4,
  warp_size = 10,
  registers_per_block = 12,
  clock_khz = 13,
  multiprocessors = 16,
  pci_bus = 33,
  pci_slot = 34,
  memory_clock_khz = 36,
  memory_bus_bits = 37,
  l2_bytes = 38,
  threads_per_multiprocessor = 39,
  pci_domain = 50,
  capability_major = 75,
  capability_minor = 76,
  shared_bytes_opt_in = 97,
  has_memory_pools = 115,
  pci_ids = 139, ///< the device's above the vendor's; from CUDA 12.8 on
};

enum class limit : int { stack_bytes = 0 };
enum class function_attribute : int {
  max_threads = 0,
  static_shared_bytes = 1,
  frame_bytes = 3,
  registers = 4,
  max_dynamic_shared_bytes = 8
};
enum class advice : int { prefer = 3, stop_preferring = 4, keep_mapped = 5, stop_mapping = 6 };
enum class peer_attribute : int { access = 2, atomics = 3 };
enum class pointer_attribute : int { memory_type = 2 };
enum class jit_option : int { max_registers = 0, error_log = 5, error_log_bytes = 6 };
enum class jit_input : int { ptx = 1 };

inline constexpr unsigned stream_non_blocking = 1;
inline constexpr unsigned event_without_timing = 2;
inline constexpr unsigned host_memory_portable_and_mapped = 3;
inline constexpr unsigned managed_attach_global = 1;
inline constexpr int capture_relaxed = 2;
inline constexpr unsigned replace_dependencies = 1;
inline constexpr int host_device = -1;

/// CUDA_MEMCPY2D, for unified addresses.
struct copy_2d {
  struct side {
    std::size_t x = 0;
    std::size_t y = 0;
    int memory_type = 4;
    const void* host = nullptr;
    const void* address = nullptr;
    void* array = nullptr;
    std::size_t pitch = 0;
  };

  side from;
  side to;
  std::size_t row_bytes;
  std::size_t rows;
};

struct texture_resource;
struct texture_sampling;

/// CUlaunchAttribute, as the one that lets a kernel start before the one before it in the stream is complete.
struct early_launch_attribute {
  int id = 6;
  alignas(8) int value[16]{1};
};

/// CUlaunchConfig.
struct launch_config {
  unsigned groups[3];
  unsigned threads[3];
  unsigned local_bytes;
  stream_handle stream;
  const early_launch_attribute* attributes;
  unsigned attribute_count;
};

// Device addresses are declared as pointers: the driver's 64-bit integers are passed the same way.
// clang-format off
#define FALX_DRIVER_FUNCTIONS(X) \
  X(init, cuInit, unsigned) \
  X(version, cuDriverGetVersion, int*) \
  X(error_name, cuGetErrorName, result, const char**) \
  X(error_text, cuGetErrorString, result, const char**) \
  X(device_count, cuDeviceGetCount, int*) \
  X(device_get, cuDeviceGet, int*, int) \
  X(device_name, cuDeviceGetName, char*, int, int) \
  X(device_uuid, cuDeviceGetUuid_v2, unsigned char*, int) \
  X(device_memory, cuDeviceTotalMem_v2, std::size_t*, int) \
  X(device_value, cuDeviceGetAttribute, int*, device_attribute, int) \
  X(context_retain, cuDevicePrimaryCtxRetain, context_handle*, int) \
  X(context_set, cuCtxSetCurrent, context_handle) \
  X(context_device, cuCtxGetDevice, int*) \
  X(context_wait, cuCtxSynchronize, void) \
  X(limit_get, cuCtxGetLimit, std::size_t*, limit) \
  X(limit_set, cuCtxSetLimit, limit, std::size_t) \
  X(peer_value, cuDeviceGetP2PAttribute, int*, peer_attribute, int, int) \
  X(peer_enable, cuCtxEnablePeerAccess, context_handle, unsigned) \
  X(peer_disable, cuCtxDisablePeerAccess, context_handle) \
  X(memory_left, cuMemGetInfo_v2, std::size_t*, std::size_t*) \
  X(pointer_value, cuPointerGetAttribute, void*, pointer_attribute, const void*) \
  X(allocate_device, cuMemAlloc_v2, void**, std::size_t) \
  X(allocate_managed, cuMemAllocManaged, void**, std::size_t, unsigned) \
  X(allocate_host, cuMemHostAlloc, void**, std::size_t, unsigned) \
  X(allocate_in_stream, cuMemAllocAsync, void**, std::size_t, stream_handle) \
  X(free_device, cuMemFree_v2, void*) \
  X(free_host, cuMemFreeHost, void*) \
  X(free_in_stream, cuMemFreeAsync, void*, stream_handle) \
  X(copy, cuMemcpyAsync, void*, const void*, std::size_t, stream_handle) \
  X(copy_now, cuMemcpy, void*, const void*, std::size_t) \
  X(copy_rows, cuMemcpy2DAsync_v2, const copy_2d*, stream_handle) \
  X(set_8, cuMemsetD8Async, void*, unsigned char, std::size_t, stream_handle) \
  X(set_16, cuMemsetD16Async, void*, unsigned short, std::size_t, stream_handle) \
  X(set_32, cuMemsetD32Async, void*, unsigned, std::size_t, stream_handle) \
  X(prefetch, cuMemPrefetchAsync, const void*, std::size_t, int, stream_handle) \
  X(advise, cuMemAdvise, const void*, std::size_t, advice, int) \
  X(texture_create, cuTexObjectCreate, std::uint64_t*, const texture_resource*, const texture_sampling*, const void*) \
  X(texture_destroy, cuTexObjectDestroy, std::uint64_t) \
  X(priority_range, cuCtxGetStreamPriorityRange, int*, int*) \
  X(stream_create, cuStreamCreateWithPriority, stream_handle*, unsigned, int) \
  X(stream_context, cuStreamGetCtx, stream_handle, context_handle*) \
  X(stream_destroy, cuStreamDestroy_v2, stream_handle) \
  X(stream_query, cuStreamQuery, stream_handle) \
  X(stream_wait, cuStreamSynchronize, stream_handle) \
  X(stream_follow, cuStreamWaitEvent, stream_handle, event_handle, unsigned) \
  X(capture_begin, cuStreamBeginCapture_v2, stream_handle, int) \
  X(capture_state, cuStreamGetCaptureInfo_v2, stream_handle, int*, std::uint64_t*, graph_handle*, const graph_node_handle**, std::size_t*) \
  X(capture_follow, cuStreamUpdateCaptureDependencies, stream_handle, graph_node_handle*, std::size_t, unsigned) \
  X(capture_end, cuStreamEndCapture, stream_handle, graph_handle*) \
  X(graph_instantiate, cuGraphInstantiateWithFlags, graph_exec_handle*, graph_handle, unsigned long long) \
  X(graph_launch, cuGraphLaunch, graph_exec_handle, stream_handle) \
  X(graph_destroy, cuGraphDestroy, graph_handle) \
  X(graph_exec_destroy, cuGraphExecDestroy, graph_exec_handle) \
  X(event_create, cuEventCreate, event_handle*, unsigned) \
  X(event_destroy, cuEventDestroy_v2, event_handle) \
  X(event_record, cuEventRecord, event_handle, stream_handle) \
  X(event_query, cuEventQuery, event_handle) \
  X(event_wait, cuEventSynchronize, event_handle) \
  X(event_elapsed, cuEventElapsedTime, float*, event_handle, event_handle) \
  X(module_load, cuModuleLoadDataEx, module_handle*, const void*, unsigned, jit_option*, void**) \
  X(module_function, cuModuleGetFunction, function_handle*, module_handle, const char*) \
  X(module_global, cuModuleGetGlobal_v2, std::byte**, std::size_t*, module_handle, const char*) \
  X(link_create, cuLinkCreate_v2, unsigned, jit_option*, void**, link_handle*) \
  X(link_add, cuLinkAddData_v2, link_handle, jit_input, const void*, std::size_t, const char*, unsigned, jit_option*, void**) \
  X(link_complete, cuLinkComplete, link_handle, void**, std::size_t*) \
  X(link_destroy, cuLinkDestroy, link_handle) \
  X(function_value, cuFuncGetAttribute, int*, function_attribute, function_handle) \
  X(function_set, cuFuncSetAttribute, function_handle, function_attribute, int) \
  X(groups_per_unit, cuOccupancyMaxActiveBlocksPerMultiprocessor, int*, function_handle, int, std::size_t) \
  X(launch_together, cuLaunchCooperativeKernel, function_handle, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, stream_handle, void**) \
  X(launch, cuLaunchKernelEx, const launch_config*, function_handle, void**, void**)
// clang-format on

struct driver_functions {
#define FALX_DECLARE(member, symbol, ...) result (*member)(__VA_ARGS__); // NOLINT(bugprone-macro-parentheses)
  FALX_DRIVER_FUNCTIONS(FALX_DECLARE)
#undef FALX_DECLARE
};

/// Set by load_driver().
extern driver_functions driver;

/// Opens and starts the driver. Gives the reason and the remedy if that fails, or else nothing.
std::string load_driver();

/// The driver's name and words for `code`.
std::string describe(result code);

[[noreturn]] void fail_in_driver(result code, const char* doing);

/// Throws unless `code` is success. `doing` completes "The GPU driver failed while ...".
inline void check(result code, const char* doing) {
  if (code != result::success) fail_in_driver(code, doing);
}

} // namespace falx::detail::cuda
