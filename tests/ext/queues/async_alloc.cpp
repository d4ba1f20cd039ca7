#include "fixture.hpp"

#include <latch>

namespace {

constexpr auto on_device = sycl::usm::alloc::device;

TEST(AsyncAlloc, AnInOrderQueueReusesWhatItFreedAtOnce) {
  sycl::queue queue = make_queue(in_order);
  sycl::queue other = make_queue(in_order);
  const device_array<int> sum(queue, 1, 0);
  std::latch may_start(1);
  syclex::host_task(queue, [&] { may_start.wait(); });
  int* first = nullptr;
  for (int round = 1; round <= 10; ++round) {
    int* const scratch = static_cast<int*>(syclex::async_malloc(queue, on_device, 4000));
    first = first != nullptr ? first : scratch;
    EXPECT_EQ(scratch, first);
    queue.fill(scratch, round, 1000);
    queue.single_task([=, out = sum.data()] { *out += scratch[999]; });
    syclex::async_free(queue, scratch);
  }
  void* const elsewhere = syclex::async_malloc(other, on_device, 4000);
  EXPECT_NE(elsewhere, first) << "the first queue has yet to use it";
  EXPECT_EQ(sycl::get_pointer_type(elsewhere, other.get_context()), on_device);
  syclex::async_free(other, elsewhere);
  may_start.count_down();
  EXPECT_EQ(sum.read()[0], 55);
  EXPECT_TRUE(throws(errc::invalid, {"no live result"}, [&] { syclex::async_free(queue, first); }));
}

TEST(AsyncAlloc, APoolKeepsItsThresholdAndItsMaximum) {
  sycl::queue queue = make_queue();
  syclex::memory_pool pool(
      queue, on_device,
      syclex::properties{syclex::initial_threshold(1024), syclex::maximum_size(4096), syclex::zero_init()});
  std::array<void*, 4> blocks{};
  for (void*& each : blocks) each = syclex::async_malloc_from_pool(queue, 1024, pool);
  std::array<char, 1024> contents{1};
  queue.memcpy(contents.data(), blocks[3], 1024).wait();
  EXPECT_EQ(contents, decltype(contents){});
  EXPECT_EQ(pool.get_used_size_current(), 4096U);
  EXPECT_TRUE(
      throws(errc::memory_allocation, {"maximum of 4096"}, [&] { syclex::async_malloc_from_pool(queue, 1, pool); }));
  for (void* each : blocks) syclex::async_free(queue, each);
  queue.wait();
  EXPECT_EQ(pool.get_used_size_current(), 0U);
  EXPECT_EQ(pool.get_reserved_size_current(), 1024U);
  pool.increase_threshold_to(10);
  EXPECT_EQ(pool.get_threshold(), 1024U);
  EXPECT_TRUE(throws(errc::invalid, {"host"}, [&] { syclex::memory_pool(queue.get_context(), on_device); }));
}

TEST(AsyncAlloc, APoolOverTheProgramsMemoryJoinsItsGaps) {
  sycl::queue queue = make_queue(in_order);
  const device_array<char> memory(queue, 3072);
  const syclex::memory_pool pool(queue.get_context(), memory.data(), memory.size());
  std::array<void*, 3> blocks{};
  for (void*& each : blocks) each = syclex::async_malloc_from_pool(queue, 1000, pool);
  EXPECT_EQ(blocks[2], memory.data() + 2048);
  for (const std::size_t i : {0U, 2U, 1U}) syclex::async_free(queue, blocks[i]);
  queue.wait();
  void* const whole = syclex::async_malloc_from_pool(queue, 3072, pool);
  EXPECT_EQ(whole, memory.data());
  syclex::async_free(queue, whole);
}

TEST(AsyncAlloc, AGraphOwnsWhatItAllocates) {
  sycl::queue queue = make_queue(in_order);
  const device_array<int> sum(queue, 1, 0);
  int* scratch = nullptr;
  const auto runnable = [&] {
    syclex::command_graph graph(queue);
    graph.begin_recording(queue);
    scratch = static_cast<int*>(syclex::async_malloc(queue, on_device, 400));
    queue.fill(scratch, 7, 100);
    queue.single_task([=, out = sum.data()] { *out += scratch[99]; });
    syclex::async_free(queue, scratch);
    EXPECT_EQ(graph.get_nodes().back().get_type(), syclex::node_type::async_free);
    return graph.finalize();
  }();
  EXPECT_EQ(runnable.get_required_mem_size(), 400U);
  for (int i = 0; i < 3; ++i) queue.ext_oneapi_graph(runnable);
  EXPECT_EQ(sum.read()[0], 21);
}

} // namespace
