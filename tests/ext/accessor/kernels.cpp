#include "support/support.hpp"

#include <falx/accessor.hpp>

namespace {

using falx::test::device_array;

template <class T>
void transpose(sycl::id<2> at, falx::buffer_accessor<T, 2, falx::modes::read> from,
               falx::buffer_accessor<T, 2, falx::modes::write> to) {
  to(at[1], at[0]) = from[at];
}

TEST(TaggedInKernels, ABuffersModeIsItsDependency) {
  sycl::queue queue = falx::test::make_queue();
  std::vector<int> result(6, -1);
  {
    sycl::buffer<int, 2> source({2, 3});
    sycl::buffer<int, 2> turned(result.data(), {3, 2});
    queue.submit([&](sycl::handler& commands) {
      commands.parallel_for(source.get_range(), [out = falx::write_access(source, commands)](sycl::item<2> item) {
        out[item] = static_cast<int>(item.get_linear_id());
      });
    });
    // Readers do not wait for each other, so this would hang if the kernel asked to write.
    const sycl::host_accessor reading(source, sycl::read_only);
    queue
        .submit([&](sycl::handler& commands) {
          const auto in = falx::access(std::as_const(source), commands);
          const auto out = falx::write_access(turned, commands);
          commands.parallel_for(sycl::range{2, 2}, [=](sycl::id<2> at) { transpose(at, in, out); });
        })
        .wait();
  }
  EXPECT_EQ(result, (std::vector{0, 3, 1, 4, -1, -1}));
}

TEST(TaggedInKernels, CountsThroughLocalMemory) {
  sycl::queue queue = falx::test::make_queue();
  const device_array<short> keys(queue, 192, 3);
  const device_array<int> counts(queue, 4, 0);
  const auto in = falx::access_with<falx::modes::cached_read>(keys);
  const auto totals = falx::access_with<falx::modes::atomic>(counts);
  queue.submit([&](sycl::handler& commands) {
    const sycl::local_accessor<double> unused(5, commands);
    const auto bins = falx::access(sycl::local_accessor<int, 2>({2, 2}, commands));
    commands.parallel_for(sycl::nd_range<1>{192, 64}, [=](sycl::nd_item<1> item) {
      const std::size_t lane = item.get_local_id(0);
      if (lane < 4) bins[lane / 2][lane % 2] = 0;
      sycl::group_barrier(item.get_group());
      const std::size_t key = lane % in[item.get_global_id()];
      falx::access_with<falx::modes::atomic>(bins)(key / 2, key % 2) += 1;
      sycl::group_barrier(item.get_group());
      if (lane < 4) totals[lane] += bins(lane / 2, lane % 2);
    });
  });
  EXPECT_EQ(counts.read(), (std::vector{66, 63, 63, 0}));
}

} // namespace
