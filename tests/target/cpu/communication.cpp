// Items that deal with each other between barriers, or come to a barrier by different ways.
#include "launch.hpp"
#include "random/sharing.hpp"

#include <gmock/gmock.h>

#include <numeric>

namespace falx::test {
namespace {

namespace sharing = random_kernels;
using sharing::word;
using ::testing::Each;
using ::testing::UnorderedElementsAreArray;

std::vector<int> count_up(int size, int first = 0) {
  std::vector<int> numbers(size);
  std::iota(numbers.begin(), numbers.end(), first);
  return numbers;
}

int count_lanes(sycl::nd_item<1> item) { return sycl::reduce_over_group(item.get_sub_group(), 1, sycl::plus<>()); }

TEST(CpuCommunication, ALocalExchangeStaysWholeBesideAStore) {
  const auto results = run_group(64, [](sycl::nd_item<1> item, int own, int* tile) {
    auto* const cells = reinterpret_cast<word*>(tile);
    const word change = sharing::swap_or_store<sharing::local>(own % 2 == 0, cells[0], cells[1], own);
    sycl::group_barrier(item.get_sub_group());
    return static_cast<int>(change + sycl::reduce_over_group(item.get_group(), 0, sycl::plus<>()) +
                            (own == 0 ? cells[0] : 0));
  });
  EXPECT_EQ(std::reduce(results.begin(), results.end()), 0); // what went in has come out, or is still there
}

template <template <sycl::access::address_space> class Lock> void expect_each_ticket_once() {
  const auto in_local_memory = run_group(70, [](sycl::nd_item<1> item, int, int* tile) {
    auto* const cells = reinterpret_cast<word*>(tile);
    const word ticket = sharing::next_ticket<Lock, sharing::local>(cells[0], cells[1]);
    sycl::group_barrier(item.get_group());
    return static_cast<int>(ticket);
  });
  EXPECT_THAT(in_local_memory, UnorderedElementsAreArray(count_up(70)));

  const device_array<word> lock_and_count(cpu_queue(), 2, 0);
  const auto beside_a_collective = run_group(64, [cells = lock_and_count.data()](sycl::nd_item<1> item, int, int*) {
    return count_lanes(item) + static_cast<int>(sharing::next_ticket<Lock, sharing::global>(cells[0], cells[1]));
  });
  EXPECT_THAT(beside_a_collective, UnorderedElementsAreArray(count_up(64, 32)));
}

TEST(CpuCommunication, LocksOfEveryKindGiveEachItemItsTurn) {
  expect_each_ticket_once<sharing::in_a_call>();
  expect_each_ticket_once<sharing::by_bit>();
  expect_each_ticket_once<sharing::by_test_and_swap>();
  expect_each_ticket_once<sharing::through_memory>();
}

TEST(CpuCommunication, AnItemCanWaitForTheOneBefore) {
  const auto results = run_group(40, [](sycl::nd_item<1> item, int own, int* tile) {
    const sharing::ordered<sharing::local> turn(reinterpret_cast<word&>(tile[0]));
    while (turn.load() != static_cast<word>(own)) {
    }
    const int seen = tile[1]++;
    turn.store(own + 1);
    sycl::group_barrier(item.get_group());
    return seen;
  });
  EXPECT_EQ(results, count_up(40));
}

// SYCL can be read to forbid the next three, so checked mode reports them.
#if !FALX_DETAIL_CHECKED
TEST(CpuArrivals, LanesWaitForThoseThatSkipRounds) {
  const auto results = run_group(80, [calls = unknown(3)](sycl::nd_item<1> item, int own, int*) {
    int sum = 0;
    for (int call = 0, tries = own; call < calls;) {
      if (++tries % 5 != 0) continue;
      sum += count_lanes(item);
      ++call;
    }
    return sum / static_cast<int>(item.get_sub_group().get_local_linear_range());
  });
  EXPECT_THAT(results, Each(3));
}

TEST(CpuArrivals, LanesWaitInALoopThatIsUnrolled) {
  const auto results = run_group(64, [](sycl::nd_item<1> item, int own, int*) {
    int sum = 0;
    for (int round = 0; round < 4; ++round)
      if ((round + own) % 2 == 0) sum += count_lanes(item);
    return sum;
  });
  EXPECT_THAT(results, Each(64));
}

TEST(CpuArrivals, ItemsKeepTheirOwnRoundAcrossABarrier) {
  const auto results = run_group(48, [rounds = unknown(6)](sycl::nd_item<1> item, int own, int*) {
    int sum = 0;
    for (int round = 0; round < rounds; ++round) {
      if ((round + own) % 2 != 0) continue;
      sycl::group_barrier(item.get_group());
      sum += round;
    }
    return sum - (own % 2 * 3);
  });
  EXPECT_THAT(results, Each(0 + 2 + 4));
}
#endif

/// Writes shorts, and reads them in pairs after a barrier of `group`, as GPU programs do.
int read_wide(auto group, int own, int* tile, int rounds) {
  int sum = 0;
  for (int round = 0; round < rounds; ++round) {
    reinterpret_cast<short*>(tile)[own] = static_cast<short>(round);
    sycl::group_barrier(group);
    sum += tile[rounds] & 0xFFFF;
    sycl::group_barrier(group);
  }
  return sum;
}

TEST(CpuAliasing, ABarrierOrdersAccessesOfAnyType) {
  const int rounds = unknown(5);
  EXPECT_THAT(run_group(32, [=](sycl::nd_item<1> item, int own,
                                int* tile) { return read_wide(item.get_group(), own, tile, rounds); }),
              Each(10));
  EXPECT_THAT(run_group(32, [=](sycl::nd_item<1> item, int own,
                                int* tile) { return read_wide(item.get_sub_group(), own, tile, rounds); }),
              Each(10));
}

[[maybe_unused, gnu::noinline]] int hear_from_the_last(sycl::group<1> group, int own, int* __restrict tile) {
  const int before = tile[0];
  sycl::group_barrier(group);
  if (own == 31) tile[0] = 7;
  sycl::group_barrier(group);
  return tile[0] - before;
}

#ifdef FALX_DETAIL_PASS_CPU // the compiler alone takes __restrict at its word
TEST(CpuAliasing, ABarrierOrdersAccessesThroughRestrictPointers) {
  EXPECT_THAT(run_group(32, [](sycl::nd_item<1> item, int own,
                               int* tile) { return hear_from_the_last(item.get_group(), own, tile); }),
              Each(7));
}
#endif

} // namespace
} // namespace falx::test
