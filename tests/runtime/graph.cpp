#include "fixture.hpp"

#include <array>
#include <atomic>
#include <chrono>
#include <cstdlib>
#include <stdexcept>
#include <thread>

namespace {

namespace runtime = falx::detail;
using falx::test::device_array;
using falx::test::make_queue;

template <class Run> sycl::event host_task(sycl::queue& queue, Run run, const std::vector<sycl::event>& after = {}) {
  return queue.submit([&](sycl::handler& commands) {
    commands.depends_on(after);
    commands.host_task(run);
  });
}

TEST(Graph, WorkStartsWithoutAWait) {
  sycl::queue queue = make_queue();
  const sycl::event done = queue.single_task([] {});
  while (done.get_info<sycl::info::event::command_execution_status>() != sycl::info::event_command_status::complete)
    std::this_thread::yield();
  EXPECT_TRUE(queue.khr_empty());
}

TEST(Graph, AUserEventHoldsOnlyItsFollowers) {
  const auto queue = runtime::make_queue(falx::test::default_device(), {});
  const runtime::command_ptr user_event = runtime::make_user_event();
  const runtime::command_ptr held = runtime::submit(*queue, {}, std::array{user_event});
  const runtime::command_ptr free = runtime::submit(*queue, {});
  runtime::wait(*free);
  EXPECT_EQ(runtime::status(*held), runtime::command_status::submitted);
  EXPECT_FALSE(runtime::is_idle(*queue));
  runtime::complete_user_event(*user_event);
  runtime::wait(*queue);
  EXPECT_EQ(runtime::status(*held), runtime::command_status::complete);
}

TEST(Graph, AnInOrderQueueOrdersKernelsCopiesAndHostTasks) {
  sycl::queue queue = make_queue(sycl::property::queue::in_order{});
  const device_array<unsigned> value(queue, 1, 1);
  auto* staged = sycl::malloc_host<unsigned>(1, queue);
  unsigned want = 1;
  for (unsigned round = 0; round < 200; ++round) {
    queue.single_task([p = value.data()] { *p *= 3; });
    queue.copy(value.data(), staged, 1);
    host_task(queue, [=] { *staged += round; });
    queue.copy(staged, value.data(), 1);
    want = want * 3 + round;
  }
  EXPECT_EQ(value.read()[0], want);
  sycl::free(staged, queue);
}

TEST(Graph, EventsOrderQueues) {
  std::array queues{make_queue(), make_queue(), make_queue(sycl::property::queue::in_order{})};
  const device_array<unsigned> values(queues[0], 50000, 1);
  sycl::event last;
  unsigned want = 1;
  for (unsigned round = 0; round < 300; ++round) {
    last = queues[round % 3].parallel_for(values.size(), last,
                                          [=, p = values.data()](sycl::id<1> i) { p[i] = p[i] * 3 + round; });
    want = want * 3 + round;
  }
  last.wait();
  EXPECT_EQ(values.read(), std::vector(values.size(), want));
}

TEST(Graph, WaitingForAnEventDoesNotWaitForLaterWork) {
  sycl::queue queue = make_queue(sycl::property::queue::in_order{});
  std::atomic<bool> may_end = false;
  sycl::event first = queue.single_task([] {});
  host_task(queue, [&] { may_end.wait(false); });
  first.wait();
  EXPECT_FALSE(queue.khr_empty());
  may_end = true;
  may_end.notify_one();
  queue.wait();
}

TEST(Graph, ALongBacklogRunsInOrder) {
  sycl::queue queue = make_queue(sycl::property::queue::in_order{});
  const device_array<unsigned> next(queue, 1, 0);
  std::atomic<bool> may_end = false;
  host_task(queue, [&] { may_end.wait(false); });
  constexpr unsigned launches = 50000;
  for (unsigned i = 0; i < launches; ++i) queue.single_task([=, p = next.data()] { *p += *p == i ? 1 : 0; });
  may_end = true;
  may_end.notify_one();
  EXPECT_EQ(next.read()[0], launches);
}

TEST(Graph, ThreadsShareAnInOrderQueue) {
  sycl::queue queue = make_queue(sycl::property::queue::in_order{});
  const device_array<int> count(queue, 1, 0);
  {
    std::array<std::jthread, 4> threads;
    for (std::jthread& each : threads)
      each = std::jthread([&] {
        for (int i = 0; i < 500; ++i) {
          sycl::event done = queue.single_task([p = count.data()] { ++*p; });
          if (i % 7 == 0) done.wait();
          if (i % 31 == 0) queue.wait();
        }
      });
  }
  EXPECT_EQ(count.read()[0], 2000);
}

TEST(Graph, AnErrorIsReportedOnceAndItsFollowersRun) {
  sycl::queue queue = make_queue();
  bool followed = false;
  host_task(queue, [&] { followed = true; }, {host_task(queue, [] { throw std::domain_error("lost"); })});
  EXPECT_THROW(queue.wait_and_throw(), std::domain_error);
  EXPECT_TRUE(followed);
  EXPECT_NO_THROW(queue.wait_and_throw());
}

TEST(Graph, ProfilesAreInOrder) {
  using namespace sycl::info::event_profiling;
  sycl::queue queue = make_queue(sycl::property::queue::enable_profiling{});
  const device_array<float> values(queue, 1U << 20U);
  const sycl::event done = queue.parallel_for(values.size(), [p = values.data()](sycl::id<1> i) { p[i] = 1; });
  EXPECT_LE(done.get_profiling_info<command_submit>(), done.get_profiling_info<command_start>());
  EXPECT_LT(done.get_profiling_info<command_start>(), done.get_profiling_info<command_end>());
}

void leave_with_work_pending() {
  sycl::queue queue = make_queue(sycl::property::queue::in_order{});
  host_task(queue, [] { std::this_thread::sleep_for(std::chrono::milliseconds(20)); });
  queue.single_task([] {});
  host_task(queue, [] { std::_Exit(7); });
  std::exit(0); // NOLINT(concurrency-mt-unsafe)
}

TEST(GraphDeathTest, TheProcessFinishesItsWorkBeforeItExits) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_EXIT(leave_with_work_pending(), testing::ExitedWithCode(7), "");
}

void fault_and_go_on() {
  sycl::queue queue = make_queue();
  queue.single_task([p = std::bit_cast<int*>(std::uintptr_t{64})] { *p = 1; });
  const bool reported =
      falx::test::throws(sycl::errc::kernel, {"ILLEGAL_ADDRESS", "compute-sanitizer"}, [&] { queue.wait_and_throw(); });
  const bool refused =
      falx::test::throws(sycl::errc::kernel, {"cannot use that GPU again"}, [&] { queue.single_task([] {}); });
  queue.wait();
  std::exit(reported && refused ? 7 : 1); // NOLINT(concurrency-mt-unsafe)
}

TEST(GraphDeathTest, AGpuFaultIsAnError) {
  if (!falx::test::default_device().is_gpu()) GTEST_SKIP() << "needs a GPU";
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_EXIT(fault_and_go_on(), testing::ExitedWithCode(7), "");
}

} // namespace
