// Kernel attributes, device_global and group_local_memory.
#include "common.hpp"

#include <string>
#include <tuple>

static_assert(sycl::is_device_copyable_v<const std::tuple<int, std::pair<float, char>>>);
static_assert(!sycl::is_device_copyable_v<std::tuple<int, std::string>>);

namespace {

namespace experimental = sycl::ext::oneapi::experimental;

experimental::device_global<int> counter;
experimental::device_global<int> other_counter;
experimental::device_global<int[4], decltype(experimental::properties{experimental::device_image_scope})> weights;

struct sized_kernel {
  int* out;

  [[sycl::reqd_work_group_size(64), sycl::reqd_sub_group_size(32)]] void operator()(sycl::nd_item<1> item) const {
    if (item.get_local_id(0) == 0) *out = static_cast<int>(item.get_sub_group().get_local_linear_range());
  }
};

} // namespace

TEST(Attributes, ASubGroupSizeOf32IsHonoured) {
  sycl::queue queue = make_queue();
  const device_array<int> out(queue, 2, 0);
  constexpr int size = 32;
  const sycl::nd_range<1> space(64, 64);
  queue.parallel_for(space, sized_kernel{out.data()});
  queue.parallel_for(space, [p = out.data()](sycl::nd_item<1> item)
                                [[intel::reqd_sub_group_size(size)]] { sized_kernel{p + 1}(item); });
  EXPECT_EQ(out.read(), (values{32, 32}));
}

TEST(DeviceGlobal, StartsAtZeroAndKeepsItsValue) {
  sycl::queue queue = make_queue(sycl::property::queue::in_order());
  const values pair{5, 7};
  queue.copy(pair.data(), weights, 2, 1);
  for (int round = 0; round < 2; ++round)
    queue.single_task([] {
      counter = counter + weights[0] + weights[1] * weights[2];
      ++other_counter.get();
    });
  values got(2);
  queue.copy(counter, got.data());
  queue.memcpy(&got[1], other_counter).wait_and_throw();
  EXPECT_EQ(got, (values{70, 2}));
  EXPECT_TRUE(throws(errc::invalid, {"16"}, [&] { queue.copy(pair.data(), weights, 2, 3); }));
}

TEST(GroupLocalMemory, EachCallHasItsOwnObject) {
  sycl::queue queue = make_queue();
  const device_array<int> out(queue, 8, 0);
  queue.parallel_for(sycl::nd_range<1>(8, 4), [p = out.data()](sycl::nd_item<1> item) {
    using namespace sycl::ext::oneapi;
    auto& ones = *group_local_memory_for_overwrite<int[4]>(item.get_group());
    auto& tens = *group_local_memory_for_overwrite<int[4]>(item.get_group());
    const int hundreds = *group_local_memory<int>(item.get_group(), 100) + *group_local_memory<int>(item.get_group());
    const std::size_t i = item.get_local_id(0);
    ones[i] = static_cast<int>(i);
    tens[i] = 10 * static_cast<int>(item.get_group(0));
    sycl::group_barrier(item.get_group());
    p[item.get_global_id(0)] = hundreds + tens[3 - i] + ones[3 - i];
  });
  EXPECT_EQ(out.read(), (values{103, 102, 101, 100, 113, 112, 111, 110}));
}
