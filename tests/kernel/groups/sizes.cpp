// Kernels that ask for a sub-group size. algorithms.cpp checks the collectives at each.
#include "scene.hpp"

#include <gmock/gmock.h>

#include <array>
#include <bit>

namespace falx::test::groups {
namespace {

/// It is no part of any one kernel, and has no item at hand.
[[gnu::noinline]] std::uint32_t count_own_sub_group() {
  return sycl::reduce_over_group(sycl::khr::this_sub_group(), 1U, sycl::plus<>{});
}

using observations = std::array<std::uint64_t, 12>;

observations observe(sycl::nd_item<2> item) {
  const sycl::sub_group g = item.get_sub_group();
  const std::uint64_t id = item.get_local_linear_id();
  const auto mask = sycl::ext::oneapi::group_ballot(g, id % 3 == 0);
  std::uint64_t bits = 0;
  mask.extract_bits(bits);
  // Neighbouring sub-groups part here, and make different numbers of calls.
  std::uint64_t rotated = id;
  for (std::uint32_t round = 0; round < g.get_group_linear_id() % 3; ++round)
    rotated = sycl::select_from_group(g, rotated, (g.get_local_linear_id() + 1) % g.get_local_linear_range());
  const auto present = ex::this_work_item::get_opportunistic_group();
  return {g.get_max_local_range()[0],
          g.get_group_linear_range(),
          g.get_group_linear_id(),
          g.get_local_linear_id(),
          count_own_sub_group(),
          bits,
          (~mask).count(),
          sycl::any_of_group(g, id == 17),
          g.shuffle_up(id, 3),
          rotated,
          sycl::reduce_over_group(g, static_cast<int>(id), sycl::maximum<>{}) + std::uint64_t{0},
          sycl::all_of_group(present, sycl::group_broadcast(present, g.get_group_id()) == g.get_group_id())};
}

/// `launch(space, out)` has each item store what it observes.
void check_observations(std::uint64_t lanes, auto launch) {
  if (!has_sub_groups_of(lanes)) return;
  for (const sycl::range<2> size : {sycl::range<2>(2, 64), sycl::range<2>(7, 11)}) {
    const device_array<observations> out(make_queue(), size.size());
    launch(sycl::nd_range<2>(size, size), out.data());
    const std::vector<observations> got = out.read();
    for (std::uint64_t id = 0; id < got.size(); ++id) {
      const std::uint64_t lane = id % lanes;
      const std::uint64_t first = id - lane;
      const std::uint64_t count = std::min<std::uint64_t>(lanes, got.size() - first);
      std::uint64_t bits = 0;
      for (std::uint64_t other = 0; other < count; ++other) bits |= std::uint64_t{(first + other) % 3 == 0} << other;
      const observations expected{lanes,
                                  (got.size() + lanes - 1) / lanes,
                                  id / lanes,
                                  lane,
                                  count,
                                  bits,
                                  lanes - std::popcount(bits),
                                  id / lanes == 17 / lanes,
                                  lane < 3 ? id : id - 3,
                                  first + ((lane + (id / lanes % 3)) % count),
                                  first + count - 1,
                                  1};
      ASSERT_EQ(got[id], expected) << "item " << id << " of " << got.size() << ", in sub-groups of " << lanes;
    }
  }
}

struct observer {
  observations* out;

  void operator()(sycl::nd_item<2> item) const { out[item.get_local_linear_id()] = observe(item); }
};

TEST(SubGroupSizes, OneFunctionObjectRunsAtSeveral) {
  const auto check = []<unsigned Lanes> {
    check_observations(Lanes, [](sycl::nd_range<2> space, observations* out) {
      make_queue().parallel_for(space, ex::properties{ex::sub_group_size<Lanes>}, observer{out}).wait();
    });
  };
  check.operator()<8>();
  check.operator()<32>();
  check.operator()<64>();
}

TEST(SubGroupSizes, TheCpuLists64ForThisProgram) {
  const sycl::device device = make_queue().get_device();
  if (device.get_backend() != sycl::backend::ext_falx_cpu) GTEST_SKIP() << "this is not the CPU";
  EXPECT_THAT(device.get_info<sycl::info::device::sub_group_sizes>(), ::testing::ElementsAre(32, 8, 16, 64));
}

TEST(SubGroupSizes, ReachKernelsWithReductions) {
  sycl::queue queue = make_queue();
  const device_array<int> leaders(queue, 1, 0);
  queue.parallel_for(sycl::nd_range<1>(400, 40), ex::properties{ex::sub_group_size<16>},
                     sycl::reduction(leaders.data(), sycl::plus<>{}),
                     [](sycl::nd_item<1> item, auto& sum) { sum += item.get_sub_group().leader() ? 1 : 0; });
  EXPECT_EQ(leaders.read()[0], 30);
}

#ifdef FALX_DETAIL_FRONTEND
template <int Bytes> void launch_with_attribute(sycl::nd_range<2> space, observations* out) {
  constexpr int lanes = Bytes / 4;
  make_queue()
      .parallel_for(space, [=](sycl::nd_item<2> item) [[sycl::reqd_sub_group_size(lanes)]] { observer{out}(item); })
      .wait();
}

TEST(SubGroupSizes, FollowTheAttribute) { check_observations(16, &launch_with_attribute<64>); }
#endif

} // namespace
} // namespace falx::test::groups
