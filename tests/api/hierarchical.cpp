#include "common.hpp"

#include <array>
#include <numeric>

namespace {

/// What `body(group, out)` leaves in `count` zeros.
template <int Dimensions>
values run_groups(sycl::range<Dimensions> groups, sycl::range<Dimensions> local, std::size_t count, auto body) {
  sycl::queue queue = make_queue();
  const device_array<int> out(queue, count, 0);
  queue.submit([&](sycl::handler& commands) {
    commands.parallel_for_work_group(groups, local,
                                     [body, p = out.data()](sycl::group<Dimensions> team) { body(team, p); });
  });
  return out.read();
}

template <sycl::access::address_space Space = sycl::access::address_space::generic_space>
int add_atomically(int& sum, int term) {
  return sycl::atomic_ref<int, sycl::memory_order::relaxed, sycl::memory_scope::device, Space>(sum).fetch_add(term);
}

/// Adds each item's id to its value, 2^`depth` times.
[[gnu::noinline]] void add_ids(const sycl::group<1>& team, sycl::private_memory<int>& own, int depth) {
  if (depth == 0)
    return team.parallel_for_work_item(
        [&](sycl::h_item<1> item) { own(item) += static_cast<int>(item.get_local_id(0)); });
  add_ids(team, own, depth - 1);
  add_ids(team, own, depth - 1);
}

} // namespace

TEST(Hierarchical, SharesGroupScopeAndKeepsPrivateMemoryApart) {
  sycl::queue queue = make_queue();
  const device_array<int> out(queue, 12, 0);
  queue.submit([&](sycl::handler& commands) {
    const sycl::local_accessor<int> tile(6, commands);
    commands.parallel_for_work_group(sycl::range(2, 1), sycl::range(2, 3), [=, p = out.data()](sycl::group<2> team) {
      int sum = 0;
      sycl::private_memory<int, 2> own(team);
      team.parallel_for_work_item([&](sycl::h_item<2> item) {
        own(item) = static_cast<int>(item.get_global().get_linear_id());
        tile[item.get_local().get_linear_id()] = own(item);
      });
      for (const int value : tile) sum += value;
      team.parallel_for_work_item([&](sycl::h_item<2> item) { p[own(item)] = 100 * sum + own(item); });
    });
  });
  EXPECT_EQ(out.read(), (values{1500, 1501, 1502, 1503, 1504, 1505, 5106, 5107, 5108, 5109, 5110, 5111}));
}

TEST(Hierarchical, LogicalItemsWrapAroundThePhysicalOnes) {
  sycl::queue queue = make_queue();
  const device_array<int> out(queue, 10, -1);
  queue.submit([&](sycl::handler& commands) {
    commands.parallel_for_work_group(sycl::range(2), sycl::range(2), [p = out.data()](sycl::group<1> team) {
      team.parallel_for_work_item(sycl::range(5), [&](sycl::h_item<1> item) {
        p[team[0] * 5 + item.get_logical_local_id(0)] = static_cast<int>(item.get_global_id(0));
      });
    });
  });
  EXPECT_EQ(out.read(), (values{0, 1, 0, 1, 0, 2, 3, 2, 3, 2}));
}

TEST(Hierarchical, WorkGroupVariablesTakeAtomicOperations) {
  const auto count = [](sycl::group<1> team, int* out) {
    int items = 0;
    team.parallel_for_work_item([&](sycl::h_item<1>) {
      add_atomically<sycl::access::address_space::local_space>(items, 1);
      add_atomically(items, 2);
    });
    out[team[0]] = items;
  };
  EXPECT_EQ(run_groups(sycl::range(2), sycl::range(200), 2, count), (values{600, 600}));
}

TEST(Hierarchical, WorkGroupScopeRunsOnceAndItsResultsReachAllItems) {
  const auto draw_tickets = [](sycl::group<1> team, int* out) {
    for (int ticket = add_atomically(out[0], 1); ticket < 50; ticket = add_atomically(out[0], 1)) {
      out[1 + ticket] += 1000;
      team.parallel_for_work_item([&](sycl::h_item<1>) { add_atomically(out[1 + ticket], ticket); });
      out[1 + ticket] *= 2;
    }
  };
  values expected{53};
  for (int ticket = 0; ticket < 50; ++ticket) expected.push_back(2 * (1000 + (100 * ticket)));
  EXPECT_EQ(run_groups(sycl::range(3), sycl::range(100), 51, draw_tickets), expected);
}

TEST(Hierarchical, ItemsAndWorkGroupScopeTakeTurnsInALoop) {
  const auto sum_by_halves = [](sycl::group<1> team, int* out) {
    std::array<int, 512> tile;
    std::iota(tile.begin(), tile.end(), static_cast<int>(team[0]));
    bool is_done = false;
    for (std::size_t half = tile.size() / 2; !is_done; half /= 2) {
      team.parallel_for_work_item(sycl::range(half), [&](sycl::h_item<1> item) {
        const std::size_t i = item.get_logical_local_id(0);
        tile[i] += tile[i + half];
        if (half == 1) is_done = true;
      });
      sycl::group_barrier(team);
    }
    out[team[0]] = tile[0];
  };
  EXPECT_EQ(run_groups(sycl::range(2), sycl::range(96), 2, sum_by_halves), (values{130816, 131328}));
}

TEST(Hierarchical, LogicalItemsKeepTheirPhysicalItemsPrivateMemory) {
  const auto count = [](sycl::group<3> team, int* out) {
    struct counter {
      int visits = 0;
    };
    sycl::private_memory<counter, 3> own(team);
    team.parallel_for_work_item(sycl::range(1, 7, 4), [&](sycl::h_item<3> item) { ++own(item).visits; });
    team.parallel_for_work_item(
        [&](sycl::h_item<3> item) { out[item.get_local().get_linear_id()] = own(item).visits; });
  };
  EXPECT_EQ(run_groups(sycl::range(1, 1, 1), sycl::range(2, 2, 3), 12, count),
            (values{8, 4, 4, 6, 3, 3, 0, 0, 0, 0, 0, 0}));
}

TEST(Hierarchical, ARecursiveFunctionMayStartTheItems) {
  if (sycl::device().get_backend() == sycl::backend::opencl) GTEST_SKIP() << "OpenCL has no recursion";
  const auto recurse = [](sycl::group<1> team, int* out) {
    sycl::private_memory<int> own(team);
    team.parallel_for_work_item([&](sycl::h_item<1> item) { own(item) = 100; });
    add_ids(team, own, out[3] + 2);
    team.parallel_for_work_item([&](sycl::h_item<1> item) { out[item.get_local_id(0)] = own(item); });
  };
  EXPECT_EQ(run_groups(sycl::range(1), sycl::range(4), 4, recurse), (values{100, 104, 108, 112}));
}

TEST(Hierarchical, CopiesToAndFromAWorkGroupVariable) {
  const auto copy = [](sycl::group<1> team, int* out) {
    int tile[100];
    std::iota(std::begin(tile), std::end(tile), 1);
    team.wait_for(team.async_work_group_copy(sycl::decorated_global_ptr<int>(out),
                                             sycl::decorated_local_ptr<int>(&tile[0]), 100));
  };
  values expected(100);
  std::iota(expected.begin(), expected.end(), 1);
  EXPECT_EQ(run_groups(sycl::range(1), sycl::range(40), 100, copy), expected);
}
