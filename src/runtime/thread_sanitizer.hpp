// Tells ThreadSanitizer, in a program that has it, of orderings in code that was not built for it: libfalx and TBB.
#pragma once

extern "C" [[gnu::weak]] void __tsan_release(void*);
extern "C" [[gnu::weak]] void __tsan_acquire(void*);

namespace falx::detail {

/// What this thread has done comes before whatever follows a later happens_after(key).
inline void happens_before(void* key) {
  if (__tsan_release != nullptr) __tsan_release(key);
}

inline void happens_after(void* key) {
  if (__tsan_acquire != nullptr) __tsan_acquire(key);
}

} // namespace falx::detail
