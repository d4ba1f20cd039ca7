// Keeps a failure of LLVM from taking the other kernels with it.
#include "compiler/link/diagnostics.hpp"
#include "compiler/link/spirv/stages.hpp"

#include <llvm/Support/Errno.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Signals.h>

#include <array>

#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

namespace falx::detail::device_link::spirv {
namespace {

constexpr int refused = 3;
constexpr rlim_t most_seconds = 600; ///< of processor time: the back end has loops that some input never leaves

int answer_file = -1; ///< in a child

[[noreturn]] void answer(const llvm::Twine& text, int status) {
  llvm::raw_fd_ostream(answer_file, true) << text;
  std::_Exit(status);
}

} // namespace

void refuse(const llvm::Twine& reason) { answer(reason, refused); }

llvm::Expected<std::string> in_child_process(llvm::function_ref<std::string()> work) {
  std::array<int, 2> ends{};
  const pid_t child = pipe(ends.data()) == 0 ? fork() : -1;
  if (child < 0) fail("cannot start a process: " + llvm::errnoAsErrorCode().message());
  if (child == 0) {
    answer_file = ends[1];
    llvm::sys::unregisterHandlers();
    llvm::remove_fatal_error_handler();
    llvm::install_fatal_error_handler([](void*, const char* reason, bool) {
      refuse("LLVM cannot translate it to SPIR-V (" + llvm::StringRef(reason).trim().take_front(200) + ")");
    });
    const rlimit no_core{0, 0};
    const rlimit time{most_seconds, most_seconds};
    setrlimit(RLIMIT_CORE, &no_core);
    setrlimit(RLIMIT_CPU, &time);
    answer(work(), 0);
  }
  close(ends[1]);
  llvm::SmallString<0> text;
  if (llvm::Error error = llvm::sys::fs::readNativeFileToEOF(ends[0], text)) fail(llvm::toString(std::move(error)));
  close(ends[0]);
  int status = 0;
  llvm::sys::RetryAfterSignal(-1, waitpid, child, &status, 0);
  if (WIFEXITED(status) && WEXITSTATUS(status) == 0) return text.str().str();
  if (!WIFEXITED(status) || WEXITSTATUS(status) != refused) text = "LLVM crashed as it translated it to SPIR-V";
  return llvm::createStringError(text);
}

} // namespace falx::detail::device_link::spirv
