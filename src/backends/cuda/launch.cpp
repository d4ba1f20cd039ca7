#include "backends/cuda/launch.hpp"

#include "backends/cuda/module.hpp"
#include "backends/cuda/versions.hpp"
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

constexpr const char* loading = "loading a kernel";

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

/// Many reductions, such as those of Kokkos, read a few values past the end of a local array and do not use them. That
/// faults only at the end of a work-group's memory. So this adds a margin, as far as no fewer work-groups run at once.
std::size_t local_bytes_with_margin(const loaded_kernel& kernel, const gpu_work& work) {
  constexpr std::size_t widest_margin = 1024;
  constexpr std::size_t drivers_part = 1024; // of each work-group, from sm_80 on
  constexpr std::size_t step = 256;
  const std::size_t needed = dynamic_local_bytes(work, *kernel.entry);
  if (needed == 0 || work.is_cooperative) return needed;
  const std::size_t taken = ceil_div(needed + kernel.static_local_bytes + drivers_part, step) * step;
  const std::size_t unit = kernel.where->local_memory_bytes + drivers_part;
  const std::size_t groups =
      std::max<std::size_t>(std::min<std::size_t>(unit / taken, kernel.where->threads_per_unit / threads_of(work)), 1);
  const std::size_t spare = std::max(unit / groups, taken) - taken;
  // Whole steps keep the alignment of the large variables, which count from the end.
  return needed + std::min({ceil_div(needed / 4, step) * step, widest_margin, spare / step * step});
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

loaded_kernel load(const gpu& where, const kernel_launch& launch, const kernel_version* version,
                   unsigned max_registers) {
  const gpu_kernel* kernel = std::get<gpu_work>(launch.work).kernel;
  const device_image& image = choose_image(kernel, launch.signature, where);
  const kernel_entry& entry = image.kernels.first[kernel->index];
  const char* symbol = version != nullptr ? version->symbol : entry.symbol;
  module_handle code = load_module(where, *kernel->file, image, {max_registers, symbol});
  where.activate();
  function_handle function = nullptr;
  check(driver.module_function(&function, code, symbol), loading);
  make_room_for_calls(function, entry);
  const std::size_t fixed = value_of(function, function_attribute::static_shared_bytes);
  check(driver.function_set(function, function_attribute::max_dynamic_shared_bytes,
                            static_cast<int>(where.local_memory_bytes - fixed)),
        loading);
  return {&where,
          &entry,
          version,
          function,
          value_of(function, function_attribute::max_threads),
          value_of(function, function_attribute::registers),
          fixed,
          entry.can_fail,
          image.architecture >= first_with_early_launch,
          nullptr};
}

const loaded_kernel& remember(gpu_kernel& kernel, const loaded_kernel& loaded) {
  auto* entry = new loaded_kernel(loaded);
  entry->next = kernel.loaded.load();
  while (!kernel.loaded.compare_exchange_weak(entry->next, entry)) {
  }
  return *entry;
}

/// Of those for which `wanted` holds, the one that was loaded with the most registers.
const loaded_kernel* find_loaded(const gpu& where, const gpu_work& work, auto wanted) {
  const loaded_kernel* found = nullptr;
  for (const loaded_kernel* each = work.kernel->loaded.load(); each != nullptr; each = each->next)
    if (each->where == &where && wanted(*each) && (found == nullptr || each->max_threads <= found->max_threads))
      found = each;
  return found;
}

/// A kernel that needs too many registers for a large work-group is compiled again with fewer, so that every size up
/// to the device's limit runs. A merged or roomy version is not worth that, and may come back too limited.
const loaded_kernel& find_or_load(const gpu& where, const kernel_launch& launch, const kernel_version* version) {
  const auto& work = std::get<gpu_work>(launch.work);
  const unsigned threads = threads_of(work);
  const bool must_fit = version == nullptr || (version->merged_groups == 1 && !version->is_roomy);
  if (const loaded_kernel* known = find_loaded(where, work, [&](const loaded_kernel& each) {
        return each.version == version && (each.max_threads >= threads || !must_fit);
      }))
    return *known;

  const loaded_kernel& plain = remember(*work.kernel, load(where, launch, version, 0));
  if (plain.max_threads >= threads || !must_fit) return plain;
  const loaded_kernel limited = load(where, launch, version, registers_for(threads));
  if (limited.max_threads < threads)
    fail(sycl::errc::nd_range,
         "The kernel %s runs on %s with at most %u items in a work-group, not %u. Use a smaller one.",
         kernel_name(launch.signature).c_str(), where.name.c_str(), limited.max_threads, threads);
  return remember(*work.kernel, limited);
}

const loaded_kernel& find_fastest(const gpu& where, const kernel_launch& launch) {
  const auto& work = std::get<gpu_work>(launch.work);
  const loaded_kernel* any = find_loaded(where, work, [](const loaded_kernel&) { return true; });
  const kernel_entry& entry =
      any != nullptr ? *any->entry
                     : choose_image(work.kernel, launch.signature, where).kernels.first[work.kernel->index];
  const std::vector<std::byte> moved = rearrange(launch, entry);
  const std::byte* object = moved.empty() ? static_cast<const std::byte*>(launch.object.get()) : moved.data();
  for (const kernel_version& version : entry.versions) {
    if (!suits(version, where, work, object)) continue;
    const loaded_kernel& loaded = find_or_load(where, launch, &version);
    if (loaded.max_threads >= threads_of(work) && (!version.is_roomy || runs_at_once(where, work, loaded.registers)))
      return loaded;
  }
  return find_or_load(where, launch, nullptr);
}

void check_cooperative(const gpu& where, const loaded_kernel& kernel, const kernel_launch& launch) {
  const auto& work = std::get<gpu_work>(launch.work);
  int per_unit = 0;
  where.activate();
  check(driver.groups_per_unit(&per_unit, kernel.function, static_cast<int>(threads_of(work)),
                               dynamic_local_bytes(work, *kernel.entry)),
        loading);
  check_concurrent_groups(where, groups_of(work), static_cast<std::size_t>(per_unit) * where.compute_units);
}

void check_limits(const gpu& where, const loaded_kernel& loaded, const kernel_launch& launch) {
  const auto& work = std::get<gpu_work>(launch.work);
  if (dynamic_local_bytes(work, *loaded.entry) + loaded.static_local_bytes > where.local_memory_bytes)
    fail(sycl::errc::memory_allocation,
         "The kernel %s needs %zu bytes of local memory for accessors and %zu for its code, and %s has %zu. "
         "Use smaller local accessors or variables.",
         kernel_name(launch.signature).c_str(), work.local_bytes,
         loaded.static_local_bytes + loaded.entry->fixed_local_bytes, where.name.c_str(), where.local_memory_bytes);
  if (work.is_cooperative) check_cooperative(where, loaded, launch);
}

} // namespace

