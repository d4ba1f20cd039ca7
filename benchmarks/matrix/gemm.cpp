// A tiled product with joint_matrix, beside the same kernel with CUDA's wmma.
#include "../support/bench.hpp"
#include "peers.hpp"

namespace falx::bench::gemm {
namespace {

namespace mx = sycl::ext::oneapi::experimental::matrix;
using space = sycl::access::address_space;

template <space Space, class T> auto in(T* pointer) {
  return sycl::address_space_cast<Space, sycl::access::decorated::no>(pointer);
}

template <class Operand, class T, class Sum> struct multiply {
  using t = tiling<sizeof(T)>;
  template <mx::use Use, int Rows, int Columns>
  using operand = mx::joint_matrix<sycl::sub_group, Operand, Use, Rows, Columns, mx::layout::row_major>;
  using accumulator = mx::joint_matrix<sycl::sub_group, Sum, mx::use::accumulator, t::side, t::side>;

  struct alignas(32) stage {
    T left[block * t::left_stride];
    T right[t::depth * t::right_stride];
  };

  const T* all_a;
  const T* all_b;
  Sum* all_c;
  int size;

  // NOLINTBEGIN(*-widening-*, *-narrowing-conversions): indices have 32 bits, as in the peer
  [[sycl::reqd_work_group_size(1, threads)]] void operator()(sycl::nd_item<2> item) const {
    auto& [left, right] = *sycl::ext::oneapi::group_local_memory_for_overwrite<stage>(item.get_group());
    const sycl::sub_group group = item.get_sub_group();
    const int thread = static_cast<int>(item.get_local_id(1));
    const int row = thread / 32 / (block / part_columns) * part_rows;
    const int column = thread / 32 % (block / part_columns) * part_columns;
    const T* const a = all_a + (item.get_group(0) * block * size);
    const T* const b = all_b + (item.get_group(1) * block);
    Sum* const c = all_c + (((item.get_group(0) * block) + row) * size) + (item.get_group(1) * block) + column;

    accumulator sums[part_rows / t::side][part_columns / t::side];
    for (auto& each_row : sums)
      for (auto& each : each_row) joint_matrix_fill(group, each, Sum{});
    for (int first = 0; first < size; first += t::depth) {
      for (int turn = 0; turn < block * t::depth / t::per_chunk / threads; ++turn) {
        const unsigned i = ((turn * threads) + thread) * t::per_chunk;
        *reinterpret_cast<chunk*>(&left[(i / t::depth * t::left_stride) + (i % t::depth)]) =
            *reinterpret_cast<const chunk*>(&a[(i / t::depth * size) + first + (i % t::depth)]);
        *reinterpret_cast<chunk*>(&right[(i / block * t::right_stride) + (i % block)]) =
            *reinterpret_cast<const chunk*>(&b[((first + (i / block)) * size) + (i % block)]);
      }
      sycl::group_barrier(item.get_group());
      for (int k = 0; k < t::depth; k += t::step) {
        operand<mx::use::b, t::step, t::side> y[part_columns / t::side];
        for (int n = 0; n < part_columns / t::side; ++n)
          joint_matrix_load(group, y[n], in<space::local_space>(&right[(k * t::right_stride) + column + (n * t::side)]),
                            t::right_stride);
        for (int m = 0; m < part_rows / t::side; ++m) {
          operand<mx::use::a, t::side, t::step> x;
          joint_matrix_load(group, x, in<space::local_space>(&left[((row + (m * t::side)) * t::left_stride) + k]),
                            t::left_stride);
          for (int n = 0; n < part_columns / t::side; ++n) joint_matrix_mad(group, sums[m][n], x, y[n], sums[m][n]);
        }
      }
      sycl::group_barrier(item.get_group());
    }
    for (int m = 0; m < part_rows / t::side; ++m)
      for (int n = 0; n < part_columns / t::side; ++n)
        joint_matrix_store(group, sums[m][n], in<space::global_space>(c + (m * t::side * size) + (n * t::side)), size,
                           mx::layout::row_major);
  }
  // NOLINTEND(*-widening-*, *-narrowing-conversions)
};

/// Small whole numbers, so that every sum is exact.
int value_at(std::size_t i) { return static_cast<int>(mix(i) % 15) - 7; }

template <element Type, class Operand, class T, class Sum> void compare(contest& c) {
  const std::size_t count = c.size * c.size;
  const auto size = static_cast<int>(c.size);
  const T* const a = c.array(2 * count, [](std::size_t i) { return static_cast<T>(value_at(i)); });
  Sum* const result = c.allocate<Sum>(count);
  const auto check = [&] {
    const std::vector<Sum> got = c.read(result, count);
    for (std::size_t i = 0; i < count; i += 4099) {
      int expected = 0;
      for (std::size_t k = 0; k < c.size; ++k)
        expected += value_at((i / c.size * c.size) + k) * value_at(count + (k * c.size) + (i % c.size));
      if (got[i] != static_cast<Sum>(expected)) return false;
    }
    return true;
  };
  const auto spoil = [&] { c.queue.memset(result, 0, count * sizeof(Sum)); };
  const sycl::nd_range<2> range({c.size / block, c.size / block * threads}, {1, threads});
  std::vector<contender> contenders{
      {"falx", [&] { c.queue.parallel_for(range, multiply<Operand, T, Sum>{a, a + count, result, size}); }, check,
       spoil}};
#ifdef FALX_BENCH_CUDA
  contenders.push_back({"wmma", [&] { run_wmma(Type, a, a + count, result, size); }, check, spoil});
  c.target("falx", "wmma", 1.05);
#endif
  c.time(contenders);
}

using sycl::ext::oneapi::bfloat16;

const workload workloads[] = {
    {"gemm_half", gpu, {4096}, compare<element::half, sycl::half, sycl::half, float>},
    {"gemm_bfloat16", gpu, {4096}, compare<element::bfloat16, bfloat16, bfloat16, float>},
    {"gemm_tf32", gpu, {4096}, compare<element::tf32, mx::precision::tf32, float, float>},
    {"gemm_int8", gpu, {4096}, compare<element::int8, std::int8_t, std::int8_t, int>},
    {"gemm_double", gpu, {4096}, compare<element::float64, double, double, double>},
};

} // namespace
} // namespace falx::bench::gemm
