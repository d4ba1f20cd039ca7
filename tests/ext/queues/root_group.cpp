#include "fixture.hpp"

namespace {

class rotates_across_groups;

TEST(RootGroup, ItsBarrierHoldsEveryWorkGroup) {
  sycl::queue queue = make_queue();
  constexpr std::size_t width = 96;
  const auto bundle =
      sycl::get_kernel_bundle<rotates_across_groups, sycl::bundle_state::executable>(queue.get_context());
  const std::size_t groups = bundle.get_kernel<rotates_across_groups>()
                                 .ext_oneapi_get_info<syclex::info::kernel_queue_specific::max_num_work_groups>(
                                     queue, sycl::range<3>(1, 1, width), 0);
  const std::size_t count = groups * width;
  const device_array<std::size_t> values(queue, count);
  const auto launch = [&](std::size_t items) {
    queue.parallel_for<rotates_across_groups>(sycl::nd_range<1>(items, width),
                                              syclex::properties{syclex::use_root_sync},
                                              [=, p = values.data()](sycl::nd_item<1> item) {
                                                const auto root = item.ext_oneapi_get_root_group();
                                                const std::size_t own = root.get_local_linear_id();
                                                std::size_t value = own;
                                                for (int round = 0; round < 50; ++round) {
                                                  p[own] = value;
                                                  sycl::group_barrier(root);
                                                  value = p[(own + width + 1) % root.get_local_linear_range()];
                                                  sycl::group_barrier(syclex::this_work_item::get_root_group<1>());
                                                }
                                                p[own] = value;
                                              });
  };
  launch(count);
  std::vector<std::size_t> want(count);
  for (std::size_t i = 0; i < count; ++i) want[i] = (i + 50 * (width + 1)) % count;
  EXPECT_EQ(values.read(), want);
  EXPECT_TRUE(throws(errc::nd_range, {"use_root_sync", "max_num_work_groups"}, [&] { launch(count * 1000); }));
}

TEST(RootGroup, NumbersItsItemsSubGroupsAndWorkGroups) {
  using syclex::execution_scope;
  sycl::queue queue = make_queue();
  const device_array<std::size_t> seen(queue, 6);
  queue.parallel_for(sycl::nd_range<2>({4, 40}, {2, 20}), [p = seen.data()](sycl::nd_item<2> item) {
    const auto root = item.ext_oneapi_get_root_group();
    if (root.get_local_id() != sycl::id(3, 39)) return;
    p[0] = root.get_linear_id<execution_scope::work_item>();
    p[1] = root.get_linear_id<execution_scope::sub_group>();
    p[2] = root.get_linear_range<execution_scope::sub_group>();
    p[3] = root.get_id<execution_scope::work_group>()[1];
    p[4] = root.get_linear_range<execution_scope::work_group>();
    p[5] = root.get_group_linear_range() + (root.leader() ? 1 : 0);
  });
  EXPECT_EQ(seen.read(), (std::vector<std::size_t>{159, 7, 8, 1, 4, 1}));
}

} // namespace
