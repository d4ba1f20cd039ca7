#include "runtime/images/kernel_table.hpp"

#include <falx/core/exception.hpp>

#include <algorithm>
#include <bit>
#include <cassert>
#include <cstring>

namespace falx::detail {
namespace {

/// Those that code needs by what it does have names here.
std::string describe(sycl::aspect needed) {
  switch (needed) {
  case sycl::aspect::fp16: return "aspect::fp16 for sycl::half";
  case sycl::aspect::fp64: return "aspect::fp64 for double";
  case sycl::aspect::atomic64: return "aspect::atomic64";
  case sycl::aspect::ext_oneapi_clock_device: return "aspect::ext_oneapi_clock_device";
  case sycl::aspect::ext_oneapi_tangle: return "aspect::ext_oneapi_tangle for entangle";
  default: return "the sycl::aspect with the value " + std::to_string(static_cast<int>(needed));
  }
}

} // namespace

const device_image* best_image(table<device_image> images, const device& where) {
  const device_image* best = nullptr;
  for (const device_image& each : images)
    if (each.format == where.format && each.architecture <= where.architecture &&
        (best == nullptr || each.architecture > best->architecture))
      best = &each;
  return best;
}

const device_image& choose_image(const gpu_kernel* kernel, const char* signature, const device& where) {
  const auto refuse = [&](const std::string& reason) {
    fail(sycl::errc::kernel_not_supported, "The kernel %s cannot run on %s: %s.", kernel_name(signature).c_str(),
         where.name.c_str(), reason.c_str());
  };
  if (kernel == nullptr || kernel->file == nullptr ||
      std::ranges::count(kernel->file->images, where.format, &device_image::format) == 0)
    refuse(where.format == image_format::spirv
               ? "its file has no SPIR-V. Build that with falx++ and spirv in --falx-targets, or set FALX_DEVICE=cpu"
               : "its file has no code for a GPU. Build that with falx++ and a GPU in --falx-targets, or set "
                 "FALX_DEVICE=cpu");
  const device_file& file = *kernel->file;
  const device_image* image = best_image(file.linked != nullptr ? *file.linked : file.images, where);
  if (image == nullptr)
    refuse("its file has code for later GPUs alone. Add the architecture " + std::to_string(where.architecture) +
           " to --falx-targets");
  assert(kernel->index < image->kernels.size);
  const kernel_entry& entry = image->kernels.first[kernel->index];
  if (entry.refusal != nullptr) refuse(entry.refusal);
  if (const std::string aspect = missing_aspect(entry.aspects, where); !aspect.empty())
    refuse("its code needs " + aspect);
  return *image;
}

std::string missing_aspect(std::uint64_t aspects, const device& where) {
  for (; aspects != 0; aspects &= aspects - 1)
    if (const auto aspect = static_cast<sycl::aspect>(std::countr_zero(aspects)); !where.aspects.has(aspect))
      return describe(aspect) + ", which " + where.name + " lacks. Ask device::has first" +
             (aspect == sycl::aspect::ext_oneapi_tangle ? ", or use binary_partition" : "");
  return {};
}

std::vector<std::byte> rearrange(const kernel_launch& launch, const kernel_entry& entry) {
  if (entry.moves.size == 0) {
    assert(entry.object_bytes <= launch.object_bytes);
    return {};
  }
  std::vector<std::byte> moved(entry.object_bytes);
  for (const auto [from, to, bytes] : entry.moves) {
    assert(from + bytes <= launch.object_bytes && to + bytes <= moved.size());
    std::memcpy(&moved[to], static_cast<const std::byte*>(launch.object.get()) + from, bytes);
  }
  return moved;
}

} // namespace falx::detail
