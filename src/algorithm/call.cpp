// The life of a call: its start, its memory and its end.
#include "algorithm/call_state.hpp"
#include "api/service_queues.hpp"
#include "runtime/scheduler/recorder.hpp"

#include <falx/api/internals.hpp>
#include <falx/runtime/result_pool.hpp>

#include <array>
#include <cstdarg>
#include <cstdio>
#include <limits>
#include <new>
#include <utility>

namespace falx::detail::algo {

call::call(const char* name, const host_side& side) : m_name(name), m_parallel(side.parallel) {
  if (m_parallel) m_float_mode.emplace();
}

call::call(const char* name, const device_side& side, bool has_gpu_code, bool checked)
    : m_name(name), m_float_mode(std::in_place) {
  state& self = details();
  const sycl::queue& queue = self.queue.emplace(side.queue());
  self.where = &device_of(queue);
  self.checked = checked;
  self.deferred = side.deferred;
  if (on_gpu() && !has_gpu_code)
    fail(
        sycl::errc::kernel_not_supported,
        "dpl::%s: the policy is for %s, but this file has no GPU code. Compile it with a GPU in falx++ --falx-targets.",
        name, self.where->name.c_str());
  if (side.deferred == nullptr && recorder_of(command_queue_of(queue)))
    refuse("it waits for its result, and the queue is recording a command graph. Use an asynchronous algorithm.");
  self.context.emplace(*self.where, command_queue_of(queue),
                       side.deferred != nullptr ? side.deferred->after : std::vector<command_ptr>());
}

call::~call() noexcept(false) {
  if (!m_state || !m_state->context) return;
  state& self = *m_state;
  if (std::uncaught_exceptions() > self.exceptions) {
    self.context->drain();
    return;
  }
  try {
    take_leases();
    for (auto owed = self.write_backs.rbegin(); owed != self.write_backs.rend(); ++owed)
      if (owed->count != 0) owed->run(owed->count);
  } catch (...) {
    self.context->drain();
    throw;
  }

  if (self.deferred == nullptr) {
    self.context->wait();
    report_errors(command_queue_of(*self.queue));
    return;
  }
  self.leases.clear(); // a buffer ends, and is written back, with the program's last copy of it
  if (!self.context->has_submitted() || self.context->pending().size() > 1) self.context->submit({});
  const command_ptr last = self.context->pending().front();
  self.deferred->done = event_of(last, *self.where);
  if (self.leases_end || !self.kept.empty() || self.context->has_temporaries()) {
    self.queue.reset();
    release_after({std::move(m_state)}, {&last, 1});
  }
}

call::state& call::details() {
  if (!m_state) m_state = std::make_shared<state>();
  return *m_state;
}

bool call::on_gpu() const { return m_state && !m_state->where->runs_host_code(); }

cpu::workers call::workers() const { return {m_parallel, m_state && !on_gpu() ? *m_state->where : cpu_device()}; }

bool call::is_deferred() const { return m_state && m_state->deferred != nullptr; }

pattern_context& call::context() {
  take_leases();
  return *m_state->context;
}

void call::wait() {
  if (!m_state || !m_state->context) return;
  take_leases();
  wait_for_chain();
}

void call::wait_for_chain() {
  pattern_context& chain = *m_state->context;
  if (!chain.has_submitted() && m_state->queue->is_in_order()) chain.submit({}); // follow the queue's work
  chain.wait();
}

void call::defer(std::shared_ptr<void> object, void (*task)(void*, cpu::workers)) {
  context().submit(host_action{[object = std::move(object), task, where = m_state->where] {
    const cpu::default_float_mode on_this_thread;
    task(object.get(), cpu::workers(true, *where));
  }});
}

void* call::temporary(std::size_t count, std::size_t element_bytes) {
  std::size_t bytes = 0;
  if (__builtin_mul_overflow(count, element_bytes, &bytes)) bytes = std::numeric_limits<std::size_t>::max() / 2;
  if (details().context) return m_state->context->temporary<std::byte>(bytes);
  try {
    return m_state->kept.emplace_back(allocate_temporary(cpu_device(), bytes)).get();
  } catch (const sycl::exception&) {
    throw std::bad_alloc();
  }
}

std::shared_ptr<void> call::result_slot(std::size_t bytes) {
  const device& writer = m_state ? *m_state->where : cpu_device();
  std::shared_ptr<void> slot;
  if (bytes <= result_slot_bytes)
    slot = allocate_result_slot(writer);
  else
    slot = {allocate(writer, sycl::usm::alloc::host, bytes), deallocate};
  if (slot == nullptr)
    fail(sycl::errc::memory_allocation, "dpl::%s: no room for a result of %zu bytes.", m_name, bytes);
  if (is_deferred()) keep(slot);
  return slot;
}

void call::keep(std::shared_ptr<void> object) { details().kept.push_back(std::move(object)); }

void* call::lease(const buffer_ptr& buffer, sycl::access_mode mode) {
  state& self = *m_state;
  if (recorder_for(command_queue_of(*self.queue), self.context->pending()))
    refuse("an algorithm on buffers cannot be recorded into a command graph. Put the data in USM.");
  for (const requirement& held : std::span(self.leases).first(self.leases_taken))
    if (held.buffer == buffer && held.use.writes) return held.address;
  const buffer_use use = buffer->use_of_all(mode, *self.where);
  return self.leases.emplace_back(requirement{buffer, use, 0, buffer->address_for(use)}).address;
}

void call::take_leases() {
  state& self = *m_state;
  const auto wanted = std::span(self.leases).subspan(std::exchange(self.leases_taken, self.leases.size()));
  if (wanted.empty()) return;
  if (!self.leases_end) self.leases_end = make_user_event();
  for (command_ptr& earlier : lease_buffers(wanted, self.leases_end)) self.context->follow(std::move(earlier));
}

void call::refuse(const char* format, ...) const {
  std::array<char, 4096> text{};
  std::va_list arguments;
  va_start(arguments, format);
  std::vsnprintf(text.data(), text.size(), format, arguments);
  va_end(arguments);
  fail(sycl::errc::invalid, "dpl::%s: %s", m_name, text.data());
}

} // namespace falx::detail::algo
