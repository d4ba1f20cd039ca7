#include "fixture.hpp"

#include <numeric>

namespace falx::test {
namespace {

constexpr std::size_t mebibyte = std::size_t{1} << 20U;

} // namespace

TEST_F(Cuda, FreedMemoryIsReusedOnceTheGpuIsDoneWithIt) {
  void* const first = sycl::malloc_device(5 * mebibyte, m_queue);
  sycl::free(first, m_queue);
  EXPECT_EQ(fake::calls("cuCtxSynchronize").size(), 1U);
  char* const second = sycl::malloc_device<char>(5 * mebibyte - 100, m_queue);
  EXPECT_EQ(second, first);
  EXPECT_EQ(fake::calls("cuMemAlloc_v2").size(), 1U);
  EXPECT_EQ(sycl::get_pointer_type(second + 5 * mebibyte - 1, m_queue.get_context()), sycl::usm::alloc::unknown);
  sycl::free(second, m_queue);
}

TEST_F(Cuda, ThePoolIsBoundedAndGivesWay) {
  const std::size_t before = fake::allocated_bytes(0);
  std::array<void*, 12> blocks{};
  for (void*& each : blocks) each = sycl::malloc_device(20 * mebibyte, m_queue);
  for (void* each : blocks) sycl::free(each, m_queue);
  EXPECT_GE(fake::allocated_bytes(0), 20 * mebibyte);
  EXPECT_LE(fake::allocated_bytes(0), before + fake::memory_bytes / 16);

  void* const nearly_all = sycl::malloc_device(fake::memory_bytes - 10 * mebibyte, m_queue);
  ASSERT_NE(nearly_all, nullptr);
  const std::size_t when_short = fake::allocated_bytes(0);
  sycl::free(sycl::malloc_device(mebibyte, m_queue), m_queue);
  EXPECT_EQ(fake::allocated_bytes(0), when_short) << "another library may need what is left";
  EXPECT_EQ(sycl::malloc_device(20 * mebibyte, m_queue), nullptr);
  sycl::free(nearly_all, m_queue);
}

TEST_F(Cuda, LargePageableCopiesGoThroughPinnedChunks) {
  if (sycl::device(sycl::cpu_selector_v).get_info<sycl::info::device::max_compute_units>() == 1) GTEST_SKIP();
  std::vector<std::uint32_t> there(9'000'001);
  std::iota(there.begin(), there.end(), 0);
  device_array<std::uint32_t> memory(m_queue, there.size());
  for (int i = 0; i < 4; ++i) memory.upload(there); // it takes a few to be worth pinning
  m_queue.memset(memory.data(), 0, there.size() * 4);
  fake::forget_calls();
  memory.upload(there);
  EXPECT_TRUE(memory.read() == there);
  EXPECT_GE(fake::calls("cuMemcpyAsync").size(), 16U);
}

} // namespace falx::test
