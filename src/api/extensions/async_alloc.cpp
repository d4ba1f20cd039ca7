#include <falx/ext/async_alloc/async_alloc.hpp>

#include "api/command_group.hpp"
#include "api/extensions/usm_pool.hpp"
#include "runtime/scheduler/recorder.hpp"

#include <falx/api/memory/usm.hpp>
#include <falx/runtime/memory.hpp>

#include <algorithm>
#include <tuple>

namespace falx::detail {

namespace syclex = sycl::ext::oneapi::experimental;
using sycl::usm::alloc;

struct pool_internals {
  static const std::shared_ptr<usm_pool>& state(const syclex::memory_pool& pool) { return pool.m_state; }
  static syclex::memory_pool wrap(std::shared_ptr<usm_pool> state) { return syclex::memory_pool(std::move(state)); }
};

namespace {

struct live_block {
  std::shared_ptr<usm_pool> pool;
  memory_block block;
};

/// It outlives the program's static objects.
struct pool_tables {
  std::mutex mutex;
  std::map<void*, live_block> live;
  std::map<std::tuple<const void*, const device*, alloc>, std::shared_ptr<usm_pool>> defaults;
};

pool_tables& tables() {
  static auto& instance = *new pool_tables;
  return instance;
}

void expect_kind(bool is_right, const char* wanted) {
  if (!is_right)
    fail(sycl::errc::invalid, "memory_pool: these arguments make a pool of %s memory; change the usm::alloc", wanted);
}

pool_settings settings_of(const sycl::context& owner, const sycl::device& where, alloc kind,
                          const sycl::property_list& list) {
  namespace property = syclex::property::memory_pool;
  if (!internals::state(owner).has(where))
    fail(sycl::errc::invalid, "memory_pool: %s is not in the context; choose one of context::get_devices()",
         device_of(where).name.c_str());
  expect_kind(kind != alloc::unknown, "device, shared or host");
  pool_settings made{
      .context = owner, .where = where, .kind = kind, .zeroes = list.has_property<property::zero_init>()};
  if (list.has_property<property::initial_threshold>())
    made.threshold = list.get_property<property::initial_threshold>().value;
  if (list.has_property<property::maximum_size>()) made.maximum = list.get_property<property::maximum_size>().value;
  return made;
}

std::shared_ptr<usm_pool> default_pool(const sycl::context& owner, const sycl::device& where, alloc kind) {
  const std::tuple key(&internals::state(owner), kind == alloc::host ? nullptr : &device_of(where), kind);
  const std::scoped_lock lock(tables().mutex);
  if (const auto known = tables().defaults.find(key); known != tables().defaults.end()) return known->second;
  return tables().defaults[key] = usm_pool::make(settings_of(owner, where, kind, {}));
}

const command_queue* if_in_order(const queue_state& queue) {
  return queue.properties.has_property<sycl::property::queue::in_order>() ? queue.commands.get() : nullptr;
}

void* take_from(const std::shared_ptr<usm_pool>& pool, std::size_t bytes, const queue_state& queue) {
  if (bytes == 0) return nullptr;
  const memory_block block = pool->take(bytes, if_in_order(queue));
  const std::scoped_lock lock(tables().mutex);
  tables().live[block.memory] = {pool, block};
  return block.memory;
}

/// A graph's memory is its own for as long as it lives, so that every execution finds it at the same address.
void* take_for_graph(const std::shared_ptr<usm_pool>& pool, std::size_t bytes, group_extras& extras) {
  if (bytes == 0) return nullptr;
  pool_settings settings = pool->settings();
  settings.threshold = 0;
  settings.maximum = SIZE_MAX;
  settings.region = {};
  void* const memory = usm_pool(std::move(settings)).take(bytes, nullptr).memory;
  extras.kept.emplace_back(memory, deallocate);
  extras.allocated_bytes = bytes;
  return memory;
}

void* add_allocation(sycl::handler& commands, std::size_t bytes, const std::shared_ptr<usm_pool>& pool) {
  const queue_state& queue = internals::state(commands);
  if (pool->settings().context != queue.context)
    fail(sycl::errc::invalid,
         "async_malloc_from_pool: the pool is of another context than the queue; make one for each");
  internals::set_action(commands, {});
  group_extras& extras = internals::extras(commands);
  extras.node_type = syclex::node_type::async_malloc;
  const bool is_recorded = recorder_for(*queue.commands, internals::dependencies(commands)) != nullptr;
  return is_recorded ? take_for_graph(pool, bytes, extras) : take_from(pool, bytes, queue);
}

void add_free(sycl::handler& commands, void* memory, action work) {
  internals::set_action(commands, std::move(work));
  group_extras& extras = internals::extras(commands);
  extras.node_type = syclex::node_type::async_free;
  extras.on_submitted = [memory, in_order = if_in_order(internals::state(commands))](const command_ptr& last_user) {
    std::unique_lock lock(tables().mutex);
    const bool is_pooled = tables().live.contains(memory);
    if (memory == nullptr || (is_recorded(*last_user) && !is_pooled)) return;
    if (!is_pooled || is_recorded(*last_user))
      fail(sycl::errc::invalid, "async_free: %p is no live result of async_malloc%s. Free each once, and nothing else.",
           memory, is_pooled ? " in this command graph" : "");
    const auto entry = tables().live.extract(memory);
    lock.unlock();
    entry.mapped().pool->release_behind(entry.mapped().block, last_user, in_order);
  };
}

} // namespace
} // namespace falx::detail

