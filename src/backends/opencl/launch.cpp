#include "backends/opencl/launch.hpp"

#include "runtime/images/files.hpp"
#include "runtime/images/kernel_table.hpp"

#include <falx/core/id.hpp>
#include <falx/runtime/limits.hpp>

#include <algorithm>
#include <bit>
#include <cstring>

namespace falx::detail::opencl {
namespace {

enum parameter : cl_uint { object, local_memory, local_bytes, variable_table, group_width, group_height };

constexpr const char* building = "building a kernel";
constexpr const char* launching = "launching a kernel";

using triple = std::array<std::size_t, 3>;

/// Where the image's device_globals are on `where`.
void* make_variable_table(const cl_device& where, const device_image& image) {
  if (image.variables.size == 0) return nullptr;
  auto* table =
      static_cast<std::byte**>(where.allocate(sycl::usm::alloc::host, image.variables.size * sizeof(void*), 1));
  if (table == nullptr) check(CL_OUT_OF_HOST_MEMORY, building);
  std::ranges::transform(image.variables, table,
                         [&](const char* symbol) { return locate_variable(where, find_variable(symbol)); });
  return static_cast<void*>(table);
}

/// Kernels with the same code share it. It lives as long as the process.
cl_program program_of(const cl_device& where, const kernel_entry& entry, const kernel_launch& launch) {
  struct record {
    std::mutex mutex;
    owned<cl_program> program;
  };
  static std::mutex mutex;
  static auto& records = *new std::map<std::pair<const cl_device*, std::string>, record>;
  std::unique_lock table_lock(mutex);
  record& found = records[{&where, std::string(reinterpret_cast<const char*>(entry.code.first), entry.code.size)}];
  table_lock.unlock();

  const std::scoped_lock lock(found.mutex);
  if (found.program) return found.program.get();
  cl_device_id target = where.handle();
  owned<cl_program> program(
      checked(building, driver.clCreateProgramWithIL, where.context(), entry.code.first, entry.code.size));
  if (const cl_int code = driver.clBuildProgram(program.get(), 1, &target, "", nullptr, nullptr); code != CL_SUCCESS)
    fail(sycl::errc::build,
         "The driver of %s cannot build the kernel %s: %s. Use another device for it. The driver says: %s",
         where.name.c_str(), kernel_name(launch.signature).c_str(), describe(code).c_str(),
         ask<std::string>(driver.clGetProgramBuildInfo, program.get(), target, CL_PROGRAM_BUILD_LOG).c_str());
  found.program = std::move(program);
  return found.program.get();
}

void build(built_kernel& kernel, const cl_device& where, const kernel_launch& launch) {
  const gpu_kernel* wanted = std::get<gpu_work>(launch.work).kernel;
  const device_image& image = choose_image(wanted, launch.signature, where);
  const kernel_entry& entry = image.kernels.first[wanted->index];
  cl_device_id target = where.handle();
  owned<cl_kernel> made(checked(building, driver.clCreateKernel, program_of(where, entry, launch), "falx_kernel"));

  const cl_bool yes = CL_TRUE; // all its pointers are inside its object
  for (const cl_kernel_exec_info kind :
       {CL_KERNEL_EXEC_INFO_INDIRECT_DEVICE_ACCESS_INTEL, CL_KERNEL_EXEC_INFO_INDIRECT_HOST_ACCESS_INTEL,
        CL_KERNEL_EXEC_INFO_INDIRECT_SHARED_ACCESS_INTEL})
    check(driver.clSetKernelExecInfo(made.get(), kind, sizeof yes, &yes), building);
  check(driver.clSetKernelArgMemPointerINTEL(made.get(), variable_table, make_variable_table(where, image)), building);
  kernel.max_items = ask<std::size_t>(driver.clGetKernelWorkGroupInfo, made.get(), target, CL_KERNEL_WORK_GROUP_SIZE);
  kernel.static_local_bytes = entry.fixed_local_bytes + ask<cl_ulong>(driver.clGetKernelWorkGroupInfo, made.get(),
                                                                      target, CL_KERNEL_LOCAL_MEM_SIZE);
  kernel.entry = &entry;
  kernel.handle = std::move(made);
}

built_kernel& record_of(const cl_device& where, const gpu_kernel& kernel) {
  static std::mutex mutex;
  static auto& records = *new std::map<std::tuple<std::uint64_t, const gpu_kernel*, const cl_device*>, built_kernel>;
  const std::uint64_t file = registration_of(*kernel.file);
  const std::scoped_lock lock(mutex);
  return records[{file, &kernel, &where}];
}

/// A work-group for a range kernel: rows as long as the range allows, which a processor's vectors and a GPU's accesses
/// both want. Where local memory is only cache, a work-group is a thread's task, and the larger the cheaper.
triple tile_for(const triple& range, const cl_device& where, const built_kernel& kernel) {
  const std::size_t share = range[0] * range[1] * range[2] / (std::size_t{4} * where.compute_units);
  const std::size_t usual = 256;
  std::size_t room =
      std::bit_floor(std::min(kernel.max_items, where.has_dedicated_local_memory ? usual : std::max(share, usual)));
  if (kernel.entry->has_flat_groups) return {std::min(room, usual), 1, 1};
  triple tile{};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    tile[axis] = std::min({room, std::bit_ceil(range[axis]), std::size_t{where.max_work_item_sizes[2 - axis]}});
    room /= tile[axis];
  }
  return tile;
}

} // namespace

