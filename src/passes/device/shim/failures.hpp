// Failures that have no way back: they print a message and stop the kernel, which libfalx reports as a fault.
#pragma once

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

// Functions such as std::array::at reach these only when they are misused.
#define FALX_DETAIL_THROWER(name, ...)                                                                                 \
  [[noreturn]] void __throw_##name(__VA_ARGS__) { __assert_fail("std::" #name " was thrown", "", 0, "a kernel"); }
FALX_DETAIL_THROWER(bad_alloc)
FALX_DETAIL_THROWER(bad_array_new_length)
FALX_DETAIL_THROWER(bad_cast)
FALX_DETAIL_THROWER(bad_function_call)
FALX_DETAIL_THROWER(domain_error, const char*)
FALX_DETAIL_THROWER(invalid_argument, const char*)
FALX_DETAIL_THROWER(length_error, const char*)
FALX_DETAIL_THROWER(logic_error, const char*)
FALX_DETAIL_THROWER(out_of_range, const char*)
FALX_DETAIL_THROWER(out_of_range_fmt, const char*, ...)
FALX_DETAIL_THROWER(overflow_error, const char*)
FALX_DETAIL_THROWER(range_error, const char*)
FALX_DETAIL_THROWER(runtime_error, const char*)
FALX_DETAIL_THROWER(underflow_error, const char*)
#undef FALX_DETAIL_THROWER

} // namespace std
