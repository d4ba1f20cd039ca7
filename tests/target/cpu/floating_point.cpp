// Kernels and host code share a file and threads, but not their floating-point rules.
#include "launch.hpp"

#include <gmock/gmock.h>

#include <cfenv>
#include <cmath>

namespace falx::test {
namespace {

using ::testing::Each;

/// Not 0 only if the product is not rounded before the sum.
[[maybe_unused]] double rounding_error(double x) { return x * x - (1 + 0x1p-29); }

// A -march of the user's own asks for fusing, and on AArch64 the plain compiler always fuses.
#if !defined(FALX_TEST_CHOSE_ITS_CPU) && defined(__x86_64__)
TEST(CpuFloatingPoint, HostCodeIsNotFusedEvenIfAKernelSharesIt) {
  const volatile double hidden = 1 + 0x1p-30;
  const double x = hidden;
  EXPECT_EQ(rounding_error(x), 0);
  [[maybe_unused]] const auto fused =
      run_group(40, [=](sycl::nd_item<1>, int, int*) { return rounding_error(x) != 0; });
#if defined(FALX_DETAIL_PASS_CPU) && defined(__FMA__)
  EXPECT_THAT(fused, Each(1));
#endif
}
#endif

TEST(CpuFloatingPoint, LoopsOfTheHostCallTheScalarLibrary) {
  std::vector<float> sines(unknown(4096));
  for (int i = 0; i < static_cast<int>(sines.size()); ++i) sines[i] = std::sin(static_cast<float>(i));
  for (int i = 0; i < static_cast<int>(sines.size()); ++i)
    ASSERT_EQ(sines[i], std::sin(static_cast<float>(unknown(i)))) << i;
}

#ifdef FALX_DETAIL_PASS_CPU
TEST(CpuFloatingPoint, ANumberTooLargeForAByteWrapsRoundInLoopsAndKernels) {
  const int first = unknown(200);
  const auto byte_of = [first](int i) {
    return static_cast<std::uint8_t>(std::max(static_cast<float>(first + i), 20.F));
  };
  std::vector<std::uint8_t> on_host(unknown(256));
  std::uint8_t* const bytes = on_host.data();
  for (int i = 0, count = unknown(256); i < count; ++i) bytes[i] = byte_of(i);
  const std::vector<int> in_kernel = run_group(256, [=](sycl::nd_item<1>, int own, int*) { return byte_of(own); });
  for (int i = 0; i < 256; ++i) {
    ASSERT_EQ(on_host[i], (200 + i) % 256);
    ASSERT_EQ(in_kernel[i], (200 + i) % 256);
  }
}
#endif

TEST(CpuFloatingPoint, ALaunchNeitherInheritsNorLeavesAMode) {
  sycl::queue queue = cpu_queue();
  const auto modes_in_a_launch = [&](int set_at_the_end) {
    const device_array<int> modes(queue, 1 << 14);
    // Barriers in a kernel that the passes leave alone put items on fibers, which have modes of their own.
    queue.parallel_for(sycl::nd_range<1>(modes.size(), 4), [=, out = modes.data()](sycl::nd_item<1> item) {
      sycl::group_barrier(item.get_group());
      out[item.get_global_id(0)] = std::fegetround();
      if (item.get_global_id(0) + 1 == item.get_global_range(0)) std::fesetround(set_at_the_end);
    });
    return modes.read();
  };
  std::fesetround(FE_UPWARD);
  const std::vector<int> while_the_host_rounds_up = modes_in_a_launch(FE_TONEAREST);
  EXPECT_EQ(std::fegetround(), FE_UPWARD);
  std::fesetround(FE_TONEAREST);
  EXPECT_THAT(while_the_host_rounds_up, Each(FE_TONEAREST));

  modes_in_a_launch(FE_DOWNWARD);
  EXPECT_EQ(std::fegetround(), FE_TONEAREST);
  EXPECT_THAT(modes_in_a_launch(FE_TONEAREST), Each(FE_TONEAREST));
}

} // namespace
} // namespace falx::test
