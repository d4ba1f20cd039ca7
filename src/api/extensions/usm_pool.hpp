// The blocks of one memory_pool.
//
//   reserved --take()--> in use --release_behind()--> pending --its command is complete--> idle --over the threshold-->
//   freed
//
// A pending block serves the next request of the in-order queue that freed it, and an idle one serves any.
#pragma once

#include "runtime/memory/block_cache.hpp"

#include <falx/api/internals.hpp>

#include <cstddef>
#include <cstdint>
#include <list>
#include <map>
#include <memory>
#include <mutex>

namespace falx::detail {

struct pool_settings {
  sycl::context context;
  sycl::device where;
  sycl::usm::alloc kind;
  std::size_t threshold = 0;
  std::size_t maximum = SIZE_MAX;
  bool zeroes = false;
  memory_block region{}; ///< the program's memory, if the pool is to use no other
};

/// Any thread may call it.
class usm_pool {
public:
  static std::shared_ptr<usm_pool> make(pool_settings settings);

  explicit usm_pool(pool_settings settings);
  usm_pool(const usm_pool&) = delete;
  usm_pool& operator=(const usm_pool&) = delete;

  /// Does not wait: pending blocks are freed after their commands.
  ~usm_pool();

  const pool_settings& settings() const { return m_settings; }

  /// `in_order` is the queue that the memory is for, if that is in order, and otherwise null. Throws
  /// errc::memory_allocation.
  memory_block take(std::size_t bytes, const command_queue* in_order);

  void release_behind(memory_block block, command_ptr last_user, const command_queue* in_order);

  struct sizes {
    std::size_t threshold;
    std::size_t reserved;
    std::size_t used;
  };
  sizes measure();

  void raise_threshold(std::size_t bytes);

  /// Frees what is not in use, whatever the threshold. False if there was nothing.
  bool release_idle();

private:
  struct pending_block {
    memory_block block;
    command_ptr last_user;
    const command_queue* in_order; ///< its command keeps it alive
  };

  // These need the lock.
  memory_block reuse(std::size_t bytes, const command_queue* in_order);
  void collect(bool asks_driver);
  bool trim(std::size_t limit);
  memory_block carve(std::size_t bytes);
  void free_block(memory_block block);

  memory_block reserve(std::size_t bytes);

  const pool_settings m_settings;
  std::mutex m_mutex;
  std::size_t m_threshold;
  std::size_t m_reserved = 0;
  std::list<pending_block> m_pending; ///< oldest first
  std::multimap<std::size_t, std::byte*> m_idle;
  std::size_t m_idle_bytes = 0;
  std::map<std::byte*, std::size_t> m_gaps; ///< of the region
};

} // namespace falx::detail
