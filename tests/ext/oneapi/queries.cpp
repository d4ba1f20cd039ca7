// What the extensions tell of a device.
#include "common.hpp"

#include <optional>

namespace intel_info = sycl::ext::intel::info::device;

TEST(DeviceInfo, AnswersExactlyWhereTheAspectIs) {
  const sycl::device device;
  const auto answer = [&]<class Descriptor>(Descriptor, sycl::aspect needed) {
    std::optional<typename Descriptor::return_type> value;
    if (device.has(needed))
      value = device.get_info<Descriptor>();
    else
      EXPECT_TRUE(
          throws(sycl::errc::feature_not_supported, {"aspect::ext_intel"}, [&] { device.get_info<Descriptor>(); }));
    return value;
  };
  using enum sycl::aspect;
  const std::uint64_t unused = answer(intel_info::free_memory(), ext_intel_free_memory).value_or(0);
  EXPECT_EQ(unused > 0, device.get_backend() != sycl::backend::opencl); // which cannot tell
  EXPECT_LE(unused, device.get_info<sycl::info::device::global_mem_size>());
  EXPECT_FALSE(answer(intel_info::gpu_eu_count(), ext_intel_gpu_eu_count));
  EXPECT_NE(answer(intel_info::device_id(), ext_intel_device_id), 0U);
  EXPECT_NE(answer(intel_info::uuid(), ext_intel_device_info_uuid), intel_info::uuid::return_type{});
  EXPECT_GT(answer(intel_info::max_mem_bandwidth(), ext_intel_max_mem_bandwidth).value_or(UINT64_MAX), 1e10);
  if (const auto address = answer(intel_info::pci_address(), ext_intel_pci_address)) {
    EXPECT_EQ(address->size(), std::string("0000:00:00.0").size()) << *address;
  }
  EXPECT_EQ(device.get_info<oneapi_ext::info::device::num_compute_units>(),
            device.get_info<sycl::info::device::max_compute_units>());
  EXPECT_EQ(device.get_info<experimental::info::device::max_work_groups<2>>(), sycl::id(INT_MAX, INT_MAX));
}

TEST(DeviceInfo, NamesTheArchitecture) {
  sycl::queue queue = make_queue();
  const sycl::device device = queue.get_device();
  const auto actual = device.get_info<experimental::info::device::architecture>();
  EXPECT_TRUE(device.ext_oneapi_architecture_is(actual));
  EXPECT_EQ(device.ext_oneapi_architecture_is(experimental::arch_category::nvidia_gpu), device.is_gpu());
  EXPECT_GE(actual,
            device.is_gpu() ? experimental::architecture::nvidia_gpu_sm_70 : experimental::architecture::unknown);
}

TEST(Clock, RisesDuringAKernel) {
  sycl::queue queue = make_queue();
  const device_array<int> rose(queue, 2, 0);
  const auto kernel = [p = rose.data()] {
    using experimental::clock, experimental::clock_scope;
    const std::uint64_t fine = clock<clock_scope::sub_group>();
    const std::uint64_t wide = clock<clock_scope::device>();
    for (int i = 0; i < 10'000'000 && p[0] == 0; ++i) p[0] = clock<clock_scope::device>() > wide;
    p[1] = clock<clock_scope::sub_group>() > fine;
  };
  if (queue.get_backend() == sycl::backend::opencl) {
    EXPECT_FALSE(queue.get_device().has(sycl::aspect::ext_oneapi_clock_device));
    EXPECT_TRUE(throws(sycl::errc::kernel_not_supported, {"clock"}, [&] { queue.single_task(kernel); }));
    return;
  }
  queue.single_task(kernel);
  EXPECT_EQ(rose.read(), (values{1, 1}));
}

TEST(LaunchQueries, FollowTheKernelAndTheDevice) {
  namespace info = experimental::info::kernel_queue_specific;
  sycl::queue queue = make_queue();
  queue.parallel_for<class queried>(sycl::nd_range<2>({2, 2}, {2, 2}),
                                    experimental::properties{experimental::max_work_group_size<4, 32>},
                                    [](sycl::nd_item<2>) {});
  const auto kernel =
      sycl::get_kernel_bundle<sycl::bundle_state::executable>(queue.get_context()).get_kernel<class queried>();
  EXPECT_EQ(kernel.ext_oneapi_get_info<info::max_work_group_size>(queue), 128U);
  EXPECT_EQ(kernel.ext_oneapi_get_info<info::max_work_item_sizes<2>>(queue), sycl::id(4, 32));
  EXPECT_EQ(kernel.ext_oneapi_get_info<info::num_sub_groups>(queue, sycl::range(3, 11)), 2U);
  EXPECT_EQ(kernel.ext_oneapi_get_info<info::max_sub_group_size>(queue, sycl::range(3, 11)), 32U);

  const sycl::device device = queue.get_device();
  const std::size_t all_local = device.get_info<sycl::info::device::local_mem_size>();
  EXPECT_GE(kernel.ext_oneapi_get_info<info::max_num_work_groups>(queue, 64, all_local), 1U);
  EXPECT_EQ(kernel.ext_oneapi_get_info<info::max_num_work_groups>(queue, 64, all_local + 1), 0U);
  EXPECT_EQ(kernel.ext_oneapi_get_info<info::max_num_work_groups>(queue, 129), 0U);
  EXPECT_TRUE(
      throws(sycl::errc::invalid, {"0"}, [&] { kernel.ext_oneapi_get_info<info::max_num_work_groups>(queue, 0); }));
  EXPECT_EQ(oneapi_ext::weak_object(kernel).lock(), kernel);
}
