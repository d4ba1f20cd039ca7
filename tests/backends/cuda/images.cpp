// Which of a file's images a GPU gets, and what a launch takes from its kernel table. It is built for sm_80 and sm_90.
#include "fixture.hpp"

namespace falx::test {
namespace {

constexpr int capability_major = 75;
constexpr int invalid_image = 200;

class Images : public Cuda {
protected:
  void SetUp() override {
    if (!detail::has_gpu_code) GTEST_SKIP() << "this compiler makes no GPU code";
    Cuda::SetUp();
  }
};

void launch(sycl::queue queue) {
  queue.single_task([] {}).wait_and_throw();
}

/// With the machine code refused, the driver gets the image's PTX, which the fake can show.
bool gets_code_for(int major, const std::string& architecture) {
  fake::set_attribute(capability_major, major);
  fake::inject("cuModuleLoadDataEx", invalid_image, major <= 9 ? 1 : 0);
  launch(fake_queue());
  return fake::calls("cuModuleLoadDataEx").back().text.find(".target " + architecture) != std::string::npos;
}

TEST(ImageChoice, AGpuGetsTheLatestImageThatItCanRun) {
  if (!detail::has_gpu_code) GTEST_SKIP() << "this compiler makes no GPU code";
  in_new_process([] { return gets_code_for(8, "sm_80"); });
  in_new_process([] { return gets_code_for(9, "sm_90"); });
  in_new_process([] { return gets_code_for(12, "sm_90"); });
  in_new_process([] {
    fake::set_attribute(capability_major, 7);
    return bool(throws(sycl::errc::kernel_not_supported, {"later GPUs", "70"}, [] { launch(fake_queue()); }));
  });
}

TEST_F(Images, ALaunchAddsTheLargeLocalVariablesOfItsKernel) {
  m_queue.submit([&](sycl::handler& commands) {
    const sycl::local_accessor<char> small(100, commands);
    commands.parallel_for(sycl::nd_range<1>(32, 32), [=, out = m_memory.data()](sycl::nd_item<1> item) {
      auto& large = *sycl::ext::oneapi::group_local_memory_for_overwrite<char[65536]>(item.get_group());
      large[out[0]] = small[0];
      out[1] = large[out[2]];
    });
  });
  m_queue.wait_and_throw();
  EXPECT_EQ(fake::calls("cuLaunchKernel").back().bytes, 128U + 65536U);
}

int walk(const char* steps, int depth) { return depth == 0 ? 1 : walk(steps, depth - 1) + walk(steps, steps[depth]); }

TEST_F(Images, OnlyARecursiveKernelGetsALargerStack) {
  m_queue.single_task([out = m_memory.data()] { *out = 1; }).wait_and_throw();
  EXPECT_TRUE(fake::calls("cuCtxGetLimit").empty());
  m_queue.single_task([out = m_memory.data()] { *out = static_cast<char>(walk(out, *out)); }).wait_and_throw();
  EXPECT_EQ(fake::calls("cuCtxGetLimit").size(), 1U);
}

sycl::ext::oneapi::experimental::device_global<int> counter{41};

TEST_F(Images, EachGpuHasItsOwnCopyOfADeviceGlobal) {
  const int other = 7;
  m_queue.single_task([] { counter += 1; }).wait_and_throw();
  m_queue.copy(&other, counter).wait_and_throw();
  int on_first = 0;
  int on_second = 0;
  m_queue.copy(counter, &on_first).wait_and_throw();
  fake_queue({}, 1).copy(counter, &on_second).wait_and_throw();
  EXPECT_EQ(std::pair(on_first, on_second), std::pair(7, 41));
}

} // namespace
} // namespace falx::test
