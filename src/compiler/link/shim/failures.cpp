// Failures of the standard library, as failed assertions.

extern "C" [[noreturn]] void __assert_fail(const char* message, const char* file, unsigned line, const char* function);

extern "C" [[noreturn]] void abort() { __assert_fail("abort() was called", "", 0, "a kernel"); }

namespace std {

[[noreturn]] void terminate() { __assert_fail("std::terminate() was called", "", 0, "a kernel"); }

[[noreturn]] void __glibcxx_assert_fail(const char* file, int line, const char* function, const char* condition) {
  __assert_fail(condition, file, line, function);
}

} // namespace std
