// Kernels that the host pass and the device pass see differently. Each is right, or its launch is refused.
#include <support/support.hpp>

#include <array>
#include <random>

#ifdef __SYCL_DEVICE_ONLY__
#define ON_DEVICE(...) __VA_ARGS__
#define ON_HOST(...)
#else
#define ON_DEVICE(...)
#define ON_HOST(...) __VA_ARGS__
#endif

namespace {

class Passes : public testing::Test {
protected:
  sycl::queue m_queue = falx::test::make_queue();
  falx::test::device_array<int> m_out{m_queue, 4, 0};
  int* m_first = m_out.data();
};

/// As a portability layer has it: every kernel is the same lambda.
template <class Body> void for_one_index(sycl::queue& queue, Body body) {
  queue.parallel_for(1, [=](sycl::id<1> i) { body(static_cast<int>(i[0])); });
}

TEST_F(Passes, ALambdaOfOnePassAloneChangesNoKernel) {
  int* out = m_first;
  ON_HOST([](int) {}(0));
  for_one_index(m_queue, [=](int) { out[0] = 1; });
  for_one_index(m_queue, [=](int) { out[1] = 2; });
  ON_DEVICE(for_one_index(m_queue, [=](int) { out[2] = -1; }); for_one_index(m_queue, [=](int) { out[2] = -2; }));
  for_one_index(m_queue, [=](int) { out[2] = 3; });
  EXPECT_EQ(m_out.read(), (std::vector{1, 2, 3, 0}));
}

TEST_F(Passes, LambdasOfOneSourcePositionStayApart) {
  int* out = m_first;
  ON_HOST([](int) {}(0));
#define TWO_KERNELS for_one_index(m_queue, [=](int) { out[0] = 1; }), for_one_index(m_queue, [=](int) { out[1] = 2; })
  TWO_KERNELS;
  [&]<int... Index>(std::integer_sequence<int, Index...>) {
    (for_one_index(m_queue, [out](int) { out[Index] = Index + 1; }), ...);
  }(std::integer_sequence<int, 2, 3>());
  EXPECT_EQ(m_out.read(), (std::vector{1, 2, 3, 4}));
}

TEST_F(Passes, ANamedKernelMayBeWrittenOnceForEachPass) {
  int* out = m_first;
  ON_DEVICE(const auto kernel = [=] { *out = 2 + 5; });
  ON_HOST(const auto kernel = [=] { *out = 7; });
  m_queue.single_task<class twice_written>(kernel);
  EXPECT_EQ(m_out.read()[0], 7);
}

TEST_F(Passes, CapturesMayComeInAnotherOrderAndTheHostMayHaveMore) {
  int* out = m_first;
  int tens = 1;
  int ones = 2;
  std::array<char, 21> unused{};
  for_one_index(m_queue, [=](int) {
    ON_HOST(out[1] = unused[0]; const int first = ones; const int second = tens);
    ON_DEVICE(const int second = tens; const int first = ones);
    out[0] = (10 * second) + first;
  });
  EXPECT_EQ(m_out.read()[0], 12);
}

struct with_host_member {
  ON_HOST(double note = 0;)
  int value;
};

TEST_F(Passes, AMemberOfTheHostAloneIsLeftOut) {
  std::array<with_host_member, 3> values{{{.value = 1}, {.value = 2}, {.value = 3}}};
  m_queue.parallel_for(3, [=, out = m_first](sycl::id<1> i) { out[i] = values[i].value; });
  EXPECT_EQ(m_out.read(), (std::vector{1, 2, 3, 0}));
}

TEST_F(Passes, ACaptureOfTheDeviceAloneIsRefused) {
  [[maybe_unused]] std::array<int, 8> more{1};
  const auto launch = [&] { m_queue.single_task([=, out = m_first] { *out = ON_DEVICE(more[0]) ON_HOST(1); }); };
  if (m_queue.get_backend() != sycl::backend::ext_falx_cpu) {
    EXPECT_TRUE(falx::test::throws(sycl::errc::kernel_not_supported, {"'more'", "__SYCL_DEVICE_ONLY__"}, launch));
  } else {
    launch();
    EXPECT_EQ(m_out.read()[0], 1);
  }
}

int ranges_at_depth(int depth) {
  if (depth == 0) return static_cast<int>(sycl::ext::oneapi::this_work_item::get_nd_item<1>().get_global_range(0));
  return ranges_at_depth(depth - 1) + ranges_at_depth(depth / 2);
}

TEST_F(Passes, ARecursiveFunctionKnowsItsLaunch) {
  if (m_queue.get_backend() == sycl::backend::opencl) GTEST_SKIP() << "OpenCL has no recursion";
  m_queue.parallel_for(sycl::nd_range<1>(96, 32), [out = m_first](sycl::nd_item<1> item) {
    if (const auto i = static_cast<int>(item.get_global_id(0)); i < 3) out[i] = ranges_at_depth(i);
  });
  EXPECT_EQ(m_out.read(), (std::vector{96, 2 * 96, 4 * 96, 0}));
}

/// The engine is a large frame, and uniform_int_distribution is recursive, so no compiler can size the stack.
void draw(unsigned seed, double* out) {
  std::mt19937 engine(seed);
  out[0] = std::uniform_real_distribution<float>(0, 1)(engine);
  out[1] = std::normal_distribution<double>(0, 1)(engine);
  out[2] = std::uniform_int_distribution<int>(1, 600)(engine);
}

TEST_F(Passes, StandardDistributionsDrawAsOnTheHost) {
  const falx::test::device_array<double> drawn(m_queue, 3, 0);
  m_queue.single_task([out = drawn.data(), seed = 12345U] { draw(seed, out); });
  std::array<double, 3> wanted{};
  draw(12345, wanted.data());
  for (std::size_t i = 0; i < wanted.size(); ++i) EXPECT_NEAR(drawn.read()[i], wanted[i], 1e-6);
}

} // namespace
