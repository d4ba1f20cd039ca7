#pragma once

#include "api/buffer_state.hpp"

#include <falx/algorithm/call.hpp>

#include <exception>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

namespace falx::detail::algo {

struct call::state {
  struct write_back {
    std::size_t count;
    unsigned output; ///< the number of the open_output() that it belongs to, or 0
    std::function<void(std::size_t count)> run;
  };

  state() = default;
  state(const state&) = delete;
  state& operator=(const state&) = delete;

  /// The work must be complete.
  ~state() {
    while (!kept.empty()) kept.pop_back();
    if (leases_end) complete_user_event(*leases_end);
  }

  const device* where = &cpu_device();
  std::optional<sycl::queue> queue; ///< with `context`, for a device policy
  std::optional<pattern_context> context;
  deferral* deferred = nullptr;
  bool checked = false;
  int exceptions = std::uncaught_exceptions();

  std::vector<std::shared_ptr<void>> kept;
  std::vector<requirement> leases;
  std::size_t leases_taken = 0;
  command_ptr leases_end;
  std::vector<write_back> write_backs; ///< run last to first
  unsigned outputs_opened = 0;
  unsigned outputs_closed = 0;
};

} // namespace falx::detail::algo
