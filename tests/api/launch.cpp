#include "common.hpp"

#include <array>
#include <cstdint>

TEST(Launch, KernelsMayTakeAnyKindOfIndex) {
  sycl::queue queue = make_queue(sycl::property::queue::in_order());
  const device_array<int> data(queue, 6, 0);
  int* p = data.data();
  queue.parallel_for(6, [=](std::size_t i) { p[i] += 1; });
  queue.parallel_for({2, 3}, [=](sycl::item<2, false> item) { p[item.get_linear_id()] += 10; });
  queue.submit([&](sycl::handler& commands) {
    commands.parallel_for(sycl::range(2), sycl::id(3), [=](sycl::id<1> i) { p[i] += 100; });
  });
  queue.parallel_for(1, [=](auto& i) { p[i] += 1; });
  queue.parallel_for(sycl::nd_range<1>(2, 1), [=](sycl::nd_item<1>& item) { p[item.get_global_id()] += 1; });
  EXPECT_EQ(data.read(), (values{13, 12, 11, 111, 111, 11}));
}

TEST(Launch, NoGridLimitShowsThrough) {
  sycl::queue queue = make_queue();
  const device_array<int> data(queue, 65536, 0);
  int* p = data.data();
  queue.parallel_for(sycl::range(65536, 1), [=](sycl::id<2> i) { p[i[0]] += 1; }).wait();
  queue.parallel_for(sycl::nd_range<2>({65536, 1}, {1, 1}),
                     [=](sycl::nd_item<2> item) { p[item.get_global_id(0)] += 2; });
  EXPECT_EQ(data.read(), values(65536, 3));
}

// Every item whose id is a multiple of 2^16 counts for the items from there to the next such.
TEST(Launch, CountsMoreItemsThan32BitsHold) {
  sycl::queue queue = make_queue();
  for (const std::uint64_t count : {std::uint64_t{1} << 31U, std::uint64_t{5'000'000'001}}) {
    const device_array<std::uint64_t> total(queue, 1, 0);
    queue.parallel_for(count, [count, p = total.data()](std::uint64_t i) {
      constexpr std::uint64_t stride = 1U << 16U;
      if (i % stride == 0)
        sycl::atomic_ref<std::uint64_t, sycl::memory_order::relaxed, sycl::memory_scope::device>(*p) +=
            std::min(stride, count - i);
    });
    EXPECT_EQ(total.read()[0], count);
  }
}

TEST(Launch, BadShapesAreErrorsAndTheQueueGoesOn) {
  sycl::queue queue = make_queue();
  const device_array<int> runs(queue, 1, 0);
  const auto launch = [&](std::size_t global, std::size_t local, std::size_t local_ints) {
    queue.submit([&](sycl::handler& commands) {
      const sycl::local_accessor<int> tile(local_ints, commands);
      commands.parallel_for(sycl::nd_range<1>(global, local),
                            [=, p = runs.data()](sycl::nd_item<1>) { *p += static_cast<int>(tile.size()); });
    });
  };
  EXPECT_TRUE(throws(errc::nd_range, {"100", "32"}, [&] { launch(100, 32, 1); }));
  const std::size_t largest = queue.get_device().get_info<sycl::info::device::max_work_group_size>();
  EXPECT_TRUE(throws(errc::nd_range, {"16384", std::to_string(largest)}, [&] { launch(16384, 16384, 1); }));
  EXPECT_TRUE(throws(errc::nd_range, {}, [&] { launch(8, 0, 1); }));
  EXPECT_TRUE(throws(errc::memory_allocation, {"4294967296"}, [&] { launch(1, 1, std::size_t{1} << 30U); }));
  EXPECT_TRUE(throws(errc::invalid, {"local_accessor"}, [&] { launch(1, 1, SIZE_MAX / 2); }));
  EXPECT_TRUE(throws(errc::nd_range, {}, [&] { queue.parallel_for({SIZE_MAX / 2, 3}, [](sycl::id<2>) {}); }));
  launch(1, 1, 7);
  EXPECT_EQ(runs.read(), values{7});
}

TEST(Launch, ArgumentsOverTheLimitAreAnError) {
  sycl::queue queue = make_queue();
  const std::array<char, 70'000> large{};
  const device_array<char> out(queue, 1);
  const auto launch = [&] { queue.single_task([=, p = out.data()] { *p = large[1]; }); };
  if (queue.get_device().get_info<sycl::info::device::max_parameter_size>() < sizeof large)
    EXPECT_TRUE(throws(errc::kernel_argument, {"limit"}, launch));
  else
    EXPECT_NO_THROW(launch());
}

TEST(Launch, LocalAccessorsAreSeparateAndNeedWorkGroups) {
  sycl::queue queue = make_queue();
  const device_array<int> out(queue, 8, 0);
  queue.submit([&](sycl::handler& commands) {
    const sycl::local_accessor<char> odd(3, commands);
    const sycl::local_accessor<int, 2> tile({2, 2}, commands);
    const sycl::local_accessor<int, 0> shared(commands);
    commands.parallel_for(sycl::nd_range<1>(8, 4), [=, p = out.data()](sycl::nd_item<1> item) {
      const std::size_t i = item.get_local_id(0);
      tile[i / 2][i % 2] = static_cast<int>(i);
      if (i < 3) odd[i] = -1;
      if (i == 3) shared = 10 * static_cast<int>(item.get_group(0));
      sycl::group_barrier(item.get_group());
      p[item.get_global_id()] = tile.rbegin()[static_cast<int>(i)] + shared;
    });
  });
  EXPECT_EQ(out.read(), (values{3, 2, 1, 0, 13, 12, 11, 10}));

  EXPECT_TRUE(throws(errc::kernel_argument, {"nd_range"}, [&] {
    queue.submit([](sycl::handler& commands) {
      const sycl::local_accessor<int> tile(1, commands);
      commands.single_task([=] { tile[0] = 1; });
    });
  }));
}
