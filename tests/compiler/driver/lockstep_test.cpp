// A GPU thread interleaves several items of a short reduction.
#include <support/support.hpp>

#include <cstdint>

namespace {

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
