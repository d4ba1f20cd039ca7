#include "compiler/link/diagnostics.hpp"

#include "compiler/driver/link_status.hpp"

#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/DiagnosticPrinter.h>
#include <llvm/Support/PrettyStackTrace.h>
#include <llvm/Support/Signals.h>

#include <mutex>

namespace falx::detail::device_link {
namespace {

bool may_ask_for_lines = false;
thread_local const compiler_guard* current_guard = nullptr;

/// Other threads may be at work, so static objects must stay.
[[noreturn]] void leave(int status) { std::_Exit(status); }

/// The symbol of a kernel that has no description spells a tag, whose first template argument is the kernel's name.
std::string name_in_symbol(llvm::StringRef symbol) {
  const std::string text = llvm::demangle(symbol);
  const std::size_t open = text.find('<');
  int depth = 0;
  for (std::size_t i = open; i < text.size(); ++i) {
    if (depth == 1 && (text[i] == ',' || text[i] == '>')) return text.substr(open + 1, i - open - 1);
    if (text[i] == '<' || text[i] == '(') ++depth;
    if (text[i] == '>' || text[i] == ')') --depth;
  }
  return text;
}

/// The innermost of the inlined frames that is not in a library's header, or an empty string.
std::string user_position(const llvm::DILocation* frame) {
  for (; frame != nullptr; frame = frame->getInlinedAt()) {
    const llvm::StringRef file = frame->getFilename();
    if (frame->getLine() != 0 && !file.contains("include/falx/") && !file.contains("include/c++/"))
      return (file + ":" + llvm::Twine(frame->getLine()) + ":" + llvm::Twine(frame->getColumn())).str();
  }
  return {};
}

/// The back end's pass manager keeps a line such as "Running pass 'x' on function '@f'", for crashes.
std::string function_in_back_end() {
  std::string text;
  llvm::raw_string_ostream out(text);
  for (const auto* entry = static_cast<const llvm::PrettyStackTraceEntry*>(llvm::SavePrettyStackState());
       entry != nullptr; entry = entry->getNextEntry())
    entry->print(out);
  return llvm::StringRef(text).split("on function '@").second.split('\'').first.trim('"').str();
}

[[noreturn]] void give_up(llvm::StringRef cause) {
  if (current_guard == nullptr) fail(cause);
  current_guard->report(function_in_back_end(), {}, cause);
}

void on_diagnostic(const llvm::DiagnosticInfo* diagnostic, void*) {
  // As for nvcc, `#pragma unroll` is a hint. Programs put it on any loop, and LLVM's complaint would name no line.
  if (llvm::isa<llvm::DiagnosticInfoOptimizationFailure>(diagnostic)) return;
  std::string text;
  llvm::raw_string_ostream out(text);
  llvm::DiagnosticPrinterRawOStream printer(out);
  diagnostic->print(printer);
  if (diagnostic->getSeverity() == llvm::DS_Warning) llvm::errs() << "falx++: warning: " << text << '\n';
  if (diagnostic->getSeverity() != llvm::DS_Error) return;
  const auto* unsupported = llvm::dyn_cast<llvm::DiagnosticInfoUnsupported>(diagnostic);
  if (unsupported == nullptr || current_guard == nullptr) give_up(text);
  current_guard->report(unsupported->getFunction().getName(),
                        unsupported->isLocationAvailable() ? unsupported->getLocationStr() : "",
                        unsupported->getMessage().str());
}

} // namespace

void fail(const llvm::Twine& message) {
  llvm::errs() << "falx++: error: " << message << '\n';
  leave(1);
}

std::string title_of(const llvm::Function& entry) {
  if (!is_kernel(entry)) return "SYCL_EXTERNAL function '" + llvm::demangle(entry.getName()) + "'";
  const llvm::Attribute title = entry.getFnAttribute("falx-title");
  return "kernel '" + (title.isValid() ? title.getValueAsString().str() : name_in_symbol(entry.getName())) + "'";
}

std::string position_of(const llvm::Instruction* instruction, const llvm::Function& entry, const reach& reached) {
  // One that the compiler has made up, or merged from several, has no line. Another of its block is the next best.
  while (instruction != nullptr && (!instruction->getDebugLoc() || instruction->getDebugLoc().getLine() == 0) &&
         instruction->getPrevNode() != nullptr)
    instruction = instruction->getPrevNode();
  for (; instruction != nullptr; instruction = reached.lookup(instruction->getFunction()))
    if (std::string position = user_position(instruction->getDebugLoc()); !position.empty()) return position;
  const llvm::StringRef declared = entry.getFnAttribute("falx-position").getValueAsString();
  return declared.empty() ? entry.getParent()->getSourceFileName() : declared.str();
}

void handle_messages(llvm::LLVMContext& context) { context.setDiagnosticHandlerCallBack(on_diagnostic, nullptr, true); }

void ask_for_lines_on_error() { may_ask_for_lines = true; }

void require_lines(const llvm::Module& module) {
  if (may_ask_for_lines && module.debug_compile_units().empty()) leave(driver::needs_lines);
}

compiler_guard::compiler_guard(llvm::Module& module, image_kind kind) : m_module(module) {
  static std::once_flag installed;
  std::call_once(installed, [] {
    llvm::install_fatal_error_handler([](void*, const char* reason, bool) { give_up(reason); });
    llvm::sys::AddSignalHandler([](void*) { give_up("LLVM crashed"); }, nullptr);
  });
  for (const llvm::Function& entry : module) {
    if (!is_entry(entry, kind)) continue;
    const reach reached = reachable_from(entry);
    for (const auto& [used, user] : reached)
      if (llvm::isa<llvm::Function>(used))
        m_culprits.try_emplace(used->getName().str(), title_of(entry), position_of(user, entry, reached));
  }
  current_guard = this;
}

compiler_guard::~compiler_guard() { current_guard = nullptr; }

void compiler_guard::report(llvm::StringRef function, const std::string& position, llvm::StringRef cause) const {
  require_lines(m_module);
  const auto found = m_culprits.find(function);
  const culprit blamed = found != m_culprits.end() ? found->second : culprit{"a kernel", m_module.getSourceFileName()};
  llvm::errs() << (position.empty() ? blamed.position : position) << ": error: " << blamed.title
               << " cannot be compiled for the GPU: " << cause.trim() << "; --falx-targets=cpu builds it for the CPU\n";
  leave(1);
}

} // namespace falx::detail::device_link
