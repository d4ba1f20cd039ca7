// The parallel algorithms on a GPU beside CUB, and beside a copy of the same input. Falx's result must equal CUB's.
#include <oneapi/dpl/algorithm>
#include <oneapi/dpl/execution>
#include <oneapi/dpl/iterator>
#include <oneapi/dpl/numeric>
#include <oneapi/dpl/ranges>

#include "../support/bench.hpp"
#include "peers.hpp"

#include <complex>
#include <ranges>
#include <span>
#include <type_traits>

namespace falx::bench {
namespace {

using complex = std::complex<double>;
using u32 = std::uint32_t;
using u64 = std::uint64_t;

/// The stricter targets are for inputs of this many bytes.
constexpr std::size_t full_bytes = std::size_t{1} << 30;
constexpr double at_any_size = 1.05;

auto policy(const contest& c) { return dpl::execution::make_device_policy(c.queue); }

/// Floating-point values are -1, 0 or 1, so that their sums are exact in any order.
template <class T> T summand(std::size_t i) {
  if constexpr (std::is_same_v<T, complex>)
    return {summand<double>(i), summand<double>(~i)};
  else if constexpr (std::is_floating_point_v<T>)
    return static_cast<T>(mix(i) % 3) - 1;
  else
    return mix(i);
}

template <class T> T key(std::size_t i) {
  if constexpr (std::is_same_v<T, record>)
    return {key<u64>(i), ~key<u64>(i)};
  else if constexpr (std::is_floating_point_v<T>)
    return unit(i) - T{0.5};
  else
    return static_cast<T>(u64{mix(~i)} << 32U | mix(i));
}

template <class T, T (*ValueAt)(std::size_t)> const T* generate(contest& c, std::size_t count) {
  T* values = c.allocate<T>(count);
  c.queue.parallel_for(count, [=](std::size_t i) { values[i] = ValueAt(i); }).wait();
  return values;
}

bool same_bytes(contest& c, const void* a, const void* b, std::size_t bytes) {
  int* differs = c.allocate<int>(1);
  c.queue.fill(differs, 0, 1);
  c.queue.parallel_for(bytes / sizeof(u32), [=](std::size_t i) {
    if (static_cast<const u32*>(a)[i] != static_cast<const u32*>(b)[i]) *differs = 1;
  });
  return c.read(differs, 1)[0] == 0;
}

/// Times two ways to make the same array of `count` elements. Each starts from an array that holds the input.
template <class T>
void race(contest& c, const T* in, std::size_t count, double limit, const std::function<void(T*)>& falx,
          const std::function<void(T*)>& cub, const char* peer = "CUB") {
  const std::size_t bytes = count * sizeof(T);
  T* expected = c.allocate<T>(count);
  T* out = c.allocate<T>(count);
  with_cub::copy(in, expected, bytes);
  cub(expected);
  const auto reset = [&] { with_cub::copy(in, out, bytes); };
  const auto right = [&] { return same_bytes(c, out, expected, bytes); };
  c.time(
      {{"falx", [&] { falx(out); }, right, reset},
       {peer, [&] { cub(out); }, right, reset},
       {"copy", reset, [&] { return same_bytes(c, out, in, bytes); }, [&] { with_cub::copy(expected, out, bytes); }}});
  c.target("falx", peer, bytes == full_bytes ? limit : at_any_size);
  c.target("falx", "copy");
}

template <class T> void reduce(contest& c) {
  const T* in = generate<T, summand<T>>(c, c.size);
  const T expected = with_cub::sum(in, c.size);
  const auto scale = static_cast<T>(2 + c.size % 2);
  const auto scaled = std::span(in, c.size) | std::views::transform([scale](T x) { return scale * x; });
  const auto direct = dpl::make_direct_iterator(in);
  T got{};
  const auto gives = [&](T right) { return [&got, right] { return got == right; }; };
  const auto forget = [&] { got = expected + 1; };
  c.time({{"falx", [&] { got = dpl::reduce(policy(c), in, in + c.size, T{}); }, gives(expected), forget},
          {"falx view", [&] { got = dpl::ranges::reduce(policy(c), scaled, T{}); }, gives(scale * expected), forget},
          {"falx direct", [&] { got = dpl::reduce(policy(c), direct, direct + c.size, T{}); }, gives(expected), forget},
          {"falx view iterators",
           [&] {
             got = dpl::reduce(policy(c), dpl::make_direct_iterator(scaled.begin()),
                               dpl::make_direct_iterator(scaled.end()), T{});
           },
           gives(scale * expected), forget},
          {"CUB", [&] { got = with_cub::sum(in, c.size); }, gives(expected), forget}});
  for (const char* subject : {"falx", "falx view", "falx direct", "falx view iterators"})
    c.target(subject, "CUB", sizeof(T) == 4 && c.size * sizeof(T) == full_bytes ? 1.02 : at_any_size);
}

template <class T> void scan(contest& c) {
  constexpr bool is_complex = std::is_same_v<T, complex>;
  const T* in = generate<T, summand<T>>(c, c.size);
  const auto cub = [&](T* out) {
    if constexpr (is_complex)
      with_cub::inclusive_complex_sum(reinterpret_cast<const double*>(in), reinterpret_cast<double*>(out), c.size);
    else
      with_cub::inclusive_sum(in, out, c.size);
  };
  const double limit = is_complex ? 0.6 : (sizeof(T) == 4 ? 1.0 : at_any_size);
  race<T>(c, in, c.size, limit, [&](T* out) { dpl::inclusive_scan(policy(c), in, in + c.size, out); }, cub);
}

template <class T> void copy_if(contest& c) {
  const T* in = generate<T, key<T>>(c, c.size);
  race<T>(
      c, in, c.size, at_any_size, [&](T* out) { dpl::copy_if(policy(c), in, in + c.size, out, is_odd{}); },
      [&](T* out) { with_cub::copy_odd(in, out, c.size); });
}

template <class T> void sort_with_comparator(contest& c) {
  race<T>(
      c, generate<T, key<T>>(c, c.size), c.size, at_any_size,
      [&](T* keys) { dpl::sort(policy(c), keys, keys + c.size, scrambled_less{}); },
      [&](T* keys) { with_cub::sort_scrambled(keys, c.size); });
}

template <class T> void radix_sort(contest& c) {
  race<T>(
      c, generate<T, key<T>>(c, c.size), c.size, sizeof(T) == 4 ? 1.0 : at_any_size,
      [&](T* keys) { dpl::sort(policy(c), keys, keys + c.size); },
      [&](T* keys) { with_cub::radix_sort(keys, c.size); });
}

/// The values follow the keys in one array.
void radix_sort_pairs(contest& c) {
  race<u32>(
      c, generate<u32, key<u32>>(c, 2 * c.size), 2 * c.size, at_any_size,
      [&](u32* keys) { dpl::stable_sort_by_key(policy(c), keys, keys + c.size, keys + c.size); },
      [&](u32* keys) { with_cub::radix_sort_pairs(keys, keys + c.size, c.size); });
}

/// The two inputs are the halves of one array. About half of the elements have a partner, and many repeat.
template <set_operation Which> void combine_sets(contest& c) {
  const std::size_t half = c.size / 2;
  u32* const in = c.allocate<u32>(c.size);
  c.queue.parallel_for(c.size, [=](std::size_t i) { in[i] = static_cast<u32>(mix(i) % half); });
  u32* const middle = in + half;
  u32* const end = in + c.size;
  dpl::sort(policy(c), in, middle);
  dpl::sort(policy(c), middle, end);
  const auto falx = [&](u32* out) {
    using enum set_operation;
    if constexpr (Which == set_union) dpl::set_union(policy(c), in, middle, middle, end, out);
    if constexpr (Which == intersection) dpl::set_intersection(policy(c), in, middle, middle, end, out);
    if constexpr (Which == difference) dpl::set_difference(policy(c), in, middle, middle, end, out);
    if constexpr (Which == symmetric_difference) dpl::set_symmetric_difference(policy(c), in, middle, middle, end, out);
  };
  race<u32>(
      c, in, c.size, at_any_size, falx, [&](u32* out) { with_thrust::combine_sets(Which, in, half, out); }, "Thrust");
}

/// The median, and the least hundredth in order, beside a whole sort.
template <class Less> void select(contest& c) {
  const u32* in = generate<u32, key<u32>>(c, c.size);
  u32* const sorted = c.allocate<u32>(c.size);
  u32* const keys = c.allocate<u32>(c.size);
  u32* const end = keys + c.size;
  const std::size_t middle = c.size / 2;
  const std::size_t few = c.size / 100;
  c.queue.copy(in, sorted, c.size);
  dpl::sort(policy(c), sorted, sorted + c.size, Less{});
  const auto reset = [&] { c.queue.copy(in, keys, c.size); };
  const auto sorted_in = [&](std::size_t first, std::size_t count) {
    return [=, &c] { return same_bytes(c, keys + first, sorted + first, count * sizeof(u32)); };
  };
  c.time({{"falx nth_element", [&] { dpl::nth_element(policy(c), keys, keys + middle, end, Less{}); },
           sorted_in(middle, 1), reset},
          {"falx partial_sort", [&] { dpl::partial_sort(policy(c), keys, keys + few, end, Less{}); }, sorted_in(0, few),
           reset},
          {"falx sort", [&] { dpl::sort(policy(c), keys, end, Less{}); }, sorted_in(0, c.size), reset}});
  c.target("falx nth_element", "falx sort");
  c.target("falx partial_sort", "falx sort");
}

constexpr std::initializer_list<std::size_t> sizes_4{1 << 10, 1 << 12, 1 << 14, 1 << 16, 1 << 18,
                                                     1 << 20, 1 << 22, 1 << 25, 1 << 28};
constexpr std::initializer_list<std::size_t> sizes_8{1 << 10, 1 << 20, 1 << 27};
constexpr std::initializer_list<std::size_t> sizes_16{1 << 10, 1 << 20, 1 << 26};

const workload workloads[]{
    {"reduce_u32", gpu, sizes_4, reduce<u32>},
    {"reduce_float", gpu, {1 << 28}, reduce<float>},
    {"reduce_u64", gpu, sizes_8, reduce<u64>},
    {"scan_u32", gpu, sizes_4, scan<u32>},
    {"scan_float", gpu, {1 << 28}, scan<float>},
    {"scan_u64", gpu, sizes_8, scan<u64>},
    {"scan_complex", gpu, sizes_16, scan<complex>},
    {"copy_if_u32", gpu, sizes_4, copy_if<u32>},
    {"copy_if_u64", gpu, sizes_8, copy_if<u64>},
    {"copy_if_record", gpu, sizes_16, copy_if<record>},
    {"sort_comparator_u32", gpu, sizes_4, sort_with_comparator<u32>},
    {"sort_comparator_u64", gpu, sizes_8, sort_with_comparator<u64>},
    {"sort_comparator_record", gpu, sizes_16, sort_with_comparator<record>},
    {"sort_radix_u32", gpu, sizes_4, radix_sort<u32>},
    {"sort_radix_float", gpu, {1 << 28}, radix_sort<float>},
    {"sort_radix_u64", gpu, sizes_8, radix_sort<u64>},
    {"sort_radix_pairs", gpu, sizes_8, radix_sort_pairs},
    {"set_union_u32", gpu, sizes_4, combine_sets<set_operation::set_union>},
    {"set_intersection_u32", gpu, sizes_4, combine_sets<set_operation::intersection>},
    {"set_difference_u32", gpu, sizes_4, combine_sets<set_operation::difference>},
    {"set_symmetric_difference_u32", gpu, sizes_4, combine_sets<set_operation::symmetric_difference>},
    {"select_radix_u32", gpu, {1 << 23, 1 << 25, 1 << 28}, select<std::less<>>},
    {"select_comparator_u32", gpu, {1 << 23, 1 << 25, 1 << 28}, select<scrambled_less>},
};

} // namespace
} // namespace falx::bench
