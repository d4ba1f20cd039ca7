// How the device link fails: with the kernel and the line, whatever goes wrong.
#pragma once

#include "compiler/link/module.hpp"

#include <map>

namespace falx::detail::device_link {

/// Prints the error and exits.
[[noreturn]] void fail(const llvm::Twine& message);

/// "kernel 'scale'", or "SYCL_EXTERNAL function 'next()'".
std::string title_of(const llvm::Function& entry);

/// The place in the user's own code that leads from an entry to `instruction`; failing that, the entry's.
std::string position_of(const llvm::Instruction* instruction, const llvm::Function& entry, const reach& reached);

/// From now on LLVM's warnings and errors are printed as those of falx++.
void handle_messages(llvm::LLVMContext& context);

/// From now on an error in a module without line numbers prints nothing, and exits with driver::needs_lines.
void ask_for_lines_on_error();

/// To be called before an error in `module` is printed.
void require_lines(const llvm::Module& module);

/// While it lives, an error or a crash of LLVM on this thread is reported for the entry whose code was being compiled.
class compiler_guard {
public:
  compiler_guard(llvm::Module& module, image_kind kind);
  compiler_guard(const compiler_guard&) = delete;
  compiler_guard& operator=(const compiler_guard&) = delete;
  ~compiler_guard();

  /// `function` is a symbol, or empty if it is not known.
  [[noreturn]] void report(llvm::StringRef function, const std::string& position, llvm::StringRef cause) const;

private:
  struct culprit {
    std::string title;
    std::string position;
  };

  const llvm::Module& m_module;
  std::map<std::string, culprit, std::less<>> m_culprits; ///< by symbol
};

} // namespace falx::detail::device_link
