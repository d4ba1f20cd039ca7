// The parts of <cstring> that standard algorithms and plain kernels call.

using size_t = decltype(sizeof(0));

extern "C" {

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

size_t strnlen(const char* text, size_t limit) {
  size_t length = 0;
  while (length < limit && text[length] != 0) ++length;
  return length;
}

const char* strchr(const char* text, int letter) {
  for (; *text != static_cast<char>(letter); ++text)
    if (*text == 0) return nullptr;
  return text;
}

const char* strrchr(const char* text, int letter) {
  for (size_t end = strlen(text) + 1; end > 0; --end)
    if (text[end - 1] == static_cast<char>(letter)) return text + end - 1;
  return nullptr;
}

char* strcpy(char* to, const char* from) { return static_cast<char*>(memcpy(to, from, strlen(from) + 1)); }

char* strncpy(char* to, const char* from, size_t room) {
  const size_t length = strnlen(from, room);
  memset(to + length, 0, room - length);
  return static_cast<char*>(memcpy(to, from, length));
}

int strncmp(const unsigned char* left, const unsigned char* right, size_t limit) {
  for (size_t i = 0; i < limit; ++i)
    if (left[i] != right[i] || left[i] == 0) return left[i] - right[i];
  return 0;
}

int strcmp(const unsigned char* left, const unsigned char* right) { return strncmp(left, right, ~size_t{0}); }
}
