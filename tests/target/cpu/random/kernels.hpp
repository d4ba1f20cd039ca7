// What the generated kernels are written against. Their file is compiled twice: with the passes and without.
#pragma once

#include "sharing.hpp"

#include <array>
#include <vector>

namespace falx::test::random_kernels {

inline constexpr word input_size = 4096;
inline constexpr word outputs_per_item = 4;
inline constexpr word spare_cells = 4; ///< of local memory, after one for each item

struct arguments {
  const word* in;
  word* out; ///< `outputs_per_item` for each item
  shared_state* shared;
  word items;
  word a; ///< from 1 to 64
  word b; ///< a power of two, up to 64
};

/// Sizes in SYCL's order; a kernel with fewer dimensions takes the last ones.
struct extents {
  std::array<std::size_t, 3> groups;
  std::array<std::size_t, 3> local;
};

struct entry {
  int dimensions;
  void (*launch)(sycl::queue&, const extents&, const arguments&);
};

std::vector<entry> with_passes();
std::vector<entry> without_passes();

inline word record_sum(const word* fields) { return fields[2] + (3 * fields[0]) + (5 * fields[1]); }

template <int Dimensions> sycl::range<Dimensions> last_of(const std::array<std::size_t, 3>& sizes) {
  sycl::range<Dimensions> range;
  for (int d = 0; d < Dimensions; ++d) range[d] = sizes[3 - Dimensions + d];
  return range;
}

template <int Dimensions, class Kernel>
void over_range(sycl::queue& queue, const extents& sizes, const arguments& given) {
  queue.parallel_for(last_of<Dimensions>(sizes.groups) * last_of<Dimensions>(sizes.local),
                     [given](sycl::item<Dimensions> item) { Kernel::run(item, given); });
}

template <int Dimensions, class Kernel>
void over_groups(sycl::queue& queue, const extents& sizes, const arguments& given) {
  const sycl::range<Dimensions> group = last_of<Dimensions>(sizes.local);
  queue.submit([&](sycl::handler& commands) {
    const sycl::local_accessor<word> cells(group.size() + spare_cells, commands);
    commands.parallel_for(sycl::nd_range<Dimensions>(last_of<Dimensions>(sizes.groups) * group, group),
                          [=](sycl::nd_item<Dimensions> item) { Kernel::run(item, given, &cells[0]); });
  });
}

// These are in another file than the kernels.
SYCL_EXTERNAL word mix_elsewhere(word value);
SYCL_EXTERNAL word sum_elsewhere(sycl::sub_group lanes, word value);

/// Barriers in a function that the compiler does not inline by itself.
template <class Group> [[gnu::noinline]] static word from_neighbour(Group group, word* cells, word value) {
  const std::size_t own = group.get_local_linear_id();
  sycl::group_barrier(group);
  cells[own] = value;
  sycl::group_barrier(group);
  return cells[(own + 1) % group.get_local_linear_range()];
}

} // namespace falx::test::random_kernels
