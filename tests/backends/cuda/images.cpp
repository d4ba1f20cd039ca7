// Which of a file's images a GPU gets, and what a launch takes from its kernel table. It is built for sm_80 and sm_90,
// and with the conventions of DPC++.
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

TEST_F(Images, AProgramForDpcppSeesOneSubGroupSizeAndMayUseOthers) {
  EXPECT_EQ(m_queue.get_device().get_info<sycl::info::device::sub_group_sizes>(), std::vector<std::size_t>{32});
  namespace syclex = sycl::ext::oneapi::experimental;
  m_queue.parallel_for(sycl::nd_range<1>(64, 64), syclex::properties{syclex::sub_group_size<16>},
                       [](sycl::nd_item<1>) {});
  m_queue.wait_and_throw();
  EXPECT_EQ(fake::calls("cuLaunchKernel").size(), 1U);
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
  EXPECT_EQ(fake::calls("cuLaunchKernel").back().bytes, 128U + 65536U + 1024U);
}

TEST_F(Images, LocalMemoryHasAMarginUnlessFewerWorkGroupsWouldRun) {
  const auto launched_with = [&](std::size_t bytes) {
    m_queue.submit([&](sycl::handler& commands) {
      const sycl::local_accessor<char> array(bytes, commands);
      commands.parallel_for(sycl::nd_range<1>(256, 256),
                            [=, out = m_memory.data()](sycl::nd_item<1>) { out[1] = array[out[0]]; });
    });
    m_queue.wait_and_throw();
    return fake::calls("cuLaunchKernel").back().bytes;
  };
  EXPECT_EQ(launched_with(2048), 2048U + 512U);
  EXPECT_EQ(launched_with(100), 100U + 256U);
  for (const std::size_t full : {56U << 10U, 227U << 10U}) EXPECT_EQ(launched_with(full), full);
}

/// The ending of the symbol that was launched last.
std::string last_version(sycl::queue& queue) {
  queue.wait_and_throw();
  const std::string symbol = fake::calls("cuLaunchKernel").back().text;
  for (const char* ending : {"merged", "roomy", "fitted"})
    if (symbol.ends_with(ending)) return ending;
  return "general";
}

TEST_F(Images, ALaunchGetsTheFastestVersionThatIsRightForIt) {
  const device_array<char> other(m_queue, 256);
  const auto version_for = [&](std::size_t groups, const char* in, std::size_t width = 1, std::size_t offset = 0) {
    m_queue.parallel_for(sycl::nd_range<1>(groups * 256, 256, offset),
                         [=, out = m_memory.data()](sycl::nd_item<1> item) {
                           out[item.get_global_id(0) * width] = 1;
                           out[1] = in[item.get_global_id(0)];
                         });
    return last_version(m_queue);
  };
  EXPECT_EQ(version_for(1, other.data()), "fitted");
  EXPECT_EQ(version_for(1, nullptr), "fitted");
  EXPECT_EQ(version_for(100'001, other.data()), "merged");
  EXPECT_EQ(fake::calls("cuLaunchKernel").back().groups, 25'001U);

  EXPECT_EQ(version_for(1, m_memory.data()), "general");
  EXPECT_EQ(version_for(1, m_memory.data() + 16), "general");
  EXPECT_EQ(version_for(1, m_memory.end()), "general");
  EXPECT_EQ(version_for(1, other.data(), std::size_t{1} << 31U), "general");
  EXPECT_EQ(version_for(1, other.data(), 1, 256), "general");
  EXPECT_EQ(version_for(std::size_t{1} << 23U, other.data()), "general");
}

TEST_F(Images, OnlyAGridThatRunsAtOnceGetsMoreRegisters) {
  const auto version_for = [&](std::size_t groups, std::size_t rows = 9) {
    m_queue.parallel_for(sycl::nd_range<1>(groups * 256, 256), [=, data = m_memory.data()](sycl::nd_item<1> item) {
      char sum = 0;
      for (std::size_t row = 0; row < rows; ++row) sum ^= data[(row * 4096) + item.get_global_id(0)];
      *data = sum;
    });
    return last_version(m_queue);
  };
  const std::size_t units = m_queue.get_device().get_info<sycl::info::device::max_compute_units>();
  EXPECT_EQ(version_for(4 * units), "roomy");
  EXPECT_EQ(version_for((4 * units) + 1), "fitted");
}

TEST_F(Images, AKernelWithTooManyRegistersIsCompiledAgainAlone) {
  m_queue.parallel_for<class greedy>(sycl::nd_range<1>(1024, 1024), [](sycl::nd_item<1>) {}).wait_and_throw();
  const std::string code = fake::calls("cuModuleLoadDataEx").back().text;
  EXPECT_NE(code.find(".entry " + fake::calls("cuLaunchKernel").back().text + "("), std::string::npos);
  EXPECT_EQ(code.find(".entry "), code.rfind(".entry "));
  EXPECT_EQ(std::ranges::count(code, '{'), std::ranges::count(code, '}'));
}

TEST_F(Images, TheCompilerForeseesWhereTheHandlerPutsLocalArrays) {
  struct alignas(64) line {
    char bytes[64];
  };
  const auto version_for = [&](std::size_t unforeseen) {
    m_queue.submit([&](sycl::handler& commands) {
      static_cast<void>(sycl::local_accessor<char>(unforeseen, commands));
      const sycl::local_accessor<char, 0> one(commands);
      const sycl::local_accessor<short, 3> box({3, 5, 7}, commands);
      auto lines = sycl::local_accessor<line>(2, commands);
      const sycl::local_accessor<int> last(unforeseen + 1, commands);
      commands.parallel_for(sycl::nd_range<1>(1, 1), [=, out = m_memory.data()](sycl::nd_item<1>) {
        *out = static_cast<char>(one + box[1][2][3] + lines[1].bytes[0] + last[last.size() - 1]);
      });
    });
    return last_version(m_queue);
  };
  EXPECT_EQ(version_for(0), "fitted");
  EXPECT_EQ(version_for(1), "general");
}

TEST(ImageChoice, OnlyAKernelThatWaitsItselfStartsEarly) {
  if (!detail::has_gpu_code) GTEST_SKIP() << "this compiler makes no GPU code";
  for (const int major : {8, 9})
    in_new_process([&] {
      fake::set_attribute(capability_major, major);
      launch(fake_queue());
      return fake::calls("cuLaunchKernel").back().starts_early == (major == 9);
    });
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