namespace sycl {

using falx::detail::pool_internals;

ext::oneapi::experimental::memory_pool context::ext_oneapi_get_default_memory_pool(usm::alloc kind) const {
  falx::detail::expect_kind(kind == usm::alloc::host, "host");
  return pool_internals::wrap(falx::detail::default_pool(*this, falx::detail::any_device_of(*this), kind));
}

ext::oneapi::experimental::memory_pool context::ext_oneapi_get_default_memory_pool(const device& where,
                                                                                   usm::alloc kind) const {
  falx::detail::expect_kind(kind != usm::alloc::host, "device or shared");
  return pool_internals::wrap(falx::detail::default_pool(*this, where, kind));
}

} // namespace sycl

namespace sycl::ext::oneapi::experimental {

using falx::detail::internals;
using falx::detail::settings_of;
using falx::detail::usm_pool;

memory_pool::memory_pool(const context& owner, usm::alloc kind, const any_list& list)
    : m_state(usm_pool::make(settings_of(owner, falx::detail::any_device_of(owner), kind, list))) {
  falx::detail::expect_kind(kind == usm::alloc::host, "host");
}

memory_pool::memory_pool(const context& owner, const device& where, usm::alloc kind, const any_list& list)
    : m_state(usm_pool::make(settings_of(owner, where, kind, list))) {
  falx::detail::expect_kind(kind != usm::alloc::host, "device or shared");
}

memory_pool::memory_pool(const queue& like, usm::alloc kind, const any_list& list)
    : m_state(usm_pool::make(settings_of(like.get_context(), like.get_device(), kind, list))) {}

memory_pool::memory_pool(const context& owner, void* memory, std::size_t bytes, const any_list& list) {
  const auto known = falx::detail::find_allocation(memory);
  if (!known || known->base != memory || known->bytes < bytes || known->context != &internals::state(owner))
    falx::detail::fail(
        errc::invalid,
        "memory_pool: %p is no USM allocation of %zu bytes in this context; pass a result of sycl::malloc", memory,
        bytes);
  falx::detail::pool_settings settings = settings_of(owner, device(*known->owner), known->kind, list);
  settings.threshold = settings.maximum = bytes;
  settings.region = {known->base, bytes};
  m_state = usm_pool::make(std::move(settings));
}

context memory_pool::get_context() const { return m_state->settings().context; }
usm::alloc memory_pool::get_alloc_kind() const { return m_state->settings().kind; }
std::size_t memory_pool::get_threshold() const { return m_state->measure().threshold; }
std::size_t memory_pool::get_reserved_size_current() const { return m_state->measure().reserved; }
std::size_t memory_pool::get_used_size_current() const { return m_state->measure().used; }
void memory_pool::increase_threshold_to(std::size_t bytes) { m_state->raise_threshold(bytes); }

device memory_pool::get_device() const {
  return get_alloc_kind() == usm::alloc::host ? get_context().get_devices().front() : m_state->settings().where;
}

void* async_malloc(handler& commands, usm::alloc kind, std::size_t bytes) {
  const falx::detail::queue_state& queue = internals::state(commands);
  return falx::detail::add_allocation(commands, bytes,
                                      falx::detail::default_pool(queue.context, device(*queue.target), kind));
}

void* async_malloc_from_pool(handler& commands, std::size_t bytes, const memory_pool& pool) {
  return falx::detail::add_allocation(commands, bytes, pool_internals::state(pool));
}

void* async_malloc(const queue& where, usm::alloc kind, std::size_t bytes) {
  void* memory = nullptr;
  queue(where).submit([&](handler& commands) { memory = async_malloc(commands, kind, bytes); });
  return memory;
}

void* async_malloc_from_pool(const queue& where, std::size_t bytes, const memory_pool& pool) {
  void* memory = nullptr;
  queue(where).submit([&](handler& commands) { memory = async_malloc_from_pool(commands, bytes, pool); });
  return memory;
}

void async_free(handler& commands, void* memory) { falx::detail::add_free(commands, memory, {}); }

// With no handler to name its dependencies, the free follows all that the queue was given, even out of order.
void async_free(const queue& where, void* memory) {
  queue(where).submit(
      [&](handler& commands) { falx::detail::add_free(commands, memory, falx::detail::barrier_action{true}); });
}

} // namespace sycl::ext::oneapi::experimental
