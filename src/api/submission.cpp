// Orders a command group among the other users of its buffers.
#include "api/command_group.hpp"
#include "api/graph/runner.hpp"
#include "api/service_queues.hpp"

#include <algorithm>
#include <set>

namespace falx::detail {
namespace {

/// Needs the locks of the buffers.
command_ptr submit_in_order(const queue_state& queue, action&& work, std::vector<command_ptr>& after,
                            std::span<const requirement> requirements, std::vector<stream_memory> streams) {
  after.reserve(after.size() + (2 * requirements.size()));
  for (const requirement& needed : requirements) needed.buffer->storage->prepare(needed.use, after);
  std::ranges::sort(after);
  after.erase(std::ranges::unique(after).begin(), after.end());
  command_ptr command = streams.empty() ? submit(*queue.commands, std::move(work), after)
                                        : submit_with_streams(queue, std::move(work), after, std::move(streams));
  for (const requirement& needed : requirements) needed.buffer->storage->record_command(needed.use, command, after);
  return command;
}

bool has_program_mutex(const requirement& needed) { return needed.buffer->storage->program_mutex() != nullptr; }

/// property::buffer::use_mutex. A host task holds the mutexes from before the program's memory is read until the
/// results are back in it, since the thread that locks a std::mutex must unlock it.
command_ptr submit_under_mutexes(const queue_state& queue, action&& work, std::vector<command_ptr>& after,
                                 std::span<const requirement> requirements, std::vector<stream_memory> streams) {
  std::set<std::mutex*> mutexes; // in one order for all commands
  std::vector<std::pair<buffer_storage*, buffer_use>> on_host;
  for (const requirement& needed : requirements) {
    buffer_storage& storage = *needed.buffer->storage;
    if (!has_program_mutex(needed)) {
      storage.prepare(needed.use, after);
      continue;
    }
    mutexes.insert(storage.program_mutex());
    on_host.emplace_back(&storage, needed.buffer->use_of_all(sycl::access_mode::read_write, cpu_device()));
    storage.prepare(on_host.back().second, after);
  }
  // The mutexes are taken only when the command waits for nothing else, or an earlier one might wait for them.
  const command_ptr may_start = submit(*queue.commands, {}, after);

  const command_ptr locked = make_user_event();
  for (const auto& [storage, use] : on_host) storage->record_user_event(use, locked);
  command_ptr command;
  try {
    command = submit_in_order(queue, std::move(work), after, requirements, std::move(streams));
  } catch (...) {
    complete_user_event(*locked);
    throw;
  }
  std::vector<command_ptr> results{command};
  for (const auto& [storage, use] : on_host) storage->prepare(use, results);
  const auto hold = [mutexes, locked, results] {
    std::vector<std::unique_lock<std::mutex>> locks;
    locks.reserve(mutexes.size());
    for (std::mutex* each : mutexes) locks.emplace_back(*each);
    complete_user_event(*locked);
    for (const command_ptr& each : results) wait(*each);
  };
  const command_ptr holder = submit(transfer_queue(cpu_device()), host_action{hold}, {&may_start, 1});
  for (const auto& [storage, use] : on_host) storage->record_command(use, holder);
  return command;
}

} // namespace

command_ptr submit_with_buffers(const queue_state& queue, action&& work, std::vector<command_ptr>& after,
                                std::span<const requirement> requirements, std::vector<stream_memory> streams) {
  const buffer_locks locks(requirements);
  return std::ranges::any_of(requirements, has_program_mutex)
             ? submit_under_mutexes(queue, std::move(work), after, requirements, std::move(streams))
             : submit_in_order(queue, std::move(work), after, requirements, std::move(streams));
}

command_ptr submit_or_record(const queue_state& queue, action&& work, std::vector<command_ptr>& after,
                             group_extras& extras) {
  if (extras.graph && !extras.requirements.empty())
    fail(sycl::errc::invalid, "ext_oneapi_graph: the command group has accessors; make them in the graph's nodes");
  command_ptr command;
  if (const std::shared_ptr<recorder> graph = recorder_for(*queue.commands, after))
    command = dynamic_cast<group_recorder&>(*graph).record_group(*queue.commands, std::move(work), after, extras);
  else if (extras.graph)
    command = extras.graph->execute(queue, after);
  else
    command = submit_with_buffers(queue, std::move(work), after, extras.requirements, std::move(extras.streams));
  if (extras.on_submitted) extras.on_submitted(command);
  return command;
}

} // namespace falx::detail
