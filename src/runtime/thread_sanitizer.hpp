// Tells ThreadSanitizer, in a program that has it, of orderings in code that was not built for it: libfalx and TBB.
#pragma once

#include <cstddef>
#include <memory>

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

/// For std::allocate_shared, where the program's code counts owners too. The sanitizer sees the program's decrements
/// and the release of the memory, but not the last decrement, in libfalx, which orders the two.
template <class T> struct counted_allocator : std::allocator<T> {
  template <class Other> struct rebind {
    using other = counted_allocator<Other>;
  };
  using std::allocator<T>::allocator;

  void deallocate(T* block, std::size_t count) {
    happens_after(reinterpret_cast<void**>(block) + 1); // the count of owners follows the address of the vtable
    std::allocator<T>::deallocate(block, count);
  }
};

} // namespace falx::detail
