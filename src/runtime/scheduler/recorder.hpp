// Where the commands of a queue go while it records a command graph.
#pragma once

#include <falx/runtime/queue.hpp>

#include <cstddef>
#include <memory>
#include <span>
#include <vector>

namespace falx::detail {

class recorder {
public:
  virtual ~recorder() = default;

  /// Takes the place of submit(), and gives a result of make_recorded_command().
  virtual command_ptr record(command_queue& queue, action work, std::span<const command_ptr> after) = 0;

  /// Holds memory that recorded commands use, for as long as they can run.
  virtual void keep(std::vector<std::shared_ptr<const void>> memory) = 0;

  /// `queue` is not recording, and was given a command that follows one of this recording. Makes it record, or throws.
  virtual void draw_in(command_queue& queue) = 0;
};

/// Null unless `queue` is recording.
std::shared_ptr<recorder> recorder_of(command_queue& queue);

/// Where a command of `queue` that follows `after` is recorded. Null if it is to run.
std::shared_ptr<recorder> recorder_for(command_queue& queue, std::span<const command_ptr> after);

/// Null ends the recording. The queue does not keep `next` alive.
void set_recorder(command_queue& queue, const std::shared_ptr<recorder>& next);

bool records_into(command_queue& queue, const recorder& candidate);

/// What stands for the node at `place` in events and in lists of dependencies.
command_ptr make_recorded_command(std::weak_ptr<recorder> owner, std::size_t place);

struct recorded_place {
  std::shared_ptr<recorder> owner; ///< null if the command was not recorded, or its graph is gone
  std::size_t place;
};
recorded_place place_of(const command& subject);

} // namespace falx::detail
