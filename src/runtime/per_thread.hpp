#pragma once

#include <pthread.h>

namespace falx::detail {

/// This thread's `T`, one for each `Tag`. Unlike a thread_local object it outlives the program's own thread_local and
/// static objects, whose destructors may run kernels: the C library destroys its keys' values last, and the main
/// thread's never.
template <class T, class Tag = T> T& per_thread() {
  [[gnu::tls_model("initial-exec")]] static constinit thread_local T* own = nullptr;
  if (own == nullptr) [[unlikely]] {
    static const pthread_key_t key = [] {
      pthread_key_t made{};
      pthread_key_create(&made, [](void* object) {
        own = nullptr;
        delete static_cast<T*>(object);
      });
      return made;
    }();
    own = new T();
    pthread_setspecific(key, own);
  }
  return *own;
}

} // namespace falx::detail
