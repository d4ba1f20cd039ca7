// What prints through the GPU's driver.

extern "C" {
int vprintf(const char* format, void* arguments);
int puts(const char* text) { return vprintf("%s\n", static_cast<void*>(&text)); }
int putchar(int letter) { return vprintf("%c", &letter) < 0 ? -1 : letter; }
}

/// The GPU's driver supplies it.
extern "C" void __assertfail(const char* message, const char* file, unsigned line, const char* function,
                             unsigned long character_size);

/// It prints a message and stops the kernel, which libfalx reports as a fault.
extern "C" [[gnu::weak, noreturn]] void __assert_fail(const char* message, const char* file, unsigned line,
                                                      const char* function) {
  __assertfail(message, file, line, function, 1);
  __builtin_trap();
}
