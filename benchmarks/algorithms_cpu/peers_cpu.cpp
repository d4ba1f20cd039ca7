#include "peers_cpu.hpp"

#include <hwy/contrib/sort/vqsort.h>

#include <algorithm>
#include <execution>
#include <numeric>

namespace peers {

using std::execution::par_unseq;

key reduce(const key* in, std::size_t n) { return std::reduce(par_unseq, in, in + n, key{0}); }
key dot(const key* a, const key* b, std::size_t n) { return std::transform_reduce(par_unseq, a, a + n, b, key{0}); }
void scan(const key* in, std::size_t n, key* out) { std::inclusive_scan(par_unseq, in, in + n, out); }
key* copy_odd(const key* in, std::size_t n, key* out) { return std::copy_if(par_unseq, in, in + n, out, is_odd{}); }
void sort(key* data, std::size_t n) { std::sort(par_unseq, data, data + n); }
void sort_scrambled(key* data, std::size_t n) { std::sort(par_unseq, data, data + n, scrambled_less{}); }
void stable_sort_scrambled(key* data, std::size_t n) { std::stable_sort(par_unseq, data, data + n, scrambled_less{}); }
void vqsort(key* data, std::size_t n) { hwy::Sorter()(data, n, hwy::SortAscending{}); }

} // namespace peers
