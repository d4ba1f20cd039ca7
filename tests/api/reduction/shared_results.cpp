// Results in small shared allocations, whose pages a GPU keeps with the host while only reductions use them.
#include <support/support.hpp>

#include <dlfcn.h>

#include <cstddef>
#include <memory>
#include <vector>

namespace falx::test::reductions {
namespace {

constexpr int items = 1000;

class SharedResult : public ::testing::Test {
protected:
  std::shared_ptr<int> make_shared_ints(std::size_t count = 1) {
    return {sycl::malloc_shared<int>(count, queue), [this](int* memory) { sycl::free(memory, queue); }};
  }

  void add_by_reduction(int* sum) {
    queue.parallel_for(items, sycl::reduction(sum, sycl::plus<>{}), [](sycl::id<1>, auto& total) { ++total; });
    queue.wait_and_throw();
  }

  static void add_one(int* sum) {
    sycl::atomic_ref<int, sycl::memory_order::relaxed, sycl::memory_scope::device>(*sum).fetch_add(1);
  }

  /// Asks NVIDIA's driver where the page prefers to be. Other devices have no such thing.
  void expect_with_host(const int* memory, bool wanted) const {
    if (queue.get_backend() != sycl::backend::ext_oneapi_cuda) return;
    constexpr int preferred_location = 2;
    constexpr int host = -1;
    using ask_function = int (*)(void*, std::size_t, int, const void*, std::size_t);
    const auto ask = reinterpret_cast<ask_function>(dlsym(dlopen("libcuda.so.1", RTLD_NOW), "cuMemRangeGetAttribute"));
    int location = 0;
    ASSERT_EQ(ask(&location, sizeof location, preferred_location, memory, sizeof(int)), 0);
    EXPECT_EQ(location == host, wanted);
  }

  sycl::queue queue = make_queue(sycl::property::queue::in_order());
};

TEST_F(SharedResult, StaysWithTheHostUntilAKernelCapturesIt) {
  const auto owner = make_shared_ints();
  const auto neighbour = make_shared_ints();
  int* const sum = owner.get();
  queue.single_task([=] { *sum = 5; });
  add_by_reduction(sum);
  EXPECT_EQ(*sum, 5 + items);
  expect_with_host(sum, true);
  expect_with_host(neighbour.get(), false);

  *sum = 7;
  queue.parallel_for(items, [=](sycl::id<1>) { add_one(sum); });
  add_by_reduction(sum);
  EXPECT_EQ(*sum, 7 + (2 * items));
  expect_with_host(sum, false);
}

TEST_F(SharedResult, MovesIfItsOwnKernelCapturesTheAllocation) {
  const auto owner = make_shared_ints(2);
  int* const sums = owner.get();
  sums[0] = sums[1] = 0;
  queue.parallel_for(items, sycl::reduction(sums, sycl::plus<>{}), [=](sycl::id<1>, auto& total) {
    total += 2;
    add_one(sums + 1);
  });
  queue.wait_and_throw();
  EXPECT_EQ(std::vector(sums, sums + 2), (std::vector{2 * items, items}));
  expect_with_host(sums, false);
}

TEST_F(SharedResult, SpanAndScalarShareAnAllocation) {
  const auto owner = make_shared_ints(3);
  int* const sums = owner.get();
  queue.fill(sums, 1, 3);
  queue.parallel_for(items, sycl::reduction(sums, sycl::plus<>{}),
                     sycl::reduction(sycl::span<int, 2>{sums + 1, 2}, sycl::plus<>{}),
                     [](sycl::id<1> i, auto& total, auto& halves) {
                       ++total;
                       ++halves[i[0] % 2];
                     });
  queue.wait_and_throw();
  EXPECT_EQ(std::vector(sums, sums + 3), (std::vector{1 + items, 1 + (items / 2), 1 + (items / 2)}));
  expect_with_host(sums, true);
}

TEST_F(SharedResult, ManyAllocationsStayApartAndStartAfresh) {
  for (int round = 0; round < 2; ++round) {
    std::vector<std::shared_ptr<int>> owners(100);
    for (int start = 0; std::shared_ptr<int>& each : owners) {
      each = make_shared_ints();
      expect_with_host(each.get(), false);
      *each = start++;
    }
    for (const std::shared_ptr<int>& each : owners) add_by_reduction(each.get());
    for (int wanted = items; const std::shared_ptr<int>& each : owners) EXPECT_EQ(*each, wanted++);
  }
}

} // namespace
} // namespace falx::test::reductions
