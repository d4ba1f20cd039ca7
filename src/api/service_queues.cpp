#include "api/service_queues.hpp"

#include "runtime/scheduler/recorder.hpp"

#include <falx/runtime/memory.hpp>

#include <algorithm>
#include <map>
#include <mutex>

namespace falx::detail {
namespace {

// The queues are never destroyed: a buffer with static storage needs them in its destructor.
command_queue& release_queue() {
  static const auto& queue = *new std::shared_ptr(make_queue(cpu_device(), {}));
  return *queue;
}

std::mutex transfer_mutex;

auto& transfer_queues() {
  static auto& queues = *new std::map<const device*, std::shared_ptr<command_queue>>;
  return queues;
}

} // namespace

void report_transfer_errors() {
  const std::scoped_lock lock(transfer_mutex);
  for (const auto& [where, queue] : transfer_queues())
    if (queue) report_errors(*queue);
}

command_queue& transfer_queue(const device& where) {
  const std::scoped_lock lock(transfer_mutex);
  std::shared_ptr<command_queue>& queue = transfer_queues()[&where];
  if (!queue)
    queue = make_queue(
        where, {.handler = [](const sycl::exception_list& errors) { std::rethrow_exception(*errors.begin()); }});
  return *queue;
}

void transfer_now(const device& where, action work) {
  const command_ptr transfer = submit(transfer_queue(where), std::move(work));
  wait(*transfer);
  report_errors(*transfer);
}

void release_after(std::vector<std::shared_ptr<const void>> memory, std::span<const command_ptr> users) {
  for (const command_ptr& user : users)
    if (const std::shared_ptr<recorder> graph = place_of(*user).owner) return graph->keep(std::move(memory));
  if (std::ranges::all_of(users, [](const command_ptr& user) { return status(*user) == command_status::complete; }))
    return;
  submit(release_queue(), host_action{[memory = std::move(memory)]() mutable { memory.clear(); }}, users);
}

std::shared_ptr<std::byte> allocate_patiently(const device& where, std::size_t bytes) {
  try {
    return allocate_temporary(where, bytes);
  } catch (const sycl::exception&) {
    if (bytes > where.global_memory_bytes) throw;
    wait(release_queue());
    return allocate_temporary(where, bytes);
  }
}

} // namespace falx::detail
