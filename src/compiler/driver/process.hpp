// Starts tools with an argument vector, and leaves nothing behind when they fail or the user interrupts.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include <sys/types.h>

namespace falx::detail::driver {

namespace fs = std::filesystem;
using arguments = std::vector<std::string>;

inline arguments& operator+=(arguments& left, const arguments& right) {
  left.insert(left.end(), right.begin(), right.end());
  return left;
}

inline arguments operator+(arguments left, const arguments& right) { return std::move(left += right); }

/// Thrown when a tool has failed and has said why itself.
struct tool_failure {
  int status;
};

/// Prints each command from now on.
void echo_commands();

/// From now on a signal that would end this program ends the running tools, so that the stack unwinds.
void catch_interrupts();

/// Ends this program by the signal that catch_interrupts() held back, if there was one.
void deliver_interrupt();

/// Commands that run one after the other in the background, until one fails. The destructor stops them.
class background_job {
public:
  /// The messages of the commands are added to the file `log`.
  background_job(const std::vector<arguments>& commands, const fs::path& log);
  background_job(const background_job&) = delete;
  background_job& operator=(const background_job&) = delete;
  ~background_job();

  /// Waits, and returns the exit status of the last command that ran.
  int finish();

private:
  pid_t m_process;
};

/// Runs a command to its end, with its output in the file `log` if one is given. Throws tool_failure if it fails.
void run(const arguments& command, const fs::path& log = {});

/// Runs a command to its end, adds its messages to the file `log`, and returns its exit status.
int run_logged(const arguments& command, const fs::path& log);

/// The program `name` as a shell would find it, or an empty path.
fs::path find_program(const std::string& name);

std::string read_file(const fs::path& file);

/// Removes a file, unless the work that makes it was finished.
struct unfinished_file {
  fs::path file;
  ~unfinished_file() {
    std::error_code ignored;
    if (fs::is_regular_file(file, ignored)) fs::remove(file, ignored);
  }
};

/// A fresh folder that goes with this object.
class temporary_folder {
public:
  temporary_folder();
  temporary_folder(const temporary_folder&) = delete;
  temporary_folder& operator=(const temporary_folder&) = delete;
  ~temporary_folder();

  fs::path operator/(const fs::path& name) const { return m_path / name; }

private:
  fs::path m_path;
};

} // namespace falx::detail::driver
