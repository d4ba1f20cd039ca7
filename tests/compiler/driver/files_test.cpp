#define FILE_NUMBER 1
#include "files.hpp"

#include <support/support.hpp>

#include <array>
#include <complex>
#include <cstdint>
#include <optional>
#include <tuple>

namespace {

using falx::test::device_array;
using falx::test::make_queue;

TEST(Files, PrivateKernelsOfTheSameNameStayApart) {
  sycl::queue queue = make_queue();
  device_array<int> out(queue, 9, 0);
  run_private_kernels(queue, out.data());
  run_other_private_kernels(queue, out.data() + 3);
  run_library_kernels(queue, out.data() + 6);
  EXPECT_EQ(out.read(), (std::vector{10, 100, 1000, 20, 200, 2000, 30, 300, 3000}));
}

TEST(Files, AnInlineFunctionFindsItsKernelFromEveryFile) {
  sycl::queue queue = make_queue();
  device_array<int> out(queue, 2, 0);
  run_shared_kernel(queue, out.data(), 4);
  run_other_shared_kernel(queue, out.data() + 1, 8);
  EXPECT_EQ(out.read(), (std::vector{5, 9}));
}

TEST(Files, KernelsCallExternalFunctionsOfFilesAndLibraries) {
  sycl::queue queue = make_queue();
  const device_array<int> in(queue, std::vector{1, 2, 3});
  device_array<int> out(queue, 3, 0);
  queue.parallel_for(3, [in = in.data(), out = out.data()](sycl::id<1> i) {
    out[i] = external_product(external_sum_of_squares(in, 3), external_square(in[i]));
  });
  EXPECT_EQ(out.read(), (std::vector{14, 56, 126}));
}

struct empty {};

struct padded {
  padded(int whole_value, char tail_value) : whole(whole_value), tail(tail_value) {}
  int whole;
  char tail;
};

/// Its members use the padding of its base.
struct derived : empty, padded {
  char in_padding;
  [[no_unique_address]] empty nothing;
  unsigned low : 3;
  std::uint64_t high : 41;
};

struct alignas(64) aligned {
  short value;
};

struct [[gnu::packed]] packed {
  char first;
  double second;
};

TEST(Layout, BothPassesAgreeOnCaptures) {
  sycl::queue queue = make_queue();
  device_array<std::int64_t> out(queue, 14, 0);
  // Not const, or they would be constants of the kernel, and no captures.
  bool flag = true;
  derived mixed{{}, {2, 3}, 4, {}, 5, std::uint64_t{6} << 32U};
  aligned wide{7};
  packed tight{8, 9};
  __int128 large = __int128{10} << 64U;
  std::tuple<char, double, short> tuple{0, 11, 0};
  std::optional<std::complex<float>> maybe{{0, 12}};
  wchar_t letter = 13;
  long array[3] = {0, 0, 14};
  queue.single_task([=, out = out.data()] {
    const std::int64_t seen[] = {flag,
                                 mixed.whole,
                                 mixed.tail,
                                 mixed.in_padding,
                                 mixed.low,
                                 static_cast<std::int64_t>(mixed.high >> 32U),
                                 wide.value,
                                 tight.first,
                                 static_cast<std::int64_t>(tight.second),
                                 static_cast<std::int64_t>(large >> 64U),
                                 static_cast<std::int64_t>(std::get<1>(tuple)),
                                 static_cast<std::int64_t>(maybe->imag()),
                                 letter,
                                 array[2]};
    for (int i = 0; i < 14; ++i) out[i] = seen[i];
  });
  EXPECT_EQ(out.read(), (std::vector<std::int64_t>{1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14}));
}

TEST(Files, AnExternalFunctionKnowsItsLaunch) {
  sycl::queue queue = make_queue();
  device_array<int> out(queue, 2, 0);
  queue.parallel_for(sycl::nd_range<1>(256, 64), [out = out.data()](sycl::nd_item<1>) { external_record_ranges(out); });
  EXPECT_EQ(out.read(), (std::vector{256, 4}));
}

TEST(Files, AnExternalFunctionReportsItsFailure) {
  sycl::queue queue = make_queue();
  queue.single_task([] { external_fail(); });
  EXPECT_TRUE(falx::test::throws(sycl::errc::kernel, {"from afar", "other_file.cpp"}, [&] { queue.wait_and_throw(); }));
}

TEST(Files, DeviceGlobalsOfOneNameAndPlaceStayApart) {
  sycl::queue queue = make_queue();
  device_array<int> out(queue, 3, 0);
  EXPECT_EQ(add_to_private_global(queue, 10), 11);
  EXPECT_EQ(add_to_other_private_global(queue, 20), 22);
  queue.single_task([out = out.data()] { *out = external_private_global(); });
  EXPECT_EQ(out.read()[0], 22);
  EXPECT_EQ(add_to_private_global(queue, 0), 11);
}

TEST(Files, AnExternDeviceGlobalIsOneVariable) {
  sycl::queue queue = make_queue();
  queue.single_task([] { shared_global[1] += 100; }).wait();
  queue.single_task([] { external_double_shared_global(); }).wait();
  std::array<int, 2> seen{};
  queue.copy(shared_global, seen.data()).wait();
  EXPECT_EQ(seen, (std::array{10, 212}));
}

} // namespace
