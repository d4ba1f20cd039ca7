// One buffer or sub-buffer.
#pragma once

#include "api/buffer_storage.hpp"

#include <array>
#include <optional>

namespace falx::detail {

class buffer_state {
public:
  buffer_state() = default;
  buffer_state(const buffer_state&) = delete;
  buffer_state& operator=(const buffer_state&) = delete;
  ~buffer_state();

  /// Throws errc::invalid if `request` is not within the buffer, or makes no sense.
  buffer_use use_for(const access_request& request, const device& where) const;
  buffer_use use_of_all(sycl::access_mode mode, const device& where) const;

  /// The start of what `use` touches.
  std::byte* address_for(const buffer_use& use) const;

  buffer_ptr parent; ///< null unless it is a sub-buffer
  std::shared_ptr<buffer_storage> storage;
  byte_span region;
  sycl::property_list properties;
  std::byte* host_data = nullptr; ///< the program's writable memory for the whole storage, if any

  // These need the storage's lock.
  std::function<void(const void*)> deliver;
  std::optional<bool> write_back; ///< unset: only if it was written

  std::uint64_t placeholder_id = 0; ///< set by placeholder_id_of()

private:
  void write_last_contents();
};

struct requirement {
  buffer_ptr buffer;
  buffer_use use;
  std::uint64_t serial; ///< of its accessor
  void* address;        ///< of the accessor's first element
};

/// Holds the locks of the buffers of `requirements`.
class buffer_locks {
public:
  explicit buffer_locks(std::span<const requirement> requirements);
  buffer_locks(const buffer_locks&) = delete;
  buffer_locks& operator=(const buffer_locks&) = delete;
  ~buffer_locks();

private:
  std::array<buffer_storage*, 8> m_few{};
  std::vector<buffer_storage*> m_many;
  std::span<buffer_storage*> m_locked;
};

/// For library code that uses buffers outside a command group. It may do so once the returned commands are complete,
/// and later users wait for `end`. All are taken at once: another thread's command between two would wait in a circle.
std::vector<command_ptr> lease_buffers(std::span<const requirement> requirements, const command_ptr& end);

/// Null if that buffer is gone.
buffer_ptr find_buffer(std::uint64_t placeholder_id);
std::uint64_t placeholder_id_of(const buffer_ptr& buffer);

/// Waits for `commands`, and throws the error of any transfer among them.
void wait_for_data(std::span<const command_ptr> commands);

} // namespace falx::detail
