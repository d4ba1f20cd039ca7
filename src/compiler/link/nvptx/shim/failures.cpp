// Failures that have no way back: they print a message and stop the kernel, which libfalx reports as a fault.

/// The GPU's driver supplies it.
extern "C" void __assertfail(const char* message, const char* file, unsigned line, const char* function,
                             unsigned long character_size);

extern "C" [[gnu::weak, noreturn]] void __assert_fail(const char* message, const char* file, unsigned line,
                                                      const char* function) {
  __assertfail(message, file, line, function, 1);
  __builtin_trap();
}

extern "C" [[noreturn]] void abort() { __assert_fail("abort() was called", "", 0, "a kernel"); }

namespace std {

[[noreturn]] void terminate() { __assert_fail("std::terminate() was called", "", 0, "a kernel"); }

[[noreturn]] void __glibcxx_assert_fail(const char* file, int line, const char* function, const char* condition) {
  __assert_fail(condition, file, line, function);
}

} // namespace std
