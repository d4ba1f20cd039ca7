#include "compiler/driver/messages.hpp"

#include <iostream>
#include <sstream>

namespace falx::detail::driver {
namespace {

/// The first line of a diagnostic. Its notes, and the source that it quotes with a margin, follow it.
bool is_headline(const std::string& line) {
  return !line.starts_with(' ') && line.find("note: ") == std::string::npos &&
         (line.find("warning: ") != std::string::npos || line.find("error: ") != std::string::npos ||
          line.find("remark: ") != std::string::npos);
}

} // namespace

void message_filter::print_new(const fs::path& log) {
  std::istringstream lines(read_file(log));
  fs::remove(log);
  std::set<std::string> headlines; // instances of a template repeat one, with other notes
  std::string inclusions;          // these come before the line that they are about
  bool is_repeat = false;
  bool has_repeats = false;
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with("In file included from ")) {
      inclusions += line + '\n';
      continue;
    }
    if (is_headline(line)) {
      is_repeat = m_seen.contains(line);
      has_repeats |= is_repeat;
      headlines.insert(line);
    }
    const bool is_total = line.ends_with(" generated.");
    if (is_total ? !has_repeats : !is_repeat) std::cerr << inclusions << line << '\n';
    if (is_total) is_repeat = false; // another tool may follow
    inclusions.clear();
  }
  m_seen.merge(headlines);
}

void message_filter::run(const arguments& command) {
  const int status = run_logged(command, m_log);
  print_new(m_log);
  if (status != 0) throw tool_failure{status};
}

} // namespace falx::detail::driver
