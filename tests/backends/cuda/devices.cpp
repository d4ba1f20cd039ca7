#include "fixture.hpp"

namespace falx::test {

TEST_F(Cuda, DevicesCarryWhatTheDriverSays) {
  const auto all = sycl::device::get_devices();
  ASSERT_EQ(all.size(), 3U);
  EXPECT_EQ(all[1].get_info<sycl::info::device::name>(), "Fake GPU 1");
  EXPECT_EQ(all[1].get_backend(), sycl::backend::ext_oneapi_cuda);
  EXPECT_EQ(all[1].get_info<sycl::info::device::version>(), "9.0");
  EXPECT_EQ(all[1].get_info<sycl::info::device::sub_group_sizes>(), (std::vector<std::size_t>{32, 8, 16}));
  EXPECT_TRUE(all[1].has(sycl::aspect::gpu) && !all[1].has(sycl::aspect::usm_system_allocations));
  EXPECT_EQ(all[0].get_platform(), all[1].get_platform());
  EXPECT_TRUE(all[2].is_cpu());
}

TEST(CudaDeathTest, ADriverThatDoesNotStartLeavesTheCpu) {
  in_new_process([] {
    fake::inject("cuInit", 100);
    return sycl::device::get_devices().size() == 1 &&
           throws(sycl::errc::runtime, {"No GPU", "(100)"}, [] { sycl::device{sycl::gpu_selector_v}; });
  });
}

TEST(CudaDeathTest, AnOldGpuIsNamed) {
  in_new_process([] {
    fake::set_attribute(75, 6);
    return bool(throws(sycl::errc::runtime, {"sm_60", "sm_70"}, [] { sycl::device{sycl::gpu_selector_v}; }));
  });
}

TEST(CudaDeathTest, HostMemoryOpensNoOtherGpu) {
  in_new_process([] {
    const sycl::queue second = fake_queue({}, 1);
    const sycl::context both = second.get_context();
    const std::array memory{sycl::malloc_host(64, second), sycl::malloc_host(64, both)};
    const bool is_first = sycl::get_pointer_device(memory[0], both) == both.get_devices()[0];
    for (void* each : memory) sycl::free(each, both);
    const auto opened = fake::calls("cuDevicePrimaryCtxRetain");
    return is_first && opened.size() == 1 && opened[0].gpu == 1;
  });
}

TEST(CudaDeathTest, ScratchMemoryNeedsNoMemoryPools) {
  if (!detail::has_gpu_code) GTEST_SKIP() << "needs GPU code";
  in_new_process([] {
    fake::set_attribute(115, 0);
    sycl::queue queue = fake_queue();
    const device_array<int> sum(queue, 1);
    queue
        .parallel_for(1U << 20U, sycl::reduction(sum.data(), sycl::plus<>()),
                      [](sycl::id<1>, auto& total) { total += 1; })
        .wait_and_throw();
    return !fake::calls("cuLaunchKernel").empty() && fake::calls("cuMemAllocAsync").empty();
  });
}

TEST_F(Cuda, AKernelIsLoadedOnceForEachGpu) {
  if (!detail::has_gpu_code) GTEST_SKIP() << "needs GPU code";
  std::array queues{m_queue, fake_queue({}, 1)};
  for (std::size_t i = 0; i < 4; ++i) queues[i % 2].parallel_for(sycl::nd_range<1>(128, 64), [](sycl::nd_item<1>) {});
  EXPECT_EQ(fake::calls("cuModuleGetFunction").size(), 2U);
  const auto launches = fake::calls("cuLaunchKernel");
  ASSERT_EQ(launches.size(), 4U);
  EXPECT_EQ(launches[3].gpu, 1);
  EXPECT_EQ(launches[3].value, 64);
}

TEST_F(Cuda, ABufferMovesBetweenTwoGpusAndTheCpu) {
  std::array queues{m_queue, fake_queue({}, 1), sycl::queue(sycl::cpu_selector_v)};
  std::vector<char> data(6);
  {
    sycl::buffer whole(data);
    for (std::size_t i = 0; i < 6; ++i)
      queues[i % 3].fill(sycl::accessor(whole, sycl::range(6 - i), sycl::id(i)), static_cast<char>('a' + i));
  }
  EXPECT_EQ(std::string(data.begin(), data.end()), "abcdef");
}

} // namespace falx::test
