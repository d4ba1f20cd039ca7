// Races and rounds are found by a compiler pass, so only with the clang that Falx was built for.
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

TEST(Races, AnAtomicAndAPlainAccess) {
  using counter = sycl::atomic_ref<int, sycl::memory_order::relaxed, sycl::memory_scope::work_group>;
  sycl::queue no_barrier_after_clearing = run_with_tile([](sycl::nd_item<1>, std::size_t lane, int* tile) {
    tile[lane] = 0;
    return counter(tile[0])++;
  });
  EXPECT_TRUE(finds(no_barrier_after_clearing, {"item 1 atomically writes what item 0 wrote"}));
  sycl::queue no_barrier_before_reading = run_with_tile([](sycl::nd_item<1>, std::size_t lane, int* tile) {
    counter(tile[0]).store(1);
    return lane == 9 ? tile[0] : 0;
  });
  EXPECT_TRUE(finds(no_barrier_before_reading, {"item 9 reads what item 0 atomically wrote"}));
}

TEST(Races, ALoadThatOnlyTheOptimiserMakesIsNone) {
  sycl::queue queue = run_with_tile([](sycl::nd_item<1>, std::size_t lane, int* tile) {
    const auto read_if = [](bool wanted, const int& cell) { return wanted ? cell : 0; };
    if (lane == 0) tile[0] = 1;
    return read_if(lane == 0, tile[lane / 2]);
  });
  EXPECT_NO_THROW(queue.wait_and_throw());
}

TEST(Groups, ItemsReachACollectiveInDifferentRounds) {
  const auto skip_rounds = [](auto group_of) {
    return run_with_tile([=](sycl::nd_item<1> item, std::size_t lane, int*) {
      int sum = 0;
      for (std::size_t round = 0; round < 4; ++round)
        if ((round + lane) % 2 == 0) sum += sycl::reduce_over_group(group_of(item), 1, sycl::plus<>());
      return sum;
    });
  };
  sycl::queue by_sub_group = skip_rounds([](sycl::nd_item<1> item) { return item.get_sub_group(); });
  EXPECT_TRUE(finds(by_sub_group, {"items 0 and 1 of a sub-group", "in different rounds", line(-5)}));
  sycl::queue by_work_group = skip_rounds([](sycl::nd_item<1> item) { return item.get_group(); });
  EXPECT_TRUE(finds(by_work_group, {"items 0 and 1 of a work-group", "in different rounds"}));
}

TEST(Groups, TheRoundsOfALoopThatHasEndedDoNotCount) {
  sycl::queue queue = run_with_tile([](sycl::nd_item<1> item, std::size_t lane, int*) {
    for (std::size_t round = 0; round <= lane / 32; ++round) sycl::group_barrier(item.get_sub_group());
    return sycl::reduce_over_group(item.get_group(), 1, sycl::plus<>());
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
