#include "backends/cuda/launch.hpp"

#include "backends/cuda/module.hpp"

#include <falx/core/id.hpp>

#include <algorithm>
#include <array>
#include <cstring>

namespace falx::detail::cuda {
namespace {

constexpr std::array<std::size_t, 3> max_groups{0x7FFFFFFF, 0xFFFF, 0xFFFF};
constexpr const char* loading = "loading a kernel";

/// The most registers that each of `threads` threads can have: four schedulers share 65,536, in steps of 8 a thread.
unsigned registers_for(unsigned threads) {
  return static_cast<unsigned>(std::min<std::size_t>(512 / ceil_div(threads, 128), 255)) / 8 * 8;
}

unsigned value_of(function_handle function, function_attribute attribute) {
  int value = 0;
  check(driver.function_value(&value, attribute, function), loading);
  return static_cast<unsigned>(value);
}

loaded_kernel load(const gpu& where, const kernel_launch& launch, unsigned max_registers) {
  const gpu_kernel& kernel = *std::get<gpu_work>(launch.work).kernel;
  const loaded_module code = load_module(where, *kernel.image, max_registers);
  where.activate();
  function_handle function = nullptr;
  const result found = driver.module_function(&function, code.handle, kernel.symbol);
  if (found == result::not_found)
    fail(sycl::errc::kernel_not_supported,
         "The GPU code has no kernel %s with arguments of %zu bytes. A kernel must exist, and capture the same data "
         "with "
         "the same layout, with and without __SYCL_DEVICE_ONLY__.",
         kernel_name(launch.signature).c_str(), launch.object_bytes);
  check(found, loading);
  const std::size_t fixed = value_of(function, function_attribute::static_shared_bytes);
  check(driver.function_set(function, function_attribute::max_dynamic_shared_bytes,
                            static_cast<int>(where.local_memory_bytes - fixed)),
        loading);
  return {&where, function, value_of(function, function_attribute::max_threads), fixed, code.can_fail, nullptr};
}

const loaded_kernel& remember(gpu_kernel& kernel, const loaded_kernel& loaded) {
  auto* entry = new loaded_kernel(loaded);
  entry->next = kernel.loaded.load();
  while (!kernel.loaded.compare_exchange_weak(entry->next, entry)) {
  }
  return *entry;
}

/// A kernel that needs too many registers for a large work-group is compiled again with fewer, so that every size up
/// to the device's limit runs.
const loaded_kernel& find_or_load(const gpu& where, const kernel_launch& launch, unsigned threads) {
  gpu_kernel& kernel = *std::get<gpu_work>(launch.work).kernel;
  const loaded_kernel* least_limited = nullptr;
  for (const loaded_kernel* each = kernel.loaded.load(); each != nullptr; each = each->next)
    if (each->where == &where && each->max_threads >= threads &&
        (least_limited == nullptr || each->max_threads <= least_limited->max_threads))
      least_limited = each;
  if (least_limited != nullptr) return *least_limited;

  if (const loaded_kernel& plain = remember(kernel, load(where, launch, 0)); plain.max_threads >= threads) return plain;
  const loaded_kernel limited = load(where, launch, registers_for(threads));
  if (limited.max_threads < threads)
    fail(sycl::errc::nd_range,
         "The kernel %s runs on %s with at most %u items in a work-group, not %u. Use a smaller one.",
         kernel_name(launch.signature).c_str(), where.name.c_str(), limited.max_threads, threads);
  return remember(kernel, limited);
}

} // namespace

const loaded_kernel& find_kernel(const gpu& where, const kernel_launch& launch) {
  const auto& work = std::get<gpu_work>(launch.work);
  if (work.kernel == nullptr)
    fail(
        sycl::errc::kernel_not_supported,
        "The kernel %s has no code for %s. Build its file with falx++ --falx-targets=cpu,cuda, or set FALX_DEVICE=cpu.",
        kernel_name(launch.signature).c_str(), where.name.c_str());
  const loaded_kernel& loaded = find_or_load(where, launch, work.threads[0] * work.threads[1] * work.threads[2]);
  if (work.local_bytes + loaded.static_local_bytes > where.local_memory_bytes)
    fail(sycl::errc::memory_allocation,
         "The kernel %s needs %zu bytes of local memory for accessors and %zu for its code, and %s has %zu. "
         "Use smaller local accessors.",
         kernel_name(launch.signature).c_str(), work.local_bytes, loaded.static_local_bytes, where.name.c_str(),
         where.local_memory_bytes);
  return loaded;
}

void enqueue(function_handle function, const kernel_launch& launch, gpu_header header, stream_handle stream) {
  const auto& work = std::get<gpu_work>(launch.work);
  if (std::ranges::count(work.groups, 0) > 0) return;

  void* parameter = launch.object.get();
  for (std::size_t z = 0; z < work.groups[2]; z += max_groups[2]) {
    for (std::size_t y = 0; y < work.groups[1]; y += max_groups[1]) {
      for (std::size_t x = 0; x < work.groups[0]; x += max_groups[0]) {
        std::ranges::copy(std::array{x, y, z}, header.first_group);
        std::memcpy(parameter, &header, sizeof header);
        const auto part = [&](std::size_t axis) {
          return static_cast<unsigned>(std::min(max_groups[axis], work.groups[axis] - header.first_group[axis]));
        };
        check(driver.launch(function, part(0), part(1), part(2), work.threads[0], work.threads[1], work.threads[2],
                            static_cast<unsigned>(work.local_bytes), stream, &parameter, nullptr),
              "launching a kernel");
      }
    }
  }
}

} // namespace falx::detail::cuda
