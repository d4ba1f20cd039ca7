// Decides whether a device can reach an algorithm's data, and copies what it cannot.
#include "algorithm/call_state.hpp"
#include "runtime/environment.hpp"

#include <cstdio>
#include <string>

namespace falx::detail::algo {
namespace {

bool reaches(const device& where, bool checked, const std::optional<allocation>& memory) {
  return memory ? can_reach(where, *memory) : where.shares_host_memory && !checked;
}

bool reads(use how) { return how.mode == access::read || how.mode == access::update; }

void log_copy(const char* name, std::size_t bytes, const char* route, const char* type) {
  if (setting("FALX_LOG").find("copies") == std::string::npos) return;
  std::fprintf(stderr, "falx: dpl::%s copies %zu bytes %s for %s\n", name, bytes, route, kernel_name(type).c_str());
}

/// The first byte of the `bytes` that start at `edge`, or end there.
std::byte* start_of(const void* edge, std::size_t bytes, use how) {
  return const_cast<std::byte*>(static_cast<const std::byte*>(edge)) - (how.backwards ? bytes : 0);
}

} // namespace

void* call::place(const void* edge, std::size_t element_bytes, use how, const char* type) {
  if (how.count == 0) return const_cast<void*>(edge);
  state& self = *m_state;
  const std::byte* const nearest = start_of(edge, element_bytes, how);
  const std::optional<allocation> memory = find_allocation(nearest);
  if (memory && !how.unbounded && how.mode != access::append) {
    const auto before = static_cast<std::size_t>(static_cast<const std::byte*>(edge) - memory->base);
    const std::size_t room = (how.backwards ? before : memory->bytes - before) / element_bytes;
    if (how.count > room)
      refuse("it needs %zu elements at %p, but the allocation has room for %zu. Check the lengths of the sequences.",
             how.count, edge, room);
  }
  if (reaches(*self.where, self.checked, memory)) return const_cast<void*>(edge);
  if (how.unbounded) require_device_reach(nearest, type);

  auto* const copy = static_cast<std::byte*>(temporary(how.count, element_bytes));
  const std::size_t bytes = how.count * element_bytes;
  std::byte* const copy_edge = copy + (how.backwards ? bytes : 0);
  if (reads(how)) {
    log_copy(m_name, bytes, "to the device", type);
    self.context->submit(copy_action{copy, start_of(edge, bytes, how), bytes});
  }
  if (how.mode != access::read)
    self.write_backs.push_back(
        {how.count, how.mode == access::append ? self.outputs_opened : 0, [=, this](std::size_t count) {
           const std::size_t written = count * element_bytes;
           log_copy(m_name, written, "from the device", type);
           context().submit(copy_action{start_of(edge, written, how), start_of(copy_edge, written, how), written});
         }});
  return copy_edge;
}

std::size_t call::room_at(const void* first, std::size_t element_bytes) const {
  const std::optional<allocation> memory = m_state && m_state->context ? find_allocation(first) : std::nullopt;
  if (!memory) return SIZE_MAX;
  return static_cast<std::size_t>(memory->base + memory->bytes - static_cast<const std::byte*>(first)) / element_bytes;
}

void* call::stage(std::size_t element_bytes, use how, const char* type, element_copier gather, element_copier scatter) {
  if (how.count == 0) return nullptr;
  if (how.unbounded)
    refuse("%s would have to be copied to the device, but its length is not known here. Put the data in USM.",
           kernel_name(type).c_str());
  const auto on_host = [=, this](const element_copier& copier, void* array, std::size_t count, const char* route) {
    log_copy(m_name, count * element_bytes, route, type);
    if (is_deferred()) return m_state->context->submit(host_action{[=] { copier(array, count); }});
    wait_for_chain();
    copier(array, count);
  };

  const std::size_t bytes = how.count * element_bytes;
  const std::shared_ptr<std::byte> array = allocate_temporary(cpu_device(), bytes);
  keep(array);
  std::byte* const edge = array.get() + (how.backwards ? bytes : 0);
  if (reads(how)) on_host(gather, array.get(), how.count, "in, one element at a time,");
  if (how.mode != access::read)
    m_state->write_backs.push_back(
        {how.count, how.mode == access::append ? m_state->outputs_opened : 0, [=](std::size_t count) {
           on_host(scatter, start_of(edge, count * element_bytes, how), count, "out, one element at a time,");
         }});
  return place(edge, element_bytes, how, type);
}

void call::open_output() {
  if (m_state) ++m_state->outputs_opened;
}

void call::before_appending(std::function<void()> check) {
  m_state->write_backs.push_back({0, m_state->outputs_opened, [check = std::move(check)](std::size_t) { check(); }});
}

void call::close_output(std::size_t count) {
  if (!m_state) return;
  ++m_state->outputs_closed;
  for (state::write_back& owed : m_state->write_backs)
    if (owed.output == m_state->outputs_closed) owed.count = count;
}

void call::require_device_reach(const void* address, const char* type) const {
  if (reaches(*m_state->where, m_state->checked, find_allocation(address))) return;
  refuse("%s is used in place, but its data at %p is not USM that %s can reach. Allocate it with sycl::malloc_device, "
         "or pass it as a plain array, which is copied.",
         kernel_name(type).c_str(), address, m_state->where->name.c_str());
}

void call::require_host_reach(const void* address, const char* type) const {
  const bool on_device = m_state && m_state->context;
  if (!on_device && !m_parallel) return; // not worth a lock
  const std::optional<allocation> memory = find_allocation(address);
  if (!memory || memory->kind != sycl::usm::alloc::device) return;
  if (memory->owner->shares_host_memory && !(on_device && m_state->checked)) return;
  refuse("%s would be read on the host, but its data at %p is device memory. %s", kernel_name(type).c_str(), address,
         on_device ? "Wrap an iterator that a kernel can use in dpl::direct_iterator, and give a view a lambda that "
                     "captures only plain values."
                   : "Use a device policy.");
}

} // namespace falx::detail::algo
