// The extensions that are functions for kernels.
#include "common.hpp"

#include <random>

TEST(DotAccumulate, MatchesTheSumOfByteProducts) {
  sycl::queue queue = make_queue();
  std::mt19937 random(1);
  std::vector<std::uint32_t> words{0x80808080, 0x80808080, 0xffffffff, 0xffffffff, 0x7f7f7f7f, 0x80ff0001};
  while (words.size() < 128) words.push_back(random());
  const device_array<std::uint32_t> in(queue, words);
  const device_array<int> out(queue, words.size() / 2 * 5);
  queue.parallel_for(words.size() / 2, [p = in.data(), sums = out.data()](std::size_t i) {
    const std::uint32_t a = p[2 * i];
    const std::uint32_t b = p[(2 * i) + 1];
    int* sum = sums + (5 * i);
    sum[0] = oneapi_ext::dot_acc(a, b, 7);
    sum[1] = oneapi_ext::dot_acc(static_cast<int>(a), b, 7);
    sum[2] = oneapi_ext::dot_acc(a, static_cast<int>(b), 7);
    sum[3] = oneapi_ext::dot_acc(static_cast<int>(a), static_cast<int>(b), 7);
    sum[4] = oneapi_ext::dot_acc(sycl::bit_cast<sycl::char4>(a), sycl::bit_cast<sycl::uchar4>(b), 7);
  });
  values expected;
  for (std::size_t i = 0; i < words.size(); i += 2) {
    for (const int signs : {0, 1, 2, 3, 1}) {
      const auto byte = [&](std::size_t word, int k, bool is_signed) {
        const auto bits = static_cast<std::uint8_t>(words[word] >> (8 * k));
        return is_signed ? int{static_cast<std::int8_t>(bits)} : int{bits};
      };
      int sum = 7;
      for (int k = 0; k < 4; ++k) sum += byte(i, k, (signs & 1) != 0) * byte(i + 1, k, (signs & 2) != 0);
      expected.push_back(sum);
    }
  }
  EXPECT_EQ(out.read(), expected);
}

TEST(Ldg, ReadsValuesOfEveryWidth) {
  sycl::queue queue = make_queue();
  const device_array<int> in(queue, values{1, 2, 3, 4, 5, 6, 7, 8});
  const device_array<int> out(queue, 5);
  queue.single_task([p = in.data(), got = out.data()] {
    using experimental::cuda::ldg;
    got[0] = ldg(reinterpret_cast<const unsigned char*>(p + 1));
    got[1] = ldg(p + 2);
    got[2] = ldg(reinterpret_cast<const sycl::int2*>(p) + 1).y();
    got[3] = ldg(reinterpret_cast<const sycl::int4*>(p) + 1).z();
    got[4] = ldg(reinterpret_cast<const sycl::int8*>(p)).s7();
  });
  EXPECT_EQ(out.read(), (values{2, 3, 4, 7, 8}));
}

TEST(NativeMath, IsCloseToThePreciseFunctions) {
  sycl::queue queue = make_queue();
  const device_array<float> data(queue, {0.5F, -2, 1.5F});
  queue.single_task([p = data.data()] {
    p[0] = experimental::native::tanh(p[0]);
    p[1] = experimental::native::tanh(sycl::half2(p[1])).y();
    p[2] = experimental::native::exp2(sycl::half(p[2]));
  });
  const std::vector<float> got = data.read();
  EXPECT_NEAR(got[0], 0.462117, 1e-3);
  EXPECT_NEAR(got[1], -0.964028, 2e-3);
  EXPECT_NEAR(got[2], 2.828427, 4e-3);
}

TEST(Prefetch, ChangesNoValue) {
  sycl::queue queue = make_queue();
  values data(512, 3);
  {
    sycl::buffer numbers(data);
    queue.submit([&](sycl::handler& commands) {
      const sycl::accessor all(numbers, commands);
      commands.parallel_for(sycl::nd_range<1>(512, 64), [=](sycl::nd_item<1> item) {
        const std::size_t i = item.get_global_id(0);
        experimental::prefetch(&all[i]);
        experimental::prefetch(static_cast<void*>(&all[1]), 300,
                               experimental::properties{experimental::prefetch_hint_L2});
        experimental::prefetch(all, i, experimental::properties{experimental::prefetch_hint_L3_nt});
        experimental::joint_prefetch(item.get_group(), all.get_multi_ptr<sycl::access::decorated::yes>(), 512);
        experimental::joint_prefetch(item.get_sub_group(), all, 0, 512);
        ++all[i];
      });
    });
  }
  EXPECT_EQ(data, values(512, 4));
}

TEST(Architecture, AChainTakesItsFirstTrueBranch) {
  sycl::queue queue = make_queue();
  const device_array<int> out(queue, 3, 0);
  queue.single_task([p = out.data()] {
    using enum experimental::architecture;
    experimental::if_architecture_is<intel_gpu_pvc, amd_gpu_gfx90a>([&] { p[0] += 1; })
        .else_if_architecture_is_ge<nvidia_gpu_sm_70>([&] { p[0] += 10; })
        .else_if_architecture_is<experimental::arch_category::nvidia_gpu>([&] { p[0] += 100; })
        .otherwise([&] { p[0] += 1000; });
    experimental::if_architecture_is_lt<amd_gpu_gfx1200>([&] { p[1] = 1; });
    experimental::if_architecture_is_between<nvidia_gpu_sm_50, nvidia_gpu_sm_121>([&] { p[2] = 1; });
  });
  EXPECT_EQ(out.read(), queue.get_device().is_gpu() ? (values{10, 0, 1}) : (values{1000, 0, 0}));
}

TEST(WorkItemQueries, TheEarlierNamesFindTheCaller) {
  sycl::queue queue = make_queue();
  const device_array<int> out(queue, 128, 0);
  queue.parallel_for(sycl::nd_range<2>({2, 64}, {1, 64}), [p = out.data()](sycl::nd_item<2> item) {
    p[item.get_global_linear_id()] = experimental::this_nd_item<2>() == item &&
                                     experimental::this_group<2>() == item.get_group() &&
                                     experimental::this_sub_group() == item.get_sub_group();
  });
  EXPECT_EQ(out.read(), values(128, 1));
}

TEST(UsmAddressSpaces, PointersConvertToGlobalOnes) {
  static_assert(!std::is_constructible_v<sycl::ext::intel::raw_host_ptr<int>, sycl::accessor<int>>);
  sycl::queue queue = make_queue();
  const device_array<int> out(queue, 2, 0);
  sycl::buffer<int> one(1);
  queue.submit([&](sycl::handler& commands) {
    const sycl::accessor element(one, commands, sycl::no_init);
    commands.single_task([=, p = sycl::device_ptr<int>(out.data())] {
      const sycl::ext::intel::raw_device_ptr<int> from_accessor(element);
      *from_accessor = 5;
      p[0] = element[0];
      sycl::global_ptr<int>{p}[1] = 6;
    });
  });
  EXPECT_EQ(out.read(), (values{5, 6}));
}

// The result means nothing there, but Kokkos takes it as a hint, so the call must return.
TEST(WorkItemQueries, DoNotFaultInAKernelOverARange) {
  sycl::queue queue = make_queue();
  const device_array<int> out(queue, 64, 0);
  queue.parallel_for(64, [p = out.data()](std::size_t i) {
    p[i] = static_cast<int>(experimental::this_nd_item<3>().get_local_id(1) < 8192);
  });
  EXPECT_EQ(out.read(), values(64, 1));
}
