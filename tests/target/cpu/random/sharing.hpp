// Ways in which the random kernels' items share memory. Their order is free, so only sums over all items are results.
#pragma once

#include <sycl/sycl.hpp>

#include <cstdint>

namespace falx::test::random_kernels {

using word = std::uint32_t;

inline constexpr auto global = sycl::access::address_space::global_space;
inline constexpr auto local = sycl::access::address_space::local_space;

template <sycl::access::address_space Space, class T = word>
using relaxed = sycl::atomic_ref<T, sycl::memory_order::relaxed, sycl::memory_scope::device, Space>;
template <sycl::access::address_space Space>
using ordered = sycl::atomic_ref<word, sycl::memory_order::acq_rel, sycl::memory_scope::device, Space>;

/// Starts as zeros.
struct shared_state {
  word totals[16];
  word highest;
  word bits;
  float real_total;
  word tickets;
  word lock;
  word count_under_lock;
  word swapped;     ///< holds any item's value at the end ...
  word swapped_out; ///< ... and this the sum of all others
};

// The helpers are static or in an unnamed namespace, so that each build of the kernels has its own.

template <sycl::access::address_space Space> static void add_by_swapping(word& cell, word value) {
  word seen = relaxed<Space>(cell).load();
  while (!relaxed<Space>(cell).compare_exchange_weak(seen, seen + value)) {
  }
}

/// The optimiser likes to merge the stores of the two arms.
template <sycl::access::address_space Space>
static word swap_or_store(bool swaps, word& cell, word& other, word value) {
  if (swaps) return relaxed<Space>(cell).exchange(value) - value;
  relaxed<Space>(other).store(7);
  return 0;
}

/// The sum tells whether each ticket was given once.
[[maybe_unused]] static void add_total(shared_state* shared, word ticket) {
  relaxed<global>(shared->totals[0]) += (ticket * ticket * 2654435761U) >> 7U;
}

// Locks on a word that is 0 when it is free.
namespace {

template <sycl::access::address_space Space> struct by_exchange {
  static void take(word& lock) {
    while (ordered<Space>(lock).exchange(1) != 0) {
    }
  }
};

template <sycl::access::address_space Space> struct in_a_call {
  [[gnu::noinline]] static void take(word& lock) { by_exchange<Space>::take(lock); }
};

template <sycl::access::address_space Space> struct by_bit {
  static void take(word& lock) {
    word seen = ordered<Space>(lock).load();
    do seen &= ~1U;
    while (!ordered<Space>(lock).compare_exchange_weak(seen, seen | 1U));
  }
};

template <sycl::access::address_space Space> struct by_test_and_swap {
  static void take(word& lock) {
    for (word seen = 1; seen != 0 || !ordered<Space>(lock).compare_exchange_strong(seen, seen + 1);)
      seen = ordered<Space>(lock).load();
  }
};

/// What the loop learns reaches its test only through memory.
template <sycl::access::address_space Space> struct through_memory {
  static void take(word& lock) {
    word results[4] = {1, 1, 1, 1};
    for (word round = 0; results[round * round % 4] != 0; ++round)
      results[(round + 1) % 2] = relaxed<Space>(lock).exchange(1);
    sycl::atomic_fence(sycl::memory_order::acquire, sycl::memory_scope::device);
  }
};

} // namespace

template <template <sycl::access::address_space> class Lock, sycl::access::address_space Space>
static word next_ticket(word& lock, word& count) {
  Lock<Space>::take(lock);
  const word ticket = count++;
  ordered<Space>(lock).store(0);
  return ticket;
}

} // namespace falx::test::random_kernels
