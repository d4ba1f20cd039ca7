// From some size on, a GPU thread runs several items of a range kernel, interleaved if the kernel is short.
#include <support/support.hpp>

#include <cstdint>

namespace {

TEST(Lockstep, EveryItemRunsOnceAroundTheThreshold) {
  sycl::queue queue = falx::test::make_queue();
  const falx::detail::device& where =
      queue.get_device().is_gpu() ? *falx::detail::visible_devices().front() : falx::detail::cpu_device();
  const std::size_t threshold = std::size_t{32} * where.compute_units * where.threads_per_unit;
  for (const std::size_t size : {threshold - 1, threshold, threshold + 1, threshold + 769, threshold + 1023}) {
    falx::test::device_array<std::uint32_t> values(queue, size + 1024, 1U);
    std::uint32_t* data = values.data();
    // An item reads what it has just written, through a pointer that the compiler cannot tell to be the same.
    queue
        .parallel_for(size,
                      [data, same = values.data()](sycl::id<1> i) {
                        data[i] += static_cast<std::uint32_t>(i);
                        data[i] = 3 * same[i];
                      })
        .wait();
    // A private array keeps this kernel's items one after the other.
    queue.parallel_for(size, [=](sycl::id<1> i) {
      std::uint32_t mine[8] = {};
      mine[data[i] % 8] = 1;
      data[i] += mine[(3 * (i[0] + 1)) % 8] + mine[(3 * i[0] + 4) % 8];
    });
    const std::vector<std::uint32_t> got = values.read();
    std::size_t wrong = 0;
    for (std::size_t i = 0; i < got.size(); ++i) wrong += got[i] != (i < size ? 3 * (i + 1) + 1 : 1);
    EXPECT_EQ(wrong, 0U) << "of " << size;
  }
}

TEST(Lockstep, TheItemsOfAReductionThatStoresKeepTheirOwnOrder) {
  sycl::queue queue = falx::test::make_queue();
  constexpr std::uint32_t size = 3'000'001;
  falx::test::device_array<std::uint32_t> values(queue, size, 1U);
  const falx::test::device_array<std::uint64_t> sum(queue, 1, 0);
  std::uint32_t* data = values.data();
  queue.parallel_for(sycl::range(size), sycl::reduction(sum.data(), sycl::plus<>{}),
                     [data, same = values.data()](sycl::id<1> i, auto& total) {
                       data[i] += static_cast<std::uint32_t>(i);
                       data[i] = 3 * same[i];
                       total += same[i];
                     });
  EXPECT_EQ(sum.read()[0], std::uint64_t{3} * size * (size + 1) / 2);
  const std::vector<std::uint32_t> got = values.read();
  for (std::uint32_t i = 0; i < size; ++i) ASSERT_EQ(got[i], 3 * (i + 1));
}

} // namespace
