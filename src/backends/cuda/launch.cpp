#include "backends/cuda/launch.hpp"

#include "backends/cuda/module.hpp"
#include "runtime/images/kernel_table.hpp"

#include <falx/core/id.hpp>
#include <falx/runtime/limits.hpp>

#include <algorithm>
#include <array>
#include <cstring>
#include <mutex>
#include <vector>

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

/// What the launch asks the driver for: the accessors' arrays, then the large variables of the kernel's code.
std::size_t dynamic_local_bytes(const gpu_work& work, const kernel_entry& entry) {
  constexpr std::size_t alignment = 128;
  return entry.fixed_local_bytes == 0 ? work.local_bytes
                                      : (ceil_div(work.local_bytes, alignment) * alignment) + entry.fixed_local_bytes;
}

/// The driver sizes the stack of a kernel whose calls it can count. For any other it has one limit, which the kernel's
/// own frame may fill.
void make_room_for_calls(function_handle function, const kernel_entry& entry) {
  if (entry.call_stack_bytes == 0) return;
  const std::size_t needed = value_of(function, function_attribute::frame_bytes) + entry.call_stack_bytes;
  static std::mutex mutex;
  const std::scoped_lock lock(mutex);
  std::size_t present = 0;
  check(driver.limit_get(&present, limit::stack_bytes), loading);
  if (present < needed) check(driver.limit_set(limit::stack_bytes, needed), "making room for a kernel's stack");
}

loaded_kernel load(const gpu& where, const kernel_launch& launch, unsigned max_registers) {
  const gpu_kernel* kernel = std::get<gpu_work>(launch.work).kernel;
  const device_image& image = choose_image(kernel, launch.signature, where);
  const kernel_entry& entry = image.kernels.first[kernel->index];
  module_handle code = load_module(where, *kernel->file, image, max_registers);
  where.activate();
  function_handle function = nullptr;
  check(driver.module_function(&function, code, entry.symbol), loading);
  make_room_for_calls(function, entry);
  const std::size_t fixed = value_of(function, function_attribute::static_shared_bytes);
  check(driver.function_set(function, function_attribute::max_dynamic_shared_bytes,
                            static_cast<int>(where.local_memory_bytes - fixed)),
        loading);
  return {&where, &entry,         function, value_of(function, function_attribute::max_threads),
          fixed,  entry.can_fail, nullptr};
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

void check_cooperative(const gpu& where, const loaded_kernel& kernel, const kernel_launch& launch) {
  const auto& work = std::get<gpu_work>(launch.work);
  int per_unit = 0;
  where.activate();
  check(driver.groups_per_unit(&per_unit, kernel.function,
                               static_cast<int>(work.threads[0] * work.threads[1] * work.threads[2]),
                               dynamic_local_bytes(work, *kernel.entry)),
        loading);
  check_concurrent_groups(where, work.groups[0] * work.groups[1] * work.groups[2],
                          static_cast<std::size_t>(per_unit) * where.compute_units);
}

} // namespace

const loaded_kernel& find_kernel(const gpu& where, const kernel_launch& launch) {
  const auto& work = std::get<gpu_work>(launch.work);
  if (work.kernel == nullptr) choose_image(nullptr, launch.signature, where); // which throws
  const loaded_kernel& loaded = find_or_load(where, launch, work.threads[0] * work.threads[1] * work.threads[2]);
  if (dynamic_local_bytes(work, *loaded.entry) + loaded.static_local_bytes > where.local_memory_bytes)
    fail(sycl::errc::memory_allocation,
         "The kernel %s needs %zu bytes of local memory for accessors and %zu for its code, and %s has %zu. "
         "Use smaller local accessors or variables.",
         kernel_name(launch.signature).c_str(), work.local_bytes,
         loaded.static_local_bytes + loaded.entry->fixed_local_bytes, where.name.c_str(), where.local_memory_bytes);
  if (work.is_cooperative) check_cooperative(where, loaded, launch);
  return loaded;
}

void enqueue(const loaded_kernel& kernel, const kernel_launch& launch, gpu_header header, stream_handle stream) {
  const auto& work = std::get<gpu_work>(launch.work);
  if (std::ranges::count(work.groups, 0) > 0) return;

  std::vector<std::byte> moved = rearrange(launch, *kernel.entry);
  void* parameter = moved.empty() ? launch.object.get() : moved.data();
  for (std::size_t z = 0; z < work.groups[2]; z += max_groups[2]) {
    for (std::size_t y = 0; y < work.groups[1]; y += max_groups[1]) {
      for (std::size_t x = 0; x < work.groups[0]; x += max_groups[0]) {
        std::ranges::copy(std::array{x, y, z}, header.first_group);
        std::memcpy(parameter, &header, sizeof header);
        const auto part = [&](std::size_t axis) {
          return static_cast<unsigned>(std::min(max_groups[axis], work.groups[axis] - header.first_group[axis]));
        };
        const auto start = [&](auto function, auto... extra) {
          return function(kernel.function, part(0), part(1), part(2), work.threads[0], work.threads[1], work.threads[2],
                          static_cast<unsigned>(dynamic_local_bytes(work, *kernel.entry)), stream, &parameter,
                          extra...);
        };
        check(work.is_cooperative ? start(driver.launch_together) : start(driver.launch, nullptr),
              "launching a kernel");
      }
    }
  }
}

} // namespace falx::detail::cuda
