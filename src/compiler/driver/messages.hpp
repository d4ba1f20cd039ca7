// Most of a file is the same in every pass, and so are its warnings. The user sees each once.
#pragma once

#include "compiler/driver/process.hpp"

#include <set>

namespace falx::detail::driver {

class message_filter {
public:
  /// `log` is a free name for a file.
  explicit message_filter(fs::path log) : m_log(std::move(log)) {}

  /// Prints the messages in `log`, but for diagnostics that an earlier log has had, and empties it.
  void print_new(const fs::path& log);

  /// Runs a command, and prints its new messages. Throws tool_failure if it fails.
  void run(const arguments& command);

private:
  fs::path m_log;
  std::set<std::string> m_seen;
};

} // namespace falx::detail::driver
