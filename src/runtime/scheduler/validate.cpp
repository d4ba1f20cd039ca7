#include "runtime/scheduler/validate.hpp"

#include "runtime/checked_mode.hpp"
#include "runtime/memory/quarantine.hpp"
#include "runtime/scheduler/graph.hpp"

#include <falx/core/exception.hpp>
#include <falx/runtime/memory.hpp>

#include <cstdint>

namespace falx::detail {
namespace {

void check_memory(const char* role, const void* memory, std::size_t bytes, const device& target) {
  if (memory == nullptr)
    fail(sycl::errc::invalid, "%s is null, for %zu bytes. Check that its allocation succeeded.", role, bytes);
  if (bytes > PTRDIFF_MAX)
    fail(sycl::errc::invalid, "%s would have %zu bytes. Look for a negative count or an overflow.", role, bytes);
  const auto known = find_allocation(memory);
  if (const auto freed = !known && check::is_enabled() ? check::find_freed(memory) : std::nullopt)
    fail(sycl::errc::invalid, "%s, %p, is in a USM allocation of %zu bytes that was freed. Free it after its last use.",
         role, memory, freed->bytes);
  if (!known) return;
  const auto offset = static_cast<std::size_t>(static_cast<const std::byte*>(memory) - known->base);
  if (bytes > known->bytes - offset)
    fail(sycl::errc::invalid,
         "%s has %zu bytes from offset %zu of a USM allocation of %zu bytes. Use a smaller count, or allocate more.",
         role, bytes, offset, known->bytes);
  if (known->kind == sycl::usm::alloc::device && !known->owner->shares_host_memory &&
      known->owner->backend != target.backend)
    fail(sycl::errc::invalid, "%s is device memory of %s, which %s cannot reach. Use a queue of that GPU.", role,
         known->owner->name.c_str(), target.name.c_str());
}

void inspect(const copy_action& copy, const device& target) {
  if (copy.row_bytes == 0 || copy.rows == 0 || copy.planes == 0) return;
  const auto reach = [&](copy_action::pitch pitch) {
    return (copy.planes - 1) * pitch.plane + (copy.rows - 1) * pitch.row + copy.row_bytes;
  };
  check_memory("copy: the destination", copy.to, reach(copy.to_pitch), target);
  check_memory("copy: the source", copy.from, reach(copy.from_pitch), target);
}

void inspect(const fill_action& fill, const device& target) {
  std::size_t bytes = 0;
  if (__builtin_mul_overflow(fill.count, fill.pattern.size(), &bytes)) bytes = SIZE_MAX;
  if (bytes > 0 && fill.rows > 0)
    check_memory("fill: the destination", fill.to, (fill.rows - 1) * fill.pitch + bytes, target);
}

void inspect(const kernel_launch& launch, const device& target) {
  if (launch.object_bytes > target.max_parameter_bytes)
    fail(sycl::errc::kernel_argument,
         "The kernel %s has %zu bytes of arguments, and the limit on %s is %zu. Capture a pointer to large data.",
         kernel_name(launch.signature).c_str(), launch.object_bytes, target.name.c_str(), target.max_parameter_bytes);
  if (launch.follow_up) inspect(*launch.follow_up, target);
}

} // namespace

void admit(command_queue& queue, const action& work) {
  const device& target = *queue.target;
  std::visit(
      [&](const auto& each) {
        if constexpr (requires { inspect(each, target); }) inspect(each, target);
      },
      work);
  if (queue.streams) queue.streams->streams().front()->admit(work);
}

} // namespace falx::detail
