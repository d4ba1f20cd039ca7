// Kernels with barriers and collectives.
#include "common.hpp"

namespace falx::bench {
namespace {

constexpr std::size_t group_size = 256;
constexpr int tile = 16;

/// Launches `kernel(item, local)` with `local_count` elements of local memory.
template <class T, int Dimensions, class Kernel>
void launch(contest& c, sycl::nd_range<Dimensions> space, std::size_t local_count, Kernel kernel) {
  c.queue.submit([&](sycl::handler& commands) {
    const sycl::local_accessor<T> local(sycl::range{local_count}, commands);
    commands.parallel_for(space, [=](sycl::nd_item<Dimensions> item) { kernel(item, local); });
  });
}

double sum_of_units(std::size_t begin, std::size_t end) {
  double sum = 0;
  for (std::size_t i = begin; i < end; ++i) sum += unit(i);
  return sum;
}

double sum_of_group(std::size_t group) { return sum_of_units(group * group_size, (group + 1) * group_size); }

/// The size of the work-group is known only at launch.
void tree_sum(contest& c) {
  const float* in = c.array(c.size, unit);
  auto* sums = c.allocate<float>(c.size / group_size);
  const auto run = [&] {
    launch<float, 1>(c, {c.size, group_size}, group_size, [=](sycl::nd_item<1> item, const auto& partial) {
      const auto own = static_cast<unsigned>(item.get_local_id(0));
      partial[own] = in[item.get_global_id(0)];
      sycl::group_barrier(item.get_group());
      for (auto half = static_cast<unsigned>(item.get_local_range(0) / 2); half > 0; half >>= 1U) {
        if (own < half) partial[own] += partial[own + half];
        sycl::group_barrier(item.get_group());
      }
      if (own == 0) sums[item.get_group(0)] = partial[0];
    });
  };
  time_against_dpcpp(c, sums, c.size / group_size, 1e-5, run, sum_of_group);
}

/// Each sub-group adds by shuffles, and the first one adds their sums.
void shuffle_sum(contest& c) {
  const float* in = c.array(c.size, unit);
  auto* sums = c.allocate<float>(c.size / group_size);
  const auto run = [&] {
    launch<float, 1>(c, {c.size, group_size}, group_size, [=](sycl::nd_item<1> item, const auto& partial) {
      const sycl::sub_group lanes = item.get_sub_group();
      const auto add_up = [&](float x) {
        for (auto distance = lanes.get_local_linear_range() / 2; distance > 0; distance /= 2)
          x += sycl::shift_group_left(lanes, x, distance);
        return x;
      };
      const float own = add_up(in[item.get_global_id(0)]);
      if (lanes.leader()) partial[lanes.get_group_linear_id()] = own;
      sycl::group_barrier(item.get_group());
      if (lanes.get_group_linear_id() != 0) return;
      float rest = 0;
      for (auto i = lanes.get_local_linear_id(); i < lanes.get_group_linear_range();
           i += lanes.get_local_linear_range())
        rest += partial[i];
      const float total = add_up(rest);
      if (lanes.leader()) sums[item.get_group(0)] = total;
    });
  };
  time_against_dpcpp(c, sums, c.size / group_size, 1e-5, run, sum_of_group);
}

void collective_sum(contest& c) {
  const float* in = c.array(c.size, unit);
  auto* sums = c.allocate<float>(c.size / group_size);
  const auto run = [&] {
    c.queue.parallel_for(sycl::nd_range<1>{c.size, group_size}, [=](sycl::nd_item<1> item) {
      const float sum = sycl::reduce_over_group(item.get_group(), in[item.get_global_id(0)], sycl::plus<>{});
      if (item.get_group().leader()) sums[item.get_group(0)] = sum;
    });
  };
  time_against_dpcpp(c, sums, c.size / group_size, 1e-5, run, sum_of_group);
}

double sum_within_group(std::size_t last) { return sum_of_units(last / group_size * group_size, last + 1); }

void collective_scan(contest& c) {
  const float* in = c.array(c.size, unit);
  auto* out = c.allocate<float>(c.size);
  const auto run = [&] {
    c.queue.parallel_for(sycl::nd_range<1>{c.size, group_size}, [=](sycl::nd_item<1> item) {
      const std::size_t i = item.get_global_id(0);
      out[i] = sycl::inclusive_scan_over_group(item.get_group(), in[i], sycl::plus<>{});
    });
  };
  time_against_dpcpp(c, out, c.size, 1e-5, run, sum_within_group);
}

void doubling_scan(contest& c) {
  const float* in = c.array(c.size, unit);
  auto* out = c.allocate<float>(c.size);
  const auto run = [&] {
    launch<float, 1>(c, {c.size, group_size}, group_size, [=](sycl::nd_item<1> item, const auto& sums) {
      const int own = static_cast<int>(item.get_local_id(0));
      sums[own] = in[item.get_global_id(0)];
      for (int distance = 1; distance < static_cast<int>(item.get_local_range(0)); distance *= 2) {
        sycl::group_barrier(item.get_group());
        const float before = own >= distance ? sums[own - distance] : 0;
        sycl::group_barrier(item.get_group());
        sums[own] += before;
      }
      out[item.get_global_id(0)] = sums[own];
    });
  };
  time_against_dpcpp(c, out, c.size, 1e-5, run, sum_within_group);
}

void bitonic_sort(contest& c) {
  const std::uint32_t* in = c.array(c.size, mix);
  auto* out = c.allocate<std::uint32_t>(c.size);
  const auto run = [&] {
    launch<std::uint32_t, 1>(c, {c.size, group_size}, group_size, [=](sycl::nd_item<1> item, const auto& keys) {
      const auto own = static_cast<unsigned>(item.get_local_id(0));
      keys[own] = in[item.get_global_id(0)];
      sycl::group_barrier(item.get_group());
      for (unsigned length = 2; length <= item.get_local_range(0); length *= 2)
        for (unsigned distance = length / 2; distance > 0; distance /= 2) {
          const unsigned partner = own ^ distance;
          if (partner > own && (keys[own] > keys[partner]) == ((own & length) == 0))
            std::swap(keys[own], keys[partner]);
          sycl::group_barrier(item.get_group());
        }
      out[item.get_global_id(0)] = keys[own];
    });
  };
  time_against_dpcpp(c, out, c.size, 0, run, [](std::size_t i) {
    std::vector<std::uint32_t> keys;
    for (std::size_t k = 0; k < group_size; ++k) keys.push_back(mix(i - i % group_size + k));
    std::sort(keys.begin(), keys.end());
    return keys[i % group_size];
  });
}

void local_histogram(contest& c) {
  constexpr std::size_t groups = 64;
  const std::size_t n = c.size;
  const std::uint32_t* in = c.array(n, mix);
  auto* counts = c.allocate<int>(group_size);
  std::vector<int> expected(group_size);
  for (std::size_t i = 0; i < n; ++i) ++expected[mix(i) % group_size];
  const auto run = [&] {
    c.queue.fill(counts, 0, group_size);
    launch<int, 1>(c, {groups * group_size, group_size}, group_size, [=](sycl::nd_item<1> item, const auto& bins) {
      using sycl::memory_order, sycl::memory_scope, sycl::access::address_space;
      const std::size_t own = item.get_local_id(0);
      bins[own] = 0;
      sycl::group_barrier(item.get_group());
      for (std::size_t i = item.get_global_id(0); i < n; i += item.get_global_range(0))
        ++sycl::atomic_ref<int, memory_order::relaxed, memory_scope::work_group, address_space::local_space>(
            bins[in[i] % group_size]);
      sycl::group_barrier(item.get_group());
      sycl::atomic_ref<int, memory_order::relaxed, memory_scope::device>(counts[own]) += bins[own];
    });
  };
  time_against_dpcpp(c, counts, group_size, 0, run, [&](std::size_t bin) { return expected[bin]; });
}

void tiled_transpose(contest& c) {
  const int n = static_cast<int>(c.size);
  const float* in = c.array(c.size * c.size, unit);
  auto* out = c.allocate<float>(c.size * c.size);
  const auto run = [&] {
    launch<float, 2>(
        c, {{c.size, c.size}, {tile, tile}}, tile * (tile + 1), [=](sycl::nd_item<2> item, const auto& block) {
          const int y = static_cast<int>(item.get_local_id(0)), x = static_cast<int>(item.get_local_id(1));
          const int top = static_cast<int>(item.get_group(0)) * tile, left = static_cast<int>(item.get_group(1)) * tile;
          block[y * (tile + 1) + x] = in[(top + y) * n + left + x];
          sycl::group_barrier(item.get_group());
          out[(left + y) * n + top + x] = block[x * (tile + 1) + y];
        });
  };
  time_against_dpcpp(c, out, c.size * c.size, 0, run,
                     [&](std::size_t i) { return unit(i % c.size * c.size + i / c.size); });
}

/// The items at the edges of a tile also fetch its halo. The input has a border of one cell.
void halo_stencil(contest& c) {
  constexpr int padded = tile + 2;
  const int n = static_cast<int>(c.size), pitch = n + 2;
  const float* in = c.array(static_cast<std::size_t>(pitch) * pitch, unit);
  auto* out = c.allocate<float>(c.size * c.size);
  const auto run = [&] {
    launch<float, 2>(
        c, {{c.size, c.size}, {tile, tile}}, padded * padded, [=](sycl::nd_item<2> item, const auto& block) {
          const int y = static_cast<int>(item.get_local_id(0)), x = static_cast<int>(item.get_local_id(1));
          const int row = static_cast<int>(item.get_global_id(0)), column = static_cast<int>(item.get_global_id(1));
          const int own = (y + 1) * padded + x + 1, cell = (row + 1) * pitch + column + 1;
          block[own] = in[cell];
          if (x == 0) block[own - 1] = in[cell - 1];
          if (x == tile - 1) block[own + 1] = in[cell + 1];
          if (y == 0) block[own - padded] = in[cell - pitch];
          if (y == tile - 1) block[own + padded] = in[cell + pitch];
          sycl::group_barrier(item.get_group());
          out[row * n + column] =
              block[own - 1] + block[own + 1] + block[own - padded] + block[own + padded] - 4 * block[own];
        });
  };
  time_against_dpcpp(c, out, c.size * c.size, 1e-5, run, [&](std::size_t i) {
    const std::size_t cell = (i / c.size + 1) * pitch + i % c.size + 1;
    return unit(cell - 1) + unit(cell + 1) + unit(cell - pitch) + unit(cell + pitch) - 4 * unit(cell);
  });
}

/// One work-group for each row: two reductions, with exponentials between them.
void softmax(contest& c) {
  constexpr int columns = 1000;
  const float* in = c.array(c.size * columns, unit);
  auto* out = c.allocate<float>(c.size * columns);
  const auto run = [&] {
    c.queue.parallel_for(sycl::nd_range<1>{c.size * 128, 128}, [=](sycl::nd_item<1> item) {
      const std::size_t row = item.get_group(0) * columns;
      const int own = static_cast<int>(item.get_local_id(0)), step = static_cast<int>(item.get_local_range(0));
      float most = -1;
      for (int i = own; i < columns; i += step) most = sycl::fmax(most, in[row + i]);
      most = sycl::reduce_over_group(item.get_group(), most, sycl::maximum<float>{});
      float sum = 0;
      for (int i = own; i < columns; i += step) sum += sycl::exp(in[row + i] - most);
      sum = sycl::reduce_over_group(item.get_group(), sum, sycl::plus<float>{});
      for (int i = own; i < columns; i += step) out[row + i] = columns * sycl::exp(in[row + i] - most) / sum;
    });
  };
  time_against_dpcpp(c, out, c.size * columns, 1e-4, run, [](std::size_t i) {
    double sum = 0;
    for (std::size_t k = 0; k < columns; ++k) sum += std::exp(unit(i - i % columns + k));
    return columns * std::exp(unit(i)) / sum;
  });
}

/// One sub-group for each row.
void sub_group_matvec(contest& c) {
  const int n = static_cast<int>(c.size);
  const float* matrix = c.array(c.size * c.size, unit);
  const float* x = c.array(c.size, other_unit);
  auto* y = c.allocate<float>(c.size);
  const auto run = [&] {
    c.queue.parallel_for(sycl::nd_range<1>{c.size * 32, 128}, [=](sycl::nd_item<1> item) {
      const sycl::sub_group lanes = item.get_sub_group();
      const int width = static_cast<int>(lanes.get_max_local_range()[0]);
      const int row = static_cast<int>(item.get_global_id(0)) / width;
      if (row >= n) return;
      float sum = 0;
      for (int i = static_cast<int>(lanes.get_local_linear_id()); i < n; i += width) sum += matrix[row * n + i] * x[i];
      sum = sycl::reduce_over_group(lanes, sum, sycl::plus<float>{});
      if (lanes.leader()) y[row] = sum;
    });
  };
  time_against_dpcpp(c, y, c.size, 1e-4, run, [&](std::size_t row) {
    double sum = 0;
    for (std::size_t i = 0; i < c.size; ++i) sum += unit(row * c.size + i) * other_unit(i);
    return sum;
  });
}

const workload work_groups[] = {
    {"tree_sum", cpu, {1 << 21}, tree_sum},
    {"shuffle_sum", cpu, {1 << 21}, shuffle_sum},
    {"collective_sum", cpu, {1 << 21}, collective_sum},
    {"collective_scan", cpu, {1 << 21}, collective_scan},
    {"doubling_scan", cpu, {1 << 20}, doubling_scan},
    {"bitonic_sort", cpu, {1 << 18}, bitonic_sort},
    {"local_histogram", cpu, {1 << 21}, local_histogram},
    {"tiled_transpose", cpu, {1200}, tiled_transpose},
    {"halo_stencil", cpu, {1200}, halo_stencil},
    {"softmax", cpu, {1024}, softmax},
    {"sub_group_matvec", cpu, {1500}, sub_group_matvec},
};

} // namespace
} // namespace falx::bench
