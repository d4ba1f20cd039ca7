// The parts of <cstring> and <cstdio> that standard algorithms and plain kernels call.

using size_t = decltype(sizeof(0));

extern "C" {

int vprintf(const char* format, void* arguments);

int puts(const char* text) { return vprintf("%s\n", static_cast<void*>(&text)); }

int putchar(int letter) { return vprintf("%c", &letter) < 0 ? -1 : letter; }

void* memcpy(void* to, const void* from, size_t bytes) { return __builtin_memcpy(to, from, bytes); }

void* memmove(void* to, const void* from, size_t bytes) { return __builtin_memmove(to, from, bytes); }

void* memset(void* to, int value, size_t bytes) { return __builtin_memset(to, value, bytes); }

int memcmp(const unsigned char* left, const unsigned char* right, size_t bytes) {
  for (size_t i = 0; i < bytes; ++i)
    if (left[i] != right[i]) return left[i] - right[i];
  return 0;
}

const unsigned char* memchr(const unsigned char* text, int value, size_t bytes) {
  for (size_t i = 0; i < bytes; ++i)
    if (text[i] == static_cast<unsigned char>(value)) return text + i;
  return nullptr;
}

size_t strlen(const char* text) {
  size_t length = 0;
  while (text[length] != 0) ++length;
  return length;
}

int strncmp(const unsigned char* left, const unsigned char* right, size_t limit) {
  for (size_t i = 0; i < limit; ++i)
    if (left[i] != right[i] || left[i] == 0) return left[i] - right[i];
  return 0;
}

int strcmp(const unsigned char* left, const unsigned char* right) { return strncmp(left, right, ~size_t{0}); }
}
