#include "compiler/driver/process.hpp"

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <iomanip>
#include <iostream>
#include <sstream>

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

namespace falx::detail::driver {
namespace {

bool echo = false;
volatile std::sig_atomic_t interrupt = 0;
volatile std::sig_atomic_t awaited = 0;

void on_interrupt(int signal) {
  interrupt = signal;
  if (awaited != 0) kill(awaited, SIGTERM);
}

void print(const arguments& command) {
  if (!echo) return;
  for (const std::string& word : command) std::cerr << ' ' << std::quoted(word);
  std::cerr << '\n';
}

/// The exit status of a child, as a shell would give it.
int wait_for(pid_t process, const std::string& name) {
  awaited = process;
  if (interrupt != 0) kill(process, SIGTERM);
  int status = 0;
  waitpid(process, &status, 0);
  awaited = 0;
  if (WIFEXITED(status)) return WEXITSTATUS(status);
  if (interrupt == 0) std::cerr << "falx++: error: " << name << " ended: " << strsignal(WTERMSIG(status)) << '\n';
  return 128 + WTERMSIG(status);
}

/// `log` gets the standard output and error afresh; or only the errors, at its end.
int execute(const arguments& command, const fs::path& log, bool errors_only) {
  std::vector<char*> words;
  for (const std::string& word : command) words.push_back(const_cast<char*>(word.c_str()));
  words.push_back(nullptr);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  if (errors_only) {
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, log.c_str(), O_WRONLY | O_CREAT | O_APPEND, 0600);
  } else if (!log.empty()) {
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, log.c_str(), O_WRONLY | O_CREAT | O_TRUNC, 0600);
    posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
  }
  pid_t process = 0;
  const int error = posix_spawnp(&process, words[0], &actions, nullptr, words.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error == 0) return wait_for(process, command[0]);
  std::cerr << "falx++: error: cannot run " << command[0] << ": " << std::strerror(error) << '\n';
  return 127;
}

} // namespace

void echo_commands() { echo = true; }

void catch_interrupts() {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGPIPE})
    if (std::signal(signal, on_interrupt) == SIG_IGN) std::signal(signal, SIG_IGN);
}

void deliver_interrupt() {
  if (interrupt == 0) return;
  std::signal(interrupt, SIG_DFL);
  std::raise(interrupt);
}

background_job::background_job(const std::vector<arguments>& commands, const fs::path& log) {
  for (const arguments& command : commands) print(command);
  m_process = fork();
  if (m_process < 0) throw std::system_error(errno, std::generic_category(), "cannot start a process");
  if (m_process > 0) return;

  for (const arguments& command : commands)
    if (const int status = execute(command, log, true); status != 0) _exit(status);
  _exit(0);
}

background_job::~background_job() {
  if (m_process == 0) return;
  kill(m_process, SIGTERM);
  waitpid(m_process, nullptr, 0);
}

int background_job::finish() {
  const int status = wait_for(m_process, "the device pass");
  m_process = 0;
  return status;
}

int run_logged(const arguments& command, const fs::path& log) {
  print(command);
  return execute(command, log, true);
}

void run(const arguments& command, const fs::path& log) {
  print(command);
  if (const int status = execute(command, log, false); status != 0) throw tool_failure{status};
}

fs::path find_program(const std::string& name) {
  const auto runs = [](const fs::path& file) { return access(file.c_str(), X_OK) == 0 && fs::is_regular_file(file); };
  if (name.find('/') != std::string::npos) return runs(name) ? name : "";
  const char* path = std::getenv("PATH");
  std::istringstream folders(path != nullptr ? path : "/usr/bin:/bin");
  for (std::string folder; std::getline(folders, folder, ':');)
    if (runs(fs::path(folder) / name)) return fs::absolute(fs::path(folder) / name);
  return {};
}

std::string read_file(const fs::path& file) {
  std::ostringstream text;
  text << std::ifstream(file).rdbuf();
  return std::move(text).str();
}

temporary_folder::temporary_folder() {
  std::string name = fs::temp_directory_path() / "falx-XXXXXX";
  if (mkdtemp(name.data()) == nullptr)
    throw std::system_error(errno, std::generic_category(), "cannot create " + name + " (TMPDIR chooses the place)");
  m_path = name;
}

temporary_folder::~temporary_folder() {
  std::error_code ignored;
  fs::remove_all(m_path, ignored);
}

} // namespace falx::detail::driver
