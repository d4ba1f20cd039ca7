// Partial results in GPU memory. A cell of zero bytes is empty, so pooled scratch memory needs no kernel to set it up.
#pragma once

#include <falx/core/config.hpp>
#include <falx/reduction/monoid.hpp>
#include <falx/target/atomics.hpp>
#include <falx/target/progress.hpp>

#include <cstdint>
#include <type_traits>

namespace falx::detail {

template <sycl::access::address_space Space>
inline constexpr sycl::memory_scope scope_of =
    Space == sycl::access::address_space::local_space ? sycl::memory_scope::work_group : sycl::memory_scope::device;

/// A number, as its bits exclusive-or those of the identity. That keeps a sum as it is, turns `and` into `or`, and
/// turns the minimum and the maximum of any integers into the maximum of unsigned ones.
template <class Monoid> class word_cell {
  using total = typename Monoid::total;
  using word = std::conditional_t<sizeof(total) <= 4, std::uint32_t, std::uint64_t>;

public:
  /// Whether share() is one atomic instruction.
  static constexpr bool native = sizeof(total) >= 4 && Monoid::knows_identity &&
                                 Monoid::kind != operation::multiplies &&
                                 (Monoid::exact || Monoid::kind == operation::plus);

  FALX_DETAIL_INLINE total get(const Monoid& monoid) const { return decode(monoid, m_bits); }
  FALX_DETAIL_INLINE void set(const Monoid& monoid, const total& value) { m_bits = encode(monoid, value); }
  [[nodiscard]] FALX_DETAIL_INLINE bool is_empty() const { return m_bits == 0; }

  /// Folds `value` in while other work-items do the same.
  template <sycl::access::address_space Space> FALX_DETAIL_INLINE void share(const Monoid& monoid, const total& value) {
    constexpr auto relaxed = sycl::memory_order::relaxed;
    if constexpr (native && std::is_floating_point_v<total>) {
      atomics::modify<atomics::op::add, Space>(reinterpret_cast<total*>(&m_bits), value, relaxed, scope_of<Space>);
    } else if constexpr (native) {
      atomics::modify<instruction(), Space>(&m_bits, encode(monoid, value), relaxed, scope_of<Space>);
    } else {
      const auto with_value = [&](word bits) {
        total partial = decode(monoid, bits);
        monoid.fold(partial, value);
        return encode(monoid, partial);
      };
      word old = atomics::load<Space>(&m_bits, relaxed, scope_of<Space>);
      for (word next = with_value(old); next != old; next = with_value(old))
        if (atomics::compare_exchange<Space>(&m_bits, old, next, relaxed, scope_of<Space>)) break;
    }
  }

private:
  static constexpr atomics::op instruction() {
    switch (Monoid::kind) {
    case operation::plus: return atomics::op::add;
    case operation::bit_and:
    case operation::bit_or: return atomics::op::bit_or;
    case operation::bit_xor: return atomics::op::bit_xor;
    default: return atomics::op::max;
    }
  }

  FALX_DETAIL_INLINE static word bits_of(const total& value) {
    word bits = 0;
    __builtin_memcpy(&bits, &value, sizeof(total));
    return bits;
  }

  FALX_DETAIL_INLINE static word encode(const Monoid& monoid, const total& value) {
    return bits_of(value) ^ bits_of(monoid.empty());
  }

  FALX_DETAIL_INLINE static total decode(const Monoid& monoid, word bits) {
    bits ^= bits_of(monoid.empty());
    total value{};
    __builtin_memcpy(&value, &bits, sizeof(total));
    return value;
  }

  word m_bits;
};

/// Any other partial result, beside a word that says whether it is there and serves as its lock.
template <class Monoid> class locked_cell {
  using total = typename Monoid::total;

public:
  static constexpr bool native = false;

  FALX_DETAIL_INLINE total get(const Monoid& monoid) const { return is_empty() ? monoid.empty() : m_value.get(); }
  [[nodiscard]] FALX_DETAIL_INLINE bool is_empty() const { return m_state == m_empty; }

  FALX_DETAIL_INLINE void set(const Monoid&, const total& value) {
    m_value.put(value);
    m_state = m_full;
  }

  template <sycl::access::address_space Space> FALX_DETAIL_INLINE void share(const Monoid& monoid, const total& value) {
    // The update is inside the loop, so a lane that holds the lock never waits for one of its sub-group that does not.
    for (bool done = false; target::stays_for_lock(!done);) {
      if (done) continue;
      const std::uint32_t state = atomics::modify<atomics::op::exchange, Space>(
          &m_state, m_locked, sycl::memory_order::acquire, scope_of<Space>);
      done = state != m_locked;
      if (done) {
        total partial = state == m_empty ? monoid.empty() : m_value.get();
        monoid.fold(partial, value);
        m_value.put(partial);
        atomics::store<Space>(&m_state, m_full, sycl::memory_order::release, scope_of<Space>);
      }
    }
  }

private:
  static constexpr std::uint32_t m_empty = 0;
  static constexpr std::uint32_t m_full = 1;
  static constexpr std::uint32_t m_locked = 2;

  room_for<total> m_value;
  std::uint32_t m_state;
};

template <class Monoid>
using cell_for = std::conditional_t<std::is_arithmetic_v<typename Monoid::total> && sizeof(typename Monoid::total) <= 8,
                                    word_cell<Monoid>, locked_cell<Monoid>>;

/// Folds a value or a partial result into a cell that no other work-item touches.
template <class Monoid, class From>
FALX_DETAIL_INLINE void fold_into_cell(const Monoid& monoid, cell_for<Monoid>& cell, const From& from) {
  auto partial = cell.get(monoid);
  monoid.fold(partial, from);
  cell.set(monoid, partial);
}

/// Makes every byte of a cell zero, padding too.
template <class Cell> FALX_DETAIL_INLINE void clear_cell(Cell& cell) {
  __builtin_memset(static_cast<void*>(&cell), 0, sizeof(Cell));
}

/// The partial result in a cell of zeroed scratch memory, which is then zero again.
template <class Monoid> FALX_DETAIL_INLINE auto take_from_cell(const Monoid& monoid, cell_for<Monoid>& cell) {
  const auto partial = cell.get(monoid);
  if (!cell.is_empty()) clear_cell(cell);
  return partial;
}

} // namespace falx::detail
