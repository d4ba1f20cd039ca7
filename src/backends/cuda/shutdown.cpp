// The driver shuts down in exit handlers that it registers when it starts. exit() runs handlers last to first, so they
// would come before the destructor of every static object that is older than the first queue: a global buffer would
// lose its data. Starting the driver before the program's own constructors would cost every run, and break fork().
//
// So libfalx stands in front of the C library's __cxa_atexit, holds back the handlers that lie in the driver's
// libraries, and runs them as the last thing that it does. Every other handler passes through untouched. Where libfalx
// is not in the global scope, as in a Python module, the driver keeps its own order, and late uses of it are errors.
#include "backends/cuda/shutdown.hpp"

#include "runtime/process.hpp"

#include <dlfcn.h>
#include <link.h>

#include <atomic>
#include <bit>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <span>
#include <string_view>
#include <utility>

namespace falx::detail::cuda {
namespace {

struct exit_handler {
  void (*run)(void*);
  void* argument;
  unsigned generation;
  exit_handler* earlier;
};

// Plain and constant, since libraries register handlers before the constructors of libfalx have run.
constinit std::atomic<exit_handler*> held_back{nullptr};
constinit std::atomic<bool> is_closed{false};

void hold_back(void (*run)(void*), void* argument) {
  auto* added = new exit_handler{run, argument, process_generation(), held_back};
  while (!held_back.compare_exchange_weak(added->earlier, added)) {
  }
}

/// The path of the library that holds `address`, or an empty one. dladdr would also search all its symbols.
const char* library_at(const void* address) {
  struct search {
    std::uintptr_t address;
    const char* path = "";
  } state{std::bit_cast<std::uintptr_t>(address)};
  dl_iterate_phdr(
      [](dl_phdr_info* library, std::size_t, void* data) {
        auto& wanted = *static_cast<search*>(data);
        for (const ElfW(Phdr) & part : std::span(library->dlpi_phdr, library->dlpi_phnum))
          if (part.p_type == PT_LOAD && wanted.address - (library->dlpi_addr + part.p_vaddr) < part.p_memsz) {
            wanted.path = library->dlpi_name;
            return 1;
          }
        return 0;
      },
      &state);
  return state.path;
}

/// The driver, and the compiler of PTX that it loads.
bool is_driver(void* library) {
  const char* path = library_at(library);
  const char* slash = std::strrchr(path, '/');
  const std::string_view name = slash != nullptr ? slash + 1 : "";
  const bool matches = name.starts_with("libcuda.so") || name.starts_with("libnvidia-ptxjitcompiler.so");
  // Its handlers must still be there at exit, whoever closes it.
  return matches && dlopen(path, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE) != nullptr;
}

[[gnu::destructor(close_drivers_priority)]] void run_held_back() {
  is_closed = true;
  for (exit_handler* next = held_back.exchange(nullptr); next != nullptr; delete std::exchange(next, next->earlier))
    if (next->generation == process_generation()) next->run(next->argument);
}

void finish(void* context) {
  if (driver.context_set(static_cast<context_handle>(context)) == result::success) driver.context_wait();
}

} // namespace

// Twice: the first is in time even where the driver keeps its own order, and the second covers later destructors.
void finish_at_exit(context_handle context) {
  static const unsigned generation = process_generation();
  on_exit([](int, void* own) { generation == process_generation() ? finish(own) : void(); }, context);
  hold_back(finish, context);
}

} // namespace falx::detail::cuda

// A sanitizer calls this before it is ready, with no library. So that path runs no instrumented code, which rules out
// the members of std::atomic.
#ifdef __clang__
#define FALX_NOT_INSTRUMENTED [[clang::disable_sanitizer_instrumentation]]
#else
#define FALX_NOT_INSTRUMENTED [[gnu::no_sanitize("address", "thread")]]
#endif

// NOLINTNEXTLINE(bugprone-reserved-identifier)
extern "C" FALX_NOT_INSTRUMENTED int __cxa_atexit(void (*run)(void*), void* argument, void* library) noexcept {
  using namespace falx::detail::cuda;
  if (library != nullptr && !is_closed && is_driver(library)) {
    hold_back(run, argument);
    return 0;
  }
  static constinit void* known = nullptr;
  void* next = __atomic_load_n(&known, __ATOMIC_RELAXED);
  if (next == nullptr) next = dlsym(RTLD_NEXT, "__cxa_atexit");
  __atomic_store_n(&known, next, __ATOMIC_RELAXED);
  return reinterpret_cast<int (*)(void (*)(void*), void*, void*)>(next)(run, argument, library);
}
