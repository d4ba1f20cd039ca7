// The threads of a CPU pattern.
//
// The patterns of this folder do what pattern.hpp says, with three differences. They run at once, and take workers in
// place of a context. They take any type, and move what a source gives as an rvalue. A source may be read twice,
// except by scan(), but is moved from only once.
#pragma once

#include <atomic>
#include <cstddef>
#include <type_traits>

namespace falx::detail {
struct device;
} // namespace falx::detail

namespace falx::detail::cpu {

class thread_team;

/// A reference to a function object. It ends the program if that throws, as the standard's parallel algorithms do.
template <class Signature> class callback;

template <class Result, class... Arguments> class callback<Result(Arguments...)> {
public:
  template <class F> callback(const F& function) : m_function(&function), m_call(&call<F>) {}

  Result operator()(Arguments... arguments) const { return m_call(m_function, arguments...); }

private:
  template <class F> static Result call(const void* function, Arguments... arguments) noexcept {
    return (*static_cast<const F*>(function))(arguments...);
  }

  const void* m_function;
  Result (*m_call)(const void*, Arguments...);
};

class workers {
public:
  /// All of the CPU device's threads, or the caller alone. Inside a parallel loop it is always the caller alone.
  explicit workers(bool parallel);

  /// The same for the CPU device or one of its sub-devices.
  workers(bool parallel, const device& cpu);

  [[nodiscard]] std::size_t size() const { return m_size; }

  /// Calls `run(begin, end)` for parts of [0, count), which are multiples of `grain`. One worker makes one call.
  void split(std::size_t count, std::size_t grain, callback<void(std::size_t, std::size_t)> run) const;

  /// Calls `run` for each index in [0, count). No call starts before all those with lower indices have.
  void each(std::size_t count, callback<void(std::size_t)> run) const;

private:
  const thread_team* m_team; ///< null unless it is parallel
  std::size_t m_size;
};

/// Lets the calls of workers::each() take turns, in the order of their indices.
class relay {
public:
  void await(std::size_t index) const;
  void pass() { m_turn.store(m_turn.load(std::memory_order_relaxed) + 1, std::memory_order_release); }

private:
  alignas(64) std::atomic<std::size_t> m_turn{0};
};

/// [0, count) in blocks of `size`.
struct blocks {
  std::size_t count;
  std::size_t size;

  [[nodiscard]] std::size_t number() const { return count == 0 ? 0 : (count - 1) / size + 1; }
  [[nodiscard]] std::size_t begin(std::size_t block) const { return block * size; }
  [[nodiscard]] std::size_t end(std::size_t block) const {
    return count - begin(block) < size ? count : begin(block) + size;
  }
};

} // namespace falx::detail::cpu
