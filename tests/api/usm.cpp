#include "common.hpp"

#include <array>
#include <cstdint>

using sycl::usm::alloc;

TEST(Usm, EveryKindIsUsableAndKnown) {
  sycl::queue queue = make_queue(sycl::property::queue::in_order());
  for (const alloc kind : {alloc::host, alloc::device, alloc::shared}) {
    int* p = sycl::aligned_alloc<int>(4096, 3, queue, kind);
    EXPECT_EQ(reinterpret_cast<std::uintptr_t>(p) % 4096, 0U);
    EXPECT_EQ(sycl::get_pointer_type(p + 2, queue.get_context()), kind);
    EXPECT_EQ(sycl::get_pointer_type(p, sycl::context()), alloc::unknown);
    EXPECT_EQ(sycl::get_pointer_device(p, queue.get_context()), queue.get_device());
    values got(3);
    queue.memset(p, 0, 3 * sizeof(int));
    queue.prefetch(p, sizeof(int));
    queue.single_task([=] { p[1] = 4; });
    queue.copy(p, got.data(), 3).wait_and_throw();
    EXPECT_EQ(got, (values{0, 4, 0}));
    sycl::free(p, queue);
    EXPECT_EQ(sycl::get_pointer_type(p, queue.get_context()), alloc::unknown);
  }
}

TEST(Usm, FillsPatternsOfAnySize) {
  sycl::queue queue = make_queue();
  const auto check = [&]<class T>(const T& pattern) {
    const device_array<T> data(queue, 1001, T{});
    queue.fill(data.data(), pattern, 1000);
    std::vector<T> want(1000, pattern);
    want.emplace_back();
    EXPECT_EQ(data.read(), want);
    EXPECT_TRUE(throws(errc::invalid, {"allocation"}, [&] { queue.fill(data.data(), pattern, 1002); }));
  };
  check(std::array<char, 3>{1, 2, 3});
  check(0.1);
}

TEST(Usm, ImpossibleAllocationsGiveNull) {
  const sycl::queue queue = make_queue();
  EXPECT_EQ(sycl::malloc_device(std::size_t{1} << 60U, queue), nullptr);
  EXPECT_EQ(sycl::malloc_device<double>(SIZE_MAX / 8 + 2, queue), nullptr);
  EXPECT_EQ(sycl::aligned_alloc_device<double>(3, 1, queue), nullptr);
  sycl::usm_allocator<double, alloc::host> allocator(queue);
  EXPECT_TRUE(throws(errc::memory_allocation, {"usm_allocator"}, [&] { allocator.allocate(SIZE_MAX / 4); }));
}

TEST(Usm, BadPointersAreErrors) {
  sycl::queue queue = make_queue();
  int foreign = 0;
  EXPECT_TRUE(throws(errc::invalid, {}, [&] { sycl::free(&foreign, queue); }));
  EXPECT_TRUE(throws(errc::invalid, {}, [&] { sycl::get_pointer_device(&foreign, queue.get_context()); }));
  EXPECT_TRUE(throws(errc::invalid, {"null"}, [&] { queue.memcpy(nullptr, &foreign, 4); }));
  EXPECT_TRUE(throws(errc::invalid, {"size_t"}, [&] { queue.copy(&foreign, &foreign, SIZE_MAX); }));
  EXPECT_NO_THROW(sycl::free(nullptr, queue));
}

TEST(Usm, AllocatorServesAVector) {
  sycl::queue queue = make_queue();
  std::vector<int, sycl::usm_allocator<int, alloc::shared>> data(3, 2, queue);
  queue.single_task([p = data.data()] { p[2] = p[0] + p[1]; }).wait_and_throw();
  EXPECT_THAT(data, testing::ElementsAre(2, 2, 4));
}
