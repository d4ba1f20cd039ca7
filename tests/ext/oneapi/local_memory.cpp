// The extensions that give a work-group memory.
#include "common.hpp"

#include <numeric>

namespace {

using four_ints = experimental::work_group_static<int[4]>;

template <int Scale> int reversed(const sycl::nd_item<1>& item) {
  four_ints ones;
  four_ints tens;
  const std::size_t i = item.get_local_id(0);
  ones[i] = Scale * static_cast<int>(i);
  tens[i] = Scale * 10 * static_cast<int>(item.get_group(0));
  sycl::group_barrier(item.get_group());
  return tens[3 - i] + ones[3 - i];
}

} // namespace

TEST(WorkGroupStatic, EachDeclarationHasItsOwnMemory) {
  sycl::queue queue = make_queue();
  const device_array<int> out(queue, 8, 0);
  queue.parallel_for(sycl::nd_range<1>(8, 4), [p = out.data()](sycl::nd_item<1> item) {
    experimental::work_group_static<int> thousands;
    if (item.get_group().leader()) {
      thousands = 4000;
      *&thousands += 6000;
    }
    const int first = reversed<1>(item);
    p[item.get_global_id(0)] = first + reversed<100>(item) + thousands;
  });
  EXPECT_EQ(out.read(), (values{10303, 10202, 10101, 10000, 11313, 11212, 11111, 11010}));
}

TEST(WorkGroupStatic, KeepsAPointerAcrossBarriersInGroupsOfAnySize) {
  sycl::queue queue = make_queue();
  for (const int size : {1, 3, 16, 32, 33, 100}) {
    values ranks(size);
    std::iota(ranks.rbegin(), ranks.rend(), 0);
    const device_array<int> data(queue, ranks);
    queue.parallel_for(sycl::nd_range<1>(size, size), [size, p = data.data()](sycl::nd_item<1> item) {
      experimental::work_group_static<int[100]> sums;
      const int rank = p[item.get_local_id(0)];
      int* const own = &sums[rank];
      *own = rank + 1;
      sycl::group_barrier(item.get_group());
#pragma GCC unroll 8
      for (int half = 64; half != 0; half /= 2) {
        if (half >= size) continue;
        if (rank < half && rank + half < size) *own += own[half];
        sycl::group_barrier(item.get_group());
      }
      p[item.get_local_id(0)] = sums[0];
    });
    EXPECT_EQ(data.read(), values(size, size * (size + 1) / 2));
  }
}

TEST(WorkGroupMemory, ActsAsItsType) {
  sycl::queue queue = make_queue();
  const device_array<int> out(queue, 8, 0);
  queue.submit([&](sycl::handler& commands) {
    const experimental::work_group_memory<int> hundreds(commands);
    const experimental::work_group_memory<int[4]> ones(commands);
    experimental::work_group_memory<int[][2]> tens(experimental::indeterminate);
    tens = {2, commands};
    commands.parallel_for(sycl::nd_range<1>(8, 4), [=, p = out.data()](sycl::nd_item<1> item) {
      const std::size_t i = item.get_local_id(0);
      if (i == 0) hundreds = 100;
      ones[i] = static_cast<int>(i);
      tens[i / 2][i % 2] = 10 * static_cast<int>(item.get_group(0));
      sycl::group_barrier(item.get_group());
      p[item.get_global_id(0)] = hundreds + tens.get_multi_ptr()[3 - i] + (*&ones)[3 - i];
    });
  });
  EXPECT_EQ(out.read(), (values{103, 102, 101, 100, 113, 112, 111, 110}));
}

namespace {

experimental::work_group_static<int> at_namespace_scope;

int& static_at_block_scope() {
  static experimental::work_group_static<int> variable;
  return variable;
}

int* scratch_ints() { return static_cast<int*>(experimental::get_work_group_scratch_memory()); }

} // namespace

TEST(WorkGroupStatic, MayHaveStaticStorage) {
  sycl::queue queue = make_queue();
  const device_array<int> out(queue, 4, 0);
  queue.parallel_for(sycl::nd_range<1>(4, 2), [p = out.data()](sycl::nd_item<1> item) {
    if (item.get_local_id(0) == 0) at_namespace_scope = static_cast<int>(item.get_group(0));
    if (item.get_local_id(0) == 1) static_at_block_scope() = 10;
    sycl::group_barrier(item.get_group());
    p[item.get_global_id(0)] = at_namespace_scope + static_at_block_scope();
  });
  EXPECT_EQ(out.read(), (values{10, 10, 11, 11}));
}

TEST(ScratchMemory, LiesBesideTheAccessors) {
  sycl::queue queue = make_queue();
  const device_array<int> out(queue, 9, 0);
  const experimental::properties scratch{experimental::work_group_scratch_size(4 * sizeof(int))};
  const auto reverse = [](const sycl::nd_item<1>& item, const sycl::local_accessor<int>& tens) {
    const std::size_t i = item.get_local_id(0);
    scratch_ints()[i] = static_cast<int>(i);
    tens[i] = 10 * static_cast<int>(item.get_group(0));
    sycl::group_barrier(item.get_group());
    return tens[3 - i] + scratch_ints()[3 - i];
  };
  queue.submit([&](sycl::handler& commands) {
    const sycl::local_accessor<int> tens(5, commands);
    commands.parallel_for(sycl::nd_range<1>(8, 4), scratch, [=, p = out.data()](sycl::nd_item<1> item) {
      p[item.get_global_id(0)] = reverse(item, tens);
    });
  });
  queue.submit([&](sycl::handler& commands) {
    const sycl::local_accessor<int> tens(4, commands);
    commands.parallel_for(sycl::nd_range<1>(8, 4), scratch, sycl::reduction(out.data() + 8, std::plus()),
                          [=](sycl::nd_item<1> item, auto& sum) { sum += reverse(item, tens); });
  });
  EXPECT_EQ(out.read(), (values{3, 2, 1, 0, 13, 12, 11, 10, 52}));
  EXPECT_TRUE(throws(sycl::errc::memory_allocation, {}, [&] {
    queue.parallel_for(sycl::nd_range<1>(1, 1),
                       experimental::properties{experimental::work_group_scratch_size(1 << 30)},
                       [](sycl::nd_item<1>) {});
  }));
}
