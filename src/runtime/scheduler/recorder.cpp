#include "runtime/scheduler/recorder.hpp"

#include "runtime/scheduler/graph.hpp"

#include <utility>

namespace falx::detail {

std::shared_ptr<recorder> recorder_of(command_queue& queue) {
  if (!queue.is_recording) return nullptr;
  const std::scoped_lock lock(queue.mutex);
  return queue.recording.lock();
}

std::shared_ptr<recorder> recorder_for(command_queue& queue, std::span<const command_ptr> after) {
  if (auto own = recorder_of(queue)) return own;
  for (const command_ptr& earlier : after) {
    if (!earlier || earlier->current() != phase::recorded) continue;
    auto other = earlier->recorded_in.lock();
    if (!other)
      fail(sycl::errc::invalid, "submit: the command depends on an event that was recorded into a command graph, and "
                                "that graph is gone; depend on the event of the graph's execution");
    other->draw_in(queue);
    return other;
  }
  return nullptr;
}

void set_recorder(command_queue& queue, const std::shared_ptr<recorder>& next) {
  const std::scoped_lock lock(queue.mutex);
  queue.is_recording = next != nullptr;
  queue.recording = next;
  queue.recording_address = next.get();
}

bool records_into(command_queue& queue, const recorder& candidate) {
  const std::scoped_lock lock(queue.mutex);
  return queue.recording_address == &candidate;
}

command_ptr make_recorded_command(std::weak_ptr<recorder> owner, std::size_t place) {
  auto made = std::make_shared<command>();
  made->recorded_in = std::move(owner);
  made->number = place;
  made->enter(phase::recorded);
  return made;
}

recorded_place place_of(const command& subject) { return {subject.recorded_in.lock(), subject.number}; }

} // namespace falx::detail
