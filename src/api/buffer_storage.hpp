// The memory of a buffer and of its sub-buffers: a copy for each device, which of them are valid, and who uses them.
#pragma once

#include "api/interval_map.hpp"

#include <falx/api/memory/buffer_state.hpp>

#include <cstdint>
#include <map>
#include <mutex>
#include <thread>
#include <vector>

namespace falx::detail {

/// What one command does with a buffer.
struct buffer_use {
  const device* where = nullptr; ///< the CPU stands for the host too
  byte_span region;              ///< orders the command: its whole buffer or sub-buffer
  byte_span touched;             ///< from its first element to its last
  byte_span reach;               ///< what it may read or write: `touched`, or the region
  bool discards = false;         ///< whether the old contents of `touched` are of no use
  bool writes = false;
};

/// All members need the lock, which std::scoped_lock can take.
class buffer_storage {
public:
  buffer_storage(const buffer_setup& setup, std::size_t bytes, bool must_use_host_pointer, std::mutex* program_mutex);
  buffer_storage(const buffer_storage&) = delete;
  buffer_storage& operator=(const buffer_storage&) = delete;

  /// Waits for the users if the program owns any of the memory. Otherwise the memory is freed after them.
  ~buffer_storage();

  void lock() { m_mutex.lock(); }
  void unlock() { m_mutex.unlock(); }

  /// The copy on `where`. It is allocated at the first call, and never moves.
  std::byte* address_on(const device& where);

  /// Stops using the program's memory as the host's copy, unless an accessor already points into it.
  void leave_host_data();
  void require_alignment(std::size_t alignment);

  /// Starts the transfers that `use` needs, and adds to `after` all that it must wait for.
  /// For the host's own use that leaves out this thread's other host accessors, or it would never end.
  void prepare(const buffer_use& use, std::vector<command_ptr>& after, bool for_host_accessor = false);

  /// `user` was submitted with what prepare() gave, and perhaps more: `after`.
  void record_command(const buffer_use& use, const command_ptr& user, std::span<const command_ptr> after = {});

  /// The use lasts until `end`, a user event, is complete.
  void record_user_event(const buffer_use& use, const command_ptr& end);
  void record_host_accessor(const buffer_use& use, const command_ptr& end);

  /// That of property::buffer::use_mutex, or null. It needs no lock.
  std::mutex* program_mutex() const { return m_program_mutex; }

  bool was_written() const { return m_was_written; }

private:
  struct users {
    std::vector<command_ptr> writers; ///< with the transfers since
    std::vector<command_ptr> readers; ///< since the last writer

    bool operator==(const users&) const = default;
  };

  struct replica {
    const device* where;
    std::shared_ptr<void> memory;
  };

  struct host_user {
    byte_span region;
    bool writes;
    command_ptr end;
  };

  /// Bit i stands for m_replicas[i].
  using replica_set = std::uint64_t;

  // The first two replicas are always listed, and may have no memory.
  static constexpr std::size_t host = 0;
  static constexpr std::size_t initial_data = 1; ///< never written

  std::size_t replica_on(const device& where);
  std::size_t find_or_add_replica(const device& where);
  command_ptr transfer(byte_span span, std::size_t from, std::size_t to, std::span<const command_ptr> after);
  void collect(byte_span region, bool writers, bool for_host_accessor, std::vector<command_ptr>& after);
  void record_write(const buffer_use& use);

  std::mutex m_mutex;
  std::mutex* m_program_mutex;
  std::size_t m_bytes;
  std::function<std::shared_ptr<void>()> m_allocate;
  bool m_must_wait;
  bool m_host_is_fixed;
  bool m_was_written = false;
  std::uint64_t m_reads = 0; ///< commands since the last write
  std::vector<replica> m_replicas;
  struct {
    const device* where = nullptr;
    std::size_t replica = 0;
  } m_latest; ///< each command asks several times for the same
  interval_map<replica_set> m_valid;
  interval_map<users> m_users;
  std::map<std::thread::id, std::vector<host_user>> m_host_users; ///< by thread, so that each skips its own at once
};

} // namespace falx::detail
