// The patterns that the algorithms are made of. These are in falx::detail::gpu; see cpu/workers.hpp for the CPU's.
//
//   void scan<T, Kind>(context, count, in, out, op, std::optional<T> init)
//     Stores init op in[0] op ... op in[i] in out[i]; an exclusive scan stops at in[i - 1], and needs `init`. `op` is
//     associative and need not commute. It sees only inputs, `init` and its own results, each converted to T. in[i] is
//     loaded before out[i] is stored, so they may be the same element.
//
//   const std::size_t* compact<T>(context, count, in, keep, kept, rejected = discard_sink{})
//     Stores each in[i] for which keep(i, in[i]) holds in `kept`, and the others in `rejected`, both in order. `keep`
//     is called once for each i. The sinks do not overlap the input. The number kept is for context.fetch().
//
//   void merge<T>(context, left_count, left, right_count, right, out, less)
//     Of equivalent elements those of `left` come first. `out` overlaps neither input.
//
//   const std::size_t* set_operation<T, Kind>(context, left_count, left, right_count, right, out, less)
//     As the standard's algorithm of that kind. `less` gets one element of each input. The number of outputs is for
//     context.fetch().
//
//   stretch select<T>(context, count, data, place, less, sort)
//     Reorders `data`, and returns a short part of it. Once that is sorted, data[place] is as in a whole sort, and the
//     other elements are on the right side of it. Unlike the others it waits, and takes temporaries as it goes.
//
//   void merge_sort<T>(context, count, in, out, less)
//   void radix_sort<Key>(context, count, in, out, sort_order)
//   void radix_sort<Key, Value>(context, count, keys_in, keys_out, values_in, values_out, sort_order)
//     All are stable, in either order. An output is the same sequence as its input, or does not overlap it. The two
//     zeros of a floating-point key are equivalent, and every key keeps its bits.
//
// A pattern submits its commands to the context and does not wait. Any count may be 0. It takes all its temporaries
// before it submits anything, so running out of memory leaves the data whole. Sources, sinks and function objects are
// copied into kernels and called as const. Values are copied byte by byte, and need no default constructor.
#pragma once

#include <falx/core/config.hpp>
#include <falx/runtime/memory.hpp>
#include <falx/runtime/queue.hpp>
#include <falx/runtime/result_pool.hpp>

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <memory>
#include <span>
#include <type_traits>
#include <utility>
#include <vector>

namespace falx::detail {

/// A chain of commands on one queue, and the temporaries that they use.
class pattern_context {
public:
  /// The chain starts when `after` is complete. `queue` must outlive the last submit() or fetch().
  pattern_context(const device& where, command_queue& queue, std::vector<command_ptr> after = {})
      : m_where(&where), m_queue(&queue), m_pending(std::move(after)) {}
  pattern_context(pattern_context&&) noexcept = default;
  pattern_context& operator=(pattern_context&&) = delete;

  /// Waits if there are temporaries, so a caller that must not wait keeps the context.
  ~pattern_context() {
    if (!m_temporaries.empty()) drain();
  }

  [[nodiscard]] const device& where() const { return *m_where; }

  /// What the next command waits for: the last one submitted, or `after` until there is one.
  [[nodiscard]] std::span<const command_ptr> pending() const { return m_pending; }

  /// Uninitialised device memory, aligned to 128 bytes, that lives as long as the context.
  /// Throws errc::memory_allocation.
  template <class T> T* temporary(std::size_t count) {
    constexpr std::size_t most = std::numeric_limits<std::size_t>::max() / 2 / sizeof(T);
    const std::size_t bytes = count == 0 ? 1 : (count < most ? count : most) * sizeof(T);
    return reinterpret_cast<T*>(m_temporaries.emplace_back(allocate_temporary(*m_where, bytes)).get());
  }

  /// A temporary for one value, from which fetch() is quickest. Kernels should only store to it.
  template <class T> T* result() {
    if constexpr (sizeof(T) > result_slot_bytes) {
      return temporary<T>(1);
    } else {
      m_result = m_temporaries.emplace_back(allocate_result_slot(*m_where)).get();
      return static_cast<T*>(m_result);
    }
  }

  /// Adds `work` to the end of the chain.
  void submit(action work) {
    m_pending.assign(1, detail::submit(*m_queue, std::move(work), m_pending));
    m_has_submitted = true;
  }

  /// Makes the next command wait for `other` as well.
  void follow(command_ptr other) { m_pending.push_back(std::move(other)); }

  [[nodiscard]] bool has_submitted() const { return m_has_submitted; }
  [[nodiscard]] bool has_temporaries() const { return !m_temporaries.empty(); }

  void wait() const {
    for (const command_ptr& last : m_pending)
      if (last) detail::wait(*last);
  }

  /// wait() for cleaning up, where a command that was recorded into a graph is no error.
  void drain() const {
    for (const command_ptr& last : m_pending)
      if (last && !is_recorded(*last)) detail::wait(*last);
  }

  /// Waits for the chain, and returns what it left at `result` in device memory.
  template <class T> T fetch(const T* result) {
    struct alignas(T) {
      std::byte bytes[sizeof(T)];
    } copy{};
    if (result != m_result) submit(copy_action{&copy, result, sizeof(T)});
    wait();
    if (result == m_result) __builtin_memcpy(&copy, m_result, sizeof(T));
    return __builtin_bit_cast(T, copy);
  }

private:
  const device* m_where;
  command_queue* m_queue;
  std::vector<command_ptr> m_pending;
  bool m_has_submitted = false;
  std::vector<std::shared_ptr<std::byte>> m_temporaries;
  void* m_result = nullptr; ///< the latest result() that is in host memory
};

/// A random-access iterator, or a function from an index to a value. Plain pointers are the fastest.
template <class S>
concept Source = std::invocable<const S&, std::size_t> || requires(const S& in) { *(in + std::ptrdiff_t{}); };

/// A random-access iterator, or a function of an index and a value.
template <class S, class T>
concept Sink = std::invocable<const S&, std::size_t, const T&> ||
               requires(const S& out, const T& value) { *(out + std::ptrdiff_t{}) = value; };

struct discard_sink {
  template <class T> void operator()(std::size_t, const T&) const {}
};

template <class T, Source In> FALX_DETAIL_INLINE T load_at(const In& in, std::size_t index) {
  if constexpr (std::invocable<const In&, std::size_t>) {
    return static_cast<T>(in(index));
  } else {
    return static_cast<T>(*(in + static_cast<std::ptrdiff_t>(index)));
  }
}

template <class T, Sink<T> Out> FALX_DETAIL_INLINE void store_at(const Out& out, std::size_t index, const T& value) {
  if constexpr (std::invocable<const Out&, std::size_t, const T&>) {
    out(index, value);
  } else {
    *(out + static_cast<std::ptrdiff_t>(index)) = value;
  }
}

enum class scan_kind : std::uint8_t { inclusive, exclusive };

/// A union, an intersection, a difference and a symmetric difference.
enum class set_kind : std::uint8_t { either, both, first_only, one_only };

constexpr bool takes_from_both(set_kind kind) { return kind == set_kind::either || kind == set_kind::one_only; }

/// The places [begin, end) of a sequence.
struct stretch {
  std::size_t begin;
  std::size_t end;

  [[nodiscard]] constexpr std::size_t size() const { return end - begin; }
};

enum class sort_order : std::uint8_t { ascending, descending };

template <class Key>
concept RadixKey = std::is_arithmetic_v<Key> && sizeof(Key) <= 8;

} // namespace falx::detail
