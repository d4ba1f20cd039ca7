#include "fixture.hpp"

#include <bit>
#include <cstdint>

namespace {

namespace runtime = falx::detail;
using falx::test::default_device;
using falx::test::throws;

constexpr auto on_device = sycl::usm::alloc::device;

TEST(Memory, IsAlignedAndFound) {
  for (const std::size_t bytes : {std::size_t{1}, std::size_t{1000}, std::size_t{5} << 20U}) {
    for (const std::size_t alignment : {std::size_t{0}, std::size_t{512}, std::size_t{1} << 22U}) {
      auto* memory = static_cast<std::byte*>(runtime::allocate(default_device(), on_device, bytes, alignment));
      ASSERT_NE(memory, nullptr);
      EXPECT_EQ(std::bit_cast<std::uintptr_t>(memory) % std::max<std::size_t>(alignment, 128), 0U);
      EXPECT_EQ(runtime::find_allocation(memory + bytes - 1).value_or(runtime::allocation{}).base, memory);
      EXPECT_NE(runtime::find_allocation(memory + bytes).value_or(runtime::allocation{}).base, memory);
      runtime::deallocate(memory);
      EXPECT_FALSE(runtime::find_allocation(memory));
    }
  }
}

TEST(Memory, ImpossibleRequestsGiveNull) {
  EXPECT_EQ(runtime::allocate(default_device(), on_device, 0), nullptr);
  EXPECT_EQ(runtime::allocate(default_device(), on_device, SIZE_MAX - 5), nullptr);
  EXPECT_EQ(runtime::allocate(default_device(), on_device, 64, 48), nullptr);
}

TEST(Memory, OnlyLiveAllocationsAreFreed) {
  auto* memory = static_cast<std::byte*>(runtime::allocate(default_device(), on_device, 64));
  EXPECT_TRUE(throws(sycl::errc::invalid, {"8 bytes into"}, [&] { runtime::deallocate(memory + 8); }));
  runtime::deallocate(memory);
  EXPECT_TRUE(throws(sycl::errc::invalid, {"not a live USM"}, [&] { runtime::deallocate(memory); }));
}

TEST(Memory, TemporariesAreReusedButNeverShared) {
  auto first = runtime::allocate_temporary(default_device(), 3000000);
  const auto second = runtime::allocate_temporary(default_device(), 3000000);
  const std::byte* address = first.get();
  EXPECT_NE(second.get(), address);
  first.reset();
  EXPECT_EQ(runtime::allocate_temporary(default_device(), 2999000).get(), address);
  EXPECT_TRUE(throws(sycl::errc::memory_allocation, {"temporary"},
                     [] { runtime::allocate_temporary(default_device(), SIZE_MAX); }));
}

} // namespace
