// Races are found by a compiler pass, so only with the clang that Falx was built for.
#include "finding.hpp"

#ifdef FALX_DETAIL_PASS_CHECK

namespace {

using falx::test::finds;
using falx::test::line;

/// Runs `kernel(item, lane, tile)` in two work-groups of 64.
template <class Kernel> sycl::queue run_with_tile(Kernel kernel) {
  sycl::queue queue = falx::test::cpu_queue();
  const falx::test::device_array<int> results(queue, 128);
  queue.submit([&](sycl::handler& commands) {
    const sycl::local_accessor<int> tile(64, commands);
    commands.parallel_for(sycl::nd_range<1>{128, 64}, [=, out = results.data()](sycl::nd_item<1> item) {
      out[item.get_global_id(0)] = kernel(item, item.get_local_id(0), &tile[0]);
    });
  });
  return queue;
}

TEST(Races, AMissingBarrier) {
  sycl::queue queue = run_with_tile([](sycl::nd_item<1>, std::size_t lane, int* tile) {
    tile[lane] = 1;
    return tile[(lane + 63) % 64];
  });
  EXPECT_TRUE(finds(queue, {"race on byte 0 of local memory", "item 1 reads what item 0 wrote", line(-3), line(-2)}));
}

TEST(Races, AMissingSecondBarrier) {
  sycl::queue queue = run_with_tile([](sycl::nd_item<1> item, std::size_t lane, int* tile) {
    tile[lane] = 1;
    sycl::group_barrier(item.get_group());
    return tile[lane] = tile[(lane + 1) % 64] + 1;
  });
  EXPECT_TRUE(finds(queue, {"item 1 writes what item 0 read"}));
}

TEST(Races, ASubGroupBarrierOrdersOnlyItsSubGroup) {
  const auto read_across = [](std::size_t distance) {
    return run_with_tile([=](sycl::nd_item<1> item, std::size_t lane, int* tile) {
      tile[lane] = 1;
      sycl::group_barrier(item.get_sub_group());
      return tile[lane ^ distance];
    });
  };
  EXPECT_NO_THROW(read_across(16).wait_and_throw());
  sycl::queue queue = read_across(32);
  EXPECT_TRUE(finds(queue, {"item 32 writes what item 0 read"}));
}

TEST(Races, AtomicsAndSharedReadsAreNone) {
  sycl::queue queue = run_with_tile([](sycl::nd_item<1> item, std::size_t lane, int* tile) {
    tile[lane] = 0;
    sycl::group_barrier(item.get_group());
    sycl::atomic_ref<int, sycl::memory_order::relaxed, sycl::memory_scope::work_group,
                     sycl::access::address_space::local_space>(*tile) += 1;
    return tile[1];
  });
  EXPECT_NO_THROW(queue.wait_and_throw());
}

/// Every item adds to a plain counter while it holds a lock, which it takes and drops with `order`.
template <sycl::access::address_space Space> sycl::queue count_under_a_lock(sycl::memory_order order) {
  return run_with_tile([=](sycl::nd_item<1> item, std::size_t lane, int* tile) {
    tile[lane] = 0;
    sycl::group_barrier(item.get_group());
    const sycl::atomic_ref<int, sycl::memory_order::relaxed, sycl::memory_scope::work_group, Space> lock(tile[0]);
    while (lock.exchange(1, order) != 0) {
    }
    const int count = ++tile[1];
    lock.exchange(0, order);
    return count;
  });
}

template <sycl::access::address_space Space> void expect_only_a_relaxed_lock_to_race() {
  EXPECT_NO_THROW(count_under_a_lock<Space>(sycl::memory_order::acq_rel).wait_and_throw());
  sycl::queue queue = count_under_a_lock<Space>(sycl::memory_order::relaxed);
  EXPECT_TRUE(finds(queue, {"race on byte 4 of local memory"}));
}

TEST(Races, ALockOrdersItemsUnlessItIsRelaxed) {
  expect_only_a_relaxed_lock_to_race<sycl::access::address_space::local_space>();
  expect_only_a_relaxed_lock_to_race<sycl::access::address_space::generic_space>();
}

} // namespace

#endif
