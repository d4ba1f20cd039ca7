// Unused blocks of memory, kept for the next request of about their size.
#pragma once

#include "runtime/process.hpp"

#include <falx/runtime/device.hpp>

#include <cstddef>
#include <list>
#include <map>
#include <memory>
#include <mutex>
#include <vector>

namespace falx::detail {

struct memory_block {
  std::byte* memory = nullptr;
  std::size_t bytes = 0;
};

/// Any thread may call it. It frees nothing itself.
class block_cache {
public:
  /// The smallest block of `least` to `most` bytes, if that has the alignment. Otherwise none.
  memory_block take(std::size_t least, std::size_t most, std::size_t alignment = 1);

  void give(memory_block unused);

  /// Takes the oldest blocks until at most `limit` bytes are left.
  std::vector<memory_block> trim(std::size_t limit);

  std::size_t bytes() const;

private:
  struct entry;
  using by_size = std::multimap<std::size_t, std::list<entry>::iterator>;
  struct entry {
    memory_block block;
    by_size::iterator place;
  };

  memory_block remove(std::list<entry>::iterator found);

  std::mutex& m_mutex = make_fork_safe_mutex();
  std::list<entry> m_oldest_first;
  by_size m_by_size;
  std::size_t m_bytes = 0;
};

/// One `T` for each device and `Tag`. It outlives the program's static objects.
template <class T, class Tag = T> T& per_device(const device& owner) {
  static std::mutex& mutex = make_fork_safe_mutex();
  static auto& all = *new std::map<const device*, T*>;
  std::unique_lock lock(mutex);
  if (const auto known = all.find(&owner); known != all.end()) return *known->second;
  lock.unlock(); // the constructor may take locks
  auto made = std::make_unique<T>();
  lock.lock();
  T*& place = all[&owner];
  if (place == nullptr) place = made.release();
  return *place;
}

} // namespace falx::detail