const loaded_kernel& find_kernel(const gpu& where, const kernel_launch& launch) {
  if (std::get<gpu_work>(launch.work).kernel == nullptr) choose_image(nullptr, launch.signature, where); // which throws
  const loaded_kernel& loaded = find_fastest(where, launch);
  check_limits(where, loaded, launch);
  return loaded;
}

void admit_kernel(const gpu& where, const kernel_launch& launch) {
  const auto& work = std::get<gpu_work>(launch.work);
  const auto fits = [&](const loaded_kernel& each) { return each.max_threads >= threads_of(work); };
  if (const loaded_kernel* known =
          work.kernel != nullptr && !work.is_cooperative ? find_loaded(where, work, fits) : nullptr)
    check_limits(where, *known, launch);
  else
    find_kernel(where, launch);
}

void enqueue(const loaded_kernel& kernel, const kernel_launch& launch, gpu_header header, stream_handle stream,
             bool may_start_early) {
  const auto& work = std::get<gpu_work>(launch.work);
  if (std::ranges::count(work.groups, 0) > 0) return;

  std::vector<std::byte> moved = rearrange(launch, *kernel.entry);
  void* parameter = moved.empty() ? launch.object.get() : moved.data();
  const std::size_t merged = kernel.version != nullptr ? kernel.version->merged_groups : 1;
  const auto local_bytes = static_cast<unsigned>(local_bytes_with_margin(kernel, work));
  static constexpr early_launch_attribute early;
  for (std::size_t z = 0; z < work.groups[2]; z += max_groups[2]) {
    for (std::size_t y = 0; y < work.groups[1]; y += max_groups[1]) {
      for (std::size_t x = 0; x < work.groups[0]; x += max_groups[0]) {
        std::ranges::copy(std::array{x, y, z}, header.first_group);
        std::memcpy(parameter, &header, sizeof header);
        const auto part = [&](std::size_t axis) {
          return static_cast<unsigned>(std::min(max_groups[axis], work.groups[axis] - header.first_group[axis]));
        };
        const launch_config config{{static_cast<unsigned>(ceil_div(part(0), merged)), part(1), part(2)},
                                   {work.threads[0], work.threads[1], work.threads[2]},
                                   local_bytes,
                                   stream,
                                   &early,
                                   may_start_early && kernel.waits_itself ? 1U : 0U};
        check(work.is_cooperative
                  ? driver.launch_together(kernel.function, part(0), part(1), part(2), work.threads[0], work.threads[1],
                                           work.threads[2], config.local_bytes, stream, &parameter)
                  : driver.launch(&config, kernel.function, &parameter, nullptr),
              "launching a kernel");
      }
    }
  }
}

} // namespace falx::detail::cuda
