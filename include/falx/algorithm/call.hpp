// One call of an algorithm, with its types erased: where it runs, its temporaries, and the copies that it owes.
#pragma once

#include <falx/algorithm/cpu/workers.hpp>
#include <falx/algorithm/pattern.hpp>
#include <falx/algorithm/policy.hpp>
#include <falx/api/memory/buffer_state.hpp>
#include <falx/target/cpu/float_mode.hpp>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>

namespace falx::detail::algo {

enum class access : std::uint8_t {
  read,
  write,  ///< every element, without reading it
  update, ///< reads, and may write
  append  ///< writes the first so many elements, which may be all there are: see call::close_output()
};

/// What an algorithm does with a sequence.
struct use {
  std::size_t count;
  access mode;
  bool backwards = false; ///< the elements lie before the iterator
  bool unbounded = false; ///< any elements may be touched, so they cannot be copied
};

/// A `type` below is a signature_of() the iterator that messages blame. Errors are sycl::exceptions, except that a
/// host policy throws std::bad_alloc.
class call {
public:
  call(const char* name, const host_side& side);
  /// In a `checked` program the CPU device keeps away from ordinary host memory, as a GPU must.
  call(const char* name, const device_side& side, bool has_gpu_code, bool checked);
  call(const call&) = delete;
  call& operator=(const call&) = delete;

  /// Writes staged outputs back, unless an exception is on its way, and waits, unless the call is deferred.
  ~call() noexcept(false);

  [[nodiscard]] const char* name() const { return m_name; }
  [[nodiscard]] bool on_gpu() const;
  [[nodiscard]] bool is_deferred() const;
  [[nodiscard]] cpu::workers workers() const;
  void run_serially() { m_parallel = false; }

  /// For device policies only.
  pattern_context& context();

  /// Returns when all that the call has submitted, and all that it must follow, is complete.
  void wait();

  /// Has a host thread run `task(object.get(), workers)` as the next step of a deferred call.
  void defer(std::shared_ptr<void> object, void (*task)(void*, cpu::workers));

  /// Uninitialised memory of the device that lasts as long as the call.
  void* temporary(std::size_t count, std::size_t element_bytes);

  /// Uninitialised memory that the device can write and the host can read.
  std::shared_ptr<void> result_slot(std::size_t bytes);

  /// Holds `object` until the work is complete, and lets go of it before the temporaries.
  void keep(std::shared_ptr<void> object);

  /// The data of `buffer` on the device. From the next context() or wait() on, the call follows the buffer's earlier
  /// users, and its later ones follow the call.
  void* lease(const buffer_ptr& buffer, sycl::access_mode mode);

  /// What the device should use for the array at `edge`: `edge` itself if it can reach that, and a copy if not.
  void* place(const void* edge, std::size_t element_bytes, use how, const char* type);

  /// How many elements lie between `first` and the end of its USM allocation, if a device policy knows of one.
  [[nodiscard]] std::size_t room_at(const void* first, std::size_t element_bytes) const;

  /// Copies `count` elements between a sequence and an array, on the host.
  using element_copier = std::function<void(void* array, std::size_t count)>;

  /// Like place(), for a sequence that only the host can walk.
  void* stage(std::size_t element_bytes, use how, const char* type, element_copier gather, element_copier scatter);

  /// Starts a sequence that is used with access::append.
  void open_output();

  /// Has `check` run before the output that was opened last is written back, unless it stays empty.
  void before_appending(std::function<void()> check);

  /// Says how many elements were written to the earliest output that is still open.
  void close_output(std::size_t count);

  void require_device_reach(const void* address, const char* type) const;
  void require_host_reach(const void* address, const char* type) const;

  /// Throws errc::invalid: "dpl::<name>: <text>".
  [[noreturn, gnu::cold, gnu::format(printf, 2, 3)]] void refuse(const char* format, ...) const;

private:
  struct state;

  /// Made on first use, since a host policy often needs none.
  state& details();

  void take_leases();
  /// wait() without take_leases(), for staging: more sequences may follow.
  void wait_for_chain();

  const char* m_name;
  bool m_parallel = true;
  /// Unless the policy is sequential: the steps that the calling thread takes alone must round as the others do.
  std::optional<cpu::default_float_mode> m_float_mode;
  std::shared_ptr<state> m_state;
};

} // namespace falx::detail::algo
