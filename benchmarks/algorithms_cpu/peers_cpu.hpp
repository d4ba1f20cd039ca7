// The standard library's algorithms with std::execution::par_unseq, and vqsort on one thread.
#pragma once

#include <cstddef>
#include <cstdint>

namespace peers {

using key = std::uint32_t;

struct is_odd {
  bool operator()(key x) const { return x % 2 == 1; }
};

/// An order that no library can recognise.
struct scrambled_less {
  bool operator()(key x, key y) const { return (x ^ 0x5555U) < (y ^ 0x5555U); }
};

key reduce(const key* in, std::size_t n);
key dot(const key* a, const key* b, std::size_t n);
void scan(const key* in, std::size_t n, key* out);
key* copy_odd(const key* in, std::size_t n, key* out);
void sort(key* data, std::size_t n);
void sort_scrambled(key* data, std::size_t n);
void stable_sort_scrambled(key* data, std::size_t n);
void vqsort(key* data, std::size_t n);

} // namespace peers
