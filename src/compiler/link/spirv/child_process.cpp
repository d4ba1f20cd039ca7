// Keeps a failure of LLVM from taking the other kernels with it.
#include "compiler/link/diagnostics.hpp"
#include "compiler/link/spirv/stages.hpp"

#include <llvm/ADT/SmallString.h>
#include <llvm/Support/Errno.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Signals.h>

#include <array>

#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

namespace falx::detail::device_link::spirv {
namespace {

constexpr int refused = 3;
constexpr time_t most_seconds = 600; ///< of processor time for one task: the back end has loops that never end

int answer_file = -1; ///< in a child. A null follows each result, and the reason for giving up comes last

void answer(const llvm::Twine& text) { llvm::raw_fd_ostream(answer_file, false) << text; }

[[noreturn]] void serve(std::size_t first, std::size_t count, llvm::function_ref<std::string(std::size_t)> work) {
  llvm::sys::unregisterHandlers();
  llvm::remove_fatal_error_handler();
  llvm::install_fatal_error_handler([](void*, const char* reason, bool) {
    refuse("LLVM cannot translate it to SPIR-V (" + llvm::StringRef(reason).trim().take_front(200) + ")");
  });
  const rlimit no_core{0, 0};
  setrlimit(RLIMIT_CORE, &no_core);
  for (std::size_t task = first; task < count; ++task) {
    const itimerval time{{0, 0}, {most_seconds, 0}};
    setitimer(ITIMER_PROF, &time, nullptr);
    answer(work(task) + '\0');
  }
  std::_Exit(0);
}

} // namespace

void refuse(const llvm::Twine& reason) {
  answer(reason);
  std::_Exit(refused);
}

std::vector<outcome> in_child_processes(std::size_t count, llvm::function_ref<std::string(std::size_t)> work) {
  std::vector<outcome> outcomes;
  while (outcomes.size() < count) {
    std::array<int, 2> ends{};
    const pid_t child = pipe(ends.data()) == 0 ? fork() : -1;
    if (child < 0) fail("cannot start a process: " + llvm::errnoAsErrorCode().message());
    if (child == 0) {
      answer_file = ends[1];
      serve(outcomes.size(), count, work);
    }
    close(ends[1]);
    llvm::SmallString<0> text;
    if (llvm::Error error = llvm::sys::fs::readNativeFileToEOF(ends[0], text)) fail(llvm::toString(std::move(error)));
    close(ends[0]);
    int status = 0;
    llvm::sys::RetryAfterSignal(-1, waitpid, child, &status, 0);

    llvm::SmallVector<llvm::StringRef> answers;
    text.str().split(answers, '\0');
    for (const llvm::StringRef each : llvm::drop_end(answers)) outcomes.push_back({true, each.str()});
    const bool has_refused = WIFEXITED(status) && WEXITSTATUS(status) == refused;
    if (outcomes.size() < count)
      outcomes.push_back({false, has_refused ? answers.back().str() : "LLVM crashed as it translated it to SPIR-V"});
  }
  return outcomes;
}

} // namespace falx::detail::device_link::spirv
