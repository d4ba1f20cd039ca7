#include "finding.hpp"

namespace {

TEST(UsmChecks, ACopyUsesAFreedAllocation) {
  sycl::queue queue = falx::test::make_queue();
  int* freed = sycl::malloc_device<int>(10, queue);
  sycl::free(freed, queue);
  const falx::test::device_array<int> later(queue, 10);
  EXPECT_TRUE(falx::test::throws(sycl::errc::invalid, {"source", "40 bytes that was freed"},
                                 [&] { queue.copy(freed + 2, later.data(), 3); }));
}

} // namespace
