#include "common.hpp"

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
