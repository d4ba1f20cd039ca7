// The CPU's threads: which of them runs what, and sub-devices. ctest also runs this on a made-up NUMA machine.
#include "common.hpp"

#include <oneapi/dpl/algorithm>
#include <oneapi/dpl/execution>
#include <oneapi/dpl/numeric>

#include <dlfcn.h>

#include <cfenv>
#include <cstdlib>
#include <numeric>
#include <unordered_set>

namespace {

namespace info = sycl::info;
using info::partition_affinity_domain;
using info::partition_property;

sycl::device cpu() { return sycl::device(sycl::cpu_selector_v); }
std::size_t units(const sycl::device& device) { return device.get_info<info::device::max_compute_units>(); }

std::vector<std::size_t> units(const std::vector<sycl::device>& devices) {
  std::vector<std::size_t> counts;
  for (const sycl::device& each : devices) counts.push_back(units(each));
  return counts;
}

auto equally(const sycl::device& whole, std::size_t count) {
  return whole.create_sub_devices<partition_property::partition_equally>(count);
}
auto by_counts(const sycl::device& whole, const std::vector<std::size_t>& counts) {
  return whole.create_sub_devices<partition_property::partition_by_counts>(counts);
}
auto by_domain(const sycl::device& whole, partition_affinity_domain domain) {
  return whole.create_sub_devices<partition_property::partition_by_affinity_domain>(domain);
}

/// The most items that were running at once.
std::size_t most_at_once(const sycl::device& device) {
  sycl::queue queue(device);
  std::atomic<std::size_t> running = 0;
  std::atomic<std::size_t> most = 0;
  oneapi::dpl::counting_iterator<int> first(0);
  oneapi::dpl::for_each(oneapi::dpl::execution::make_device_policy(queue), first, first + (1 << 20), [&](int) {
    const std::size_t now = ++running;
    if (now > most) most = now;
    --running;
  });
  return most;
}

} // namespace

TEST(SubDevices, Equally) {
  const auto parts = equally(cpu(), 1);
  EXPECT_EQ(units(parts), std::vector<std::size_t>(units(cpu()), 1));
  EXPECT_EQ(std::unordered_set(parts.begin(), parts.end()).size(), parts.size());
  EXPECT_EQ(parts[0].get_info<info::device::parent_device>(), cpu());
  EXPECT_EQ(parts[0].get_info<info::device::partition_type_property>(), partition_property::partition_equally);
  EXPECT_EQ(parts[0].get_platform(), cpu().get_platform());
  EXPECT_TRUE(throws(errc::feature_not_supported, {"partitioned"}, [&] { equally(parts[0], 1); }));
  EXPECT_TRUE(throws(errc::invalid, {"max_compute_units"}, [] { equally(cpu(), units(cpu()) + 1); }));
  EXPECT_TRUE(throws(errc::invalid, {"at least 1"}, [] { equally(cpu(), 0); }));
  EXPECT_TRUE(throws(errc::invalid, {"not a sub-device"}, [] { cpu().get_info<info::device::parent_device>(); }));
}

TEST(SubDevices, ByCounts) {
  if (units(cpu()) < 3) GTEST_SKIP() << "needs three threads";
  const auto parts = by_counts(cpu(), {1, 0, 2});
  EXPECT_THAT(units(parts), testing::ElementsAre(1, 2));
  EXPECT_EQ(equally(parts[1], 1).at(1).get_info<info::device::parent_device>(), parts[1]);
  EXPECT_TRUE(throws(errc::invalid, {"max_compute_units"}, [] { by_counts(cpu(), {1, units(cpu())}); }));
  EXPECT_TRUE(throws(errc::invalid, {"max_compute_units"}, [] { by_counts(cpu(), {2, SIZE_MAX}); }));
  EXPECT_EQ(most_at_once(parts[0]), 1U);
  EXPECT_LE(most_at_once(parts[1]), 2U);
}

TEST(SubDevices, ByNumaNode) {
  const auto parts = by_domain(cpu(), partition_affinity_domain::next_partitionable);
  const auto counts = units(parts);
  EXPECT_EQ(std::reduce(counts.begin(), counts.end()), units(cpu()));
  // Under a sanitizer the machine counts as one node.
  if (std::getenv("HWLOC_SYNTHETIC") != nullptr && dlsym(RTLD_DEFAULT, "__sanitizer_set_report_path") == nullptr) {
    EXPECT_THAT(counts, testing::ElementsAre(3, 2, 2));
  }
  EXPECT_EQ(parts[0].get_info<info::device::partition_type_affinity_domain>(), partition_affinity_domain::numa);
  EXPECT_THAT(parts[0].get_info<info::device::partition_affinity_domains>(), testing::IsEmpty());
  EXPECT_TRUE(throws(errc::feature_not_supported, {"affinity domain"},
                     [] { by_domain(cpu(), partition_affinity_domain::L1_cache); }));
}

TEST(SubDevices, ShareBuffersAndMemoryWithTheirParent) {
  constexpr std::size_t count = 300'000;
  sycl::queue whole(cpu());
  int* const memory = sycl::malloc_device<int>(count, whole);
  whole.fill(memory, 1, count).wait();
  std::vector<int> sums(count);
  const auto parts = by_domain(cpu(), partition_affinity_domain::numa);
  {
    sycl::buffer buffer(sums);
    for (const sycl::device& part : parts)
      sycl::queue(whole.get_context(), part).submit([&](sycl::handler& commands) {
        const sycl::accessor sum(buffer, commands);
        commands.parallel_for(count, [=](std::size_t i) { sum[i] += memory[i]; });
      });
  }
  EXPECT_EQ(std::ranges::count(sums, parts.size()), static_cast<std::ptrdiff_t>(count));
  EXPECT_EQ(oneapi::dpl::reduce(oneapi::dpl::execution::make_device_policy(parts[0]), memory, memory + count),
            static_cast<int>(count));
  EXPECT_TRUE(throws(errc::invalid, {"not in the context"}, [&] { sycl::queue(sycl::context(parts), cpu()); }));
  sycl::free(memory, whole);
}

TEST(CpuThreads, AWorkGroupMayWaitForAnEarlierOne) {
  sycl::queue queue(cpu());
  int* const turn = sycl::malloc_shared<int>(1, queue);
  *turn = 0;
  const auto pass_on = [=](sycl::nd_item<1> item) {
    const sycl::atomic_ref<int, sycl::memory_order::acq_rel, sycl::memory_scope::device> shared(*turn);
    while (shared.load() != static_cast<int>(item.get_group(0))) {
    }
    ++shared;
  };
  queue.parallel_for(sycl::nd_range<1>(100, 1), pass_on).wait();
  EXPECT_EQ(*turn, 100);
  sycl::free(turn, queue);
}

TEST(CpuThreads, ParallelAlgorithmsRoundToNearest) {
  const std::vector<float> terms{1, 0x1p-30F};
  std::vector<float> sums(2);
  const auto policy = oneapi::dpl::execution::make_device_policy(cpu());
  std::fesetround(FE_UPWARD);
  const float sum = oneapi::dpl::reduce(policy, terms.begin(), terms.end());
  oneapi::dpl::inclusive_scan(oneapi::dpl::execution::par, terms.begin(), terms.end(), sums.begin());
  EXPECT_EQ(std::fegetround(), FE_UPWARD);
  std::fesetround(FE_TONEAREST);
  EXPECT_EQ(sum, 1);
  EXPECT_EQ(sums[1], 1);
}