built_kernel& find_kernel(const cl_device& where, const kernel_launch& launch) {
  const auto& work = std::get<gpu_work>(launch.work);
  if (work.kernel == nullptr || work.kernel->file == nullptr)
    choose_image(nullptr, launch.signature, where); // which throws
  built_kernel& kernel = record_of(where, *work.kernel);
  if (const std::scoped_lock lock(kernel.mutex); !kernel.handle) build(kernel, where, launch);

  if (const unsigned items = work.threads[0] * work.threads[1] * work.threads[2];
      items > kernel.max_items && work.range[0] == 0)
    fail(sycl::errc::nd_range,
         "The kernel %s runs on %s with at most %zu items in a work-group, not %u. Use a smaller one.",
         kernel_name(launch.signature).c_str(), where.name.c_str(), kernel.max_items, items);
  if (work.local_bytes + kernel.static_local_bytes > where.local_memory_bytes)
    fail(sycl::errc::memory_allocation,
         "The kernel %s needs %zu bytes of local memory for accessors and %zu for its code, and %s has %zu. "
         "Use smaller local accessors or variables.",
         kernel_name(launch.signature).c_str(), work.local_bytes, kernel.static_local_bytes, where.name.c_str(),
         where.local_memory_bytes);
  if (work.is_cooperative)
    check_concurrent_groups(where, work.groups[0] * work.groups[1] * work.groups[2], where.concurrent_groups);
  return kernel;
}

void enqueue(const cl_device& where, built_kernel& kernel, const kernel_launch& launch, const gpu_header& header,
             command_writer& out) {
  const auto& work = std::get<gpu_work>(launch.work);
  if (std::ranges::count(work.groups, 0) > 0) return;

  std::vector<std::byte> bytes = rearrange(launch, *kernel.entry);
  if (const auto* first = static_cast<const std::byte*>(launch.object.get()); bytes.empty())
    bytes.assign(first, first + kernel.entry->object_bytes);
  bytes.resize(ceil_div(bytes.size(), 8) * 8);
  std::memcpy(bytes.data(), &header, sizeof header);

  const bool is_range = work.range[0] != 0;
  triple local =
      is_range ? tile_for(work.range, where, kernel) : triple{work.threads[0], work.threads[1], work.threads[2]};
  const std::array<cl_uint, 2> sides{static_cast<cl_uint>(local[0]), static_cast<cl_uint>(local[1])};
  if (kernel.entry->has_flat_groups) local = {local[0] * local[1] * local[2], 1, 1};
  triple global{};
  for (std::size_t axis = 0; axis < 3; ++axis)
    global[axis] = local[axis] * (is_range ? ceil_div(work.range[axis], local[axis]) : work.groups[axis]);

  const std::scoped_lock lock(kernel.mutex);
  const auto set = [&](parameter which, std::size_t size, const void* value) {
    check(driver.clSetKernelArg(kernel.handle.get(), which, size, value), launching);
  };
  set(object, bytes.size(), bytes.data());
  const auto asked_bytes = static_cast<cl_uint>(kernel.entry->fixed_local_bytes + work.local_bytes);
  set(local_memory, std::max<std::size_t>(asked_bytes, 1), nullptr); // OpenCL has no array of nothing
  set(local_bytes, sizeof asked_bytes, &asked_bytes);
  set(group_width, sizeof(cl_uint), sides.data());
  set(group_height, sizeof(cl_uint), &sides[1]);
  out.enqueue(launching, driver.clEnqueueNDRangeKernel, kernel.handle.get(), 3, nullptr, global.data(), local.data());
}

} // namespace falx::detail::opencl
