#include "runtime/backend.hpp"

#include <falx/api/internals.hpp>
#include <falx/api/memory/usm.hpp>
#include <falx/runtime/memory.hpp>

#include <algorithm>
#include <bit>

namespace falx::detail {

void* usm_allocate(std::size_t alignment, std::size_t type_alignment, std::size_t count, std::size_t size,
                   const sycl::device& where, const sycl::context& owner, sycl::usm::alloc kind) {
  const context_state& state = internals::state(owner);
  const bool on_host = kind == sycl::usm::alloc::host;
  const bool is_member = state.has(where);
  if (!on_host && !is_member)
    fail(sycl::errc::invalid, "USM allocation: %s is not in the context; choose one of context::get_devices()",
         device_of(where).name.c_str());
  std::size_t bytes = 0;
  if (kind == sycl::usm::alloc::unknown || __builtin_mul_overflow(count, size, &bytes)) return nullptr;
  if (alignment != 0 && !std::has_single_bit(alignment)) return nullptr;
  return allocate(device_of(is_member ? where : any_device_of(owner)), kind, bytes, std::max(alignment, type_alignment),
                  &state);
}

// Opening a GPU takes time and some of its memory, so one that the program uses is better than the first.
sycl::device any_device_of(const sycl::context& owner) {
  const std::vector<sycl::device>& members = internals::state(owner).devices;
  const auto open =
      std::ranges::find_if(members, [](const auto& each) { return device_of(each).operations->is_open(); });
  return open != members.end() ? *open : members.front();
}

namespace {

std::optional<allocation> find_in(const sycl::context& owner, const void* address) {
  const auto found = find_allocation(address);
  return found && found->context == &internals::state(owner) ? found : std::nullopt;
}

} // namespace
} // namespace falx::detail

namespace sycl {

void free(void* memory, const context&) { falx::detail::deallocate(memory); }
void free(void* memory, const queue&) { falx::detail::deallocate(memory); }

usm::alloc get_pointer_type(const void* address, const context& owner) {
  const auto found = falx::detail::find_in(owner, address);
  return found ? found->kind : usm::alloc::unknown;
}

device get_pointer_device(const void* address, const context& owner) {
  const auto found = falx::detail::find_in(owner, address);
  if (!found)
    falx::detail::fail(errc::invalid,
                       "get_pointer_device: %p is not in a USM allocation of this context; ask get_pointer_type first",
                       address);
  return found->kind == usm::alloc::host ? owner.get_devices().front() : device(*found->owner);
}

} // namespace sycl
