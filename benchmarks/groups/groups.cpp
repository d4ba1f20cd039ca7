// Reductions and scans over each kind of group, against cooperative groups and CUB.
#include "../support/bench.hpp"
#include "peers.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <type_traits>
#include <vector>

namespace falx::bench::groups {
namespace {

namespace ex = sycl::ext::oneapi::experimental;

constexpr unsigned max_span = 1024;

// A kind of group holds the items with the same label among `span` consecutive ones. There are `labels` labels.

struct binary_fragments {
  static constexpr unsigned span = 32, labels = 2;
  static auto make(sycl::nd_item<1> item, std::uint32_t label) {
    return ex::binary_partition(item.get_sub_group(), label != 0);
  }
};

struct labeled_fragments {
  static constexpr unsigned span = 32, labels = 8;
  static auto make(sycl::nd_item<1> item, std::uint32_t label) {
    return labeled_partition(item.get_sub_group(), label);
  }
};

struct sub_groups {
  static constexpr unsigned span = 32, labels = 1;
  static auto make(sycl::nd_item<1> item, std::uint32_t) { return item.get_sub_group(); }
};

struct chunks {
  static constexpr unsigned span = chunk_size, labels = 1;
  static auto make(sycl::nd_item<1> item, std::uint32_t) { return ex::chunked_partition<span>(item.get_sub_group()); }
};

/// In a loop that is not unrolled, so that no two calls share the test of whether the lanes are together.
struct rolled_chunks : chunks {};

/// Of any size. The kernel does not know it, while CUB's do.
struct work_groups {
  static constexpr unsigned span = max_span, labels = 1;
  static auto make(sycl::nd_item<1> item, std::uint32_t) { return item.get_group(); }
};

constexpr std::size_t items = std::size_t{1} << 24U;

enum class collective : std::uint8_t { reduce, scan };

std::uint32_t input_at(std::size_t i) { return mix(i) >> 29U; }
template <class Kind> std::uint32_t label_at(std::size_t i) { return mix(i) % Kind::labels; }

/// As in the peers.
template <class Kind, collective What> bool writes(bool leader) {
  return leader || What == collective::scan || Kind::labels > 1;
}

template <class Kind, collective What, class T> void run_falx(sycl::queue& queue, arrays<T> data) {
  queue.parallel_for(sycl::nd_range<1>(data.size, data.threads), [=](sycl::nd_item<1> item) {
    const std::size_t i = item.get_global_id(0);
    const auto group = Kind::make(item, data.labels[i]);
    const T x = data.in[i];
    T total = 0;
    const auto add_round = [&](int round) {
      if constexpr (What == collective::reduce)
        total += sycl::reduce_over_group(group, x + static_cast<T>(round), sycl::plus<>{});
      else
        total += sycl::inclusive_scan_over_group(group, x + static_cast<T>(round), sycl::plus<>{});
    };
    if constexpr (std::is_same_v<Kind, rolled_chunks>) {
#pragma unroll 1
      for (int round = 0; round < rounds; ++round) add_round(round);
    } else {
      for (int round = 0; round < rounds; ++round) add_round(round);
    }
    if (writes<Kind, What>(group.leader())) data.out[i] = total;
  });
}

/// Checks a sample that takes in every place of a work-group. All sums are exact in a float.
template <class Kind, collective What, class T> bool is_right(const std::vector<T>& out, unsigned threads) {
  const unsigned span = std::min(Kind::span, threads);
  for (std::size_t i = 0; i < out.size(); i += 257) {
    const std::size_t first = i - (i % span);
    if (!writes<Kind, What>(i == first)) continue;
    std::uint32_t expected = 0;
    for (std::size_t j = first; j < (What == collective::scan ? i + 1 : first + span); ++j)
      if (label_at<Kind>(j) == label_at<Kind>(i)) expected += (rounds * input_at(j)) + (rounds * (rounds - 1) / 2);
    if (out[i] != static_cast<T>(expected)) return false;
  }
  return true;
}

struct rival {
  const char* name;
  peer kernel;
  double limit;
};

template <class Kind, collective What, class T>
void compare(contest& c, [[maybe_unused]] std::initializer_list<rival> rivals, unsigned threads = work_group_size) {
  const std::size_t size = items / threads * threads;
  const arrays<T> data{c.array(size, [](std::size_t i) { return static_cast<T>(input_at(i)); }),
                       c.array(size, label_at<Kind>), c.allocate<T>(size), size, threads};
  const auto check = [&] { return is_right<Kind, What>(c.read(data.out, size), threads); };
  const auto spoil = [&] { c.queue.memset(data.out, 0, size * sizeof(T)).wait(); };
  std::vector<contender> contenders{{"falx", [&] { run_falx<Kind, What>(c.queue, data); }, check, spoil}};
#ifdef FALX_BENCH_CUDA
  for (const rival& other : rivals) {
    contenders.push_back({other.name, [&] { run_peer(other.kernel, data); }, check, spoil});
    c.target("falx", other.name, other.limit);
  }
#endif
  c.time(contenders);
}

template <class T> void binary_reduce(contest& c) {
  compare<binary_fragments, collective::reduce, T>(
      c, {{"CG", peer::binary_partition, std::is_integral_v<T> ? 1.05 : 0.2}});
}
template <class T> void labeled_reduce(contest& c) {
  compare<labeled_fragments, collective::reduce, T>(
      c, {{"CG", peer::labeled_partition, std::is_integral_v<T> ? 1.05 : 0.25}});
}
template <class T> void sub_group_reduce(contest& c) {
  compare<sub_groups, collective::reduce, T>(c, {{"CUB", peer::warp_reduce, 1.05}});
}
template <class T> void sub_group_scan(contest& c) {
  compare<sub_groups, collective::scan, T>(c, {{"CUB", peer::warp_scan, 1.05}});
}
template <class T> void chunk_reduce(contest& c) {
  compare<chunks, collective::reduce, T>(c, {{"CUB", peer::chunk_reduce, 1.05}});
}
void chunk_reduce_rolled(contest& c) {
  compare<rolled_chunks, collective::reduce, float>(c, {{"CUB", peer::chunk_reduce_rolled, 1.05}});
}
template <class T> void chunk_scan(contest& c) {
  compare<chunks, collective::scan, T>(c, {{"CUB", peer::chunk_scan, 1.05}});
}
/// The size of this contest is that of a work-group.
template <class T> void work_group_reduce(contest& c) {
  compare<work_groups, collective::reduce, T>(c,
                                              {{"CUB", peer::block_reduce, 1.05},
                                               {"CUB raking", peer::block_reduce_raking, 1.05},
                                               {"CUB raking to all", peer::block_reduce_raking_to_all, 1.05}},
                                              static_cast<unsigned>(c.size));
}
template <class T> void work_group_scan(contest& c) {
  compare<work_groups, collective::scan, T>(
      c, {{"CUB", peer::block_scan, 1.05}, {"CUB warp scans", peer::block_scan_warps, 1.05}});
}

constexpr std::initializer_list<std::size_t> work_group_sizes{64, 96, 128, 192, 256, 384, 512, 768, 1024};

const workload workloads[] = {
    {"binary_partition_reduce_float", gpu, {items}, binary_reduce<float>},
    {"binary_partition_reduce_int", gpu, {items}, binary_reduce<int>},
    {"labeled_partition_reduce_float", gpu, {items}, labeled_reduce<float>},
    {"labeled_partition_reduce_int", gpu, {items}, labeled_reduce<int>},
    {"sub_group_reduce_float", gpu, {items}, sub_group_reduce<float>},
    {"sub_group_reduce_int", gpu, {items}, sub_group_reduce<int>},
    {"sub_group_scan_float", gpu, {items}, sub_group_scan<float>},
    {"sub_group_scan_int", gpu, {items}, sub_group_scan<int>},
    {"chunk_reduce_float", gpu, {items}, chunk_reduce<float>},
    {"chunk_reduce_float_rolled", gpu, {items}, chunk_reduce_rolled},
    {"chunk_reduce_int", gpu, {items}, chunk_reduce<int>},
    {"chunk_scan_float", gpu, {items}, chunk_scan<float>},
    {"chunk_scan_int", gpu, {items}, chunk_scan<int>},
    {"work_group_reduce_float", gpu, work_group_sizes, work_group_reduce<float>},
    {"work_group_reduce_int", gpu, work_group_sizes, work_group_reduce<int>},
    {"work_group_scan_float", gpu, {items}, work_group_scan<float>},
    {"work_group_scan_int", gpu, {items}, work_group_scan<int>},
};

} // namespace
} // namespace falx::bench::groups
