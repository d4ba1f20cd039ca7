// Blocking, exit and fork.
#include "fixture.hpp"

#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <latch>
#include <mutex>
#include <thread>

namespace {

using falx::test::make_queue;
using falx::test::throws;

sycl::queue cpu_queue(const sycl::property_list& properties = {}) {
  return sycl::queue(sycl::cpu_selector_v, falx::test::rethrow_first, properties);
}

template <std::invocable Body> void expect_clean_exit(Body body) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_EXIT((alarm(60), std::exit(body() ? 0 : 1)), testing::ExitedWithCode(0), ""); // NOLINT(concurrency-mt-unsafe)
}

TEST(Threads, AnyNumberOfHostTasksMayBlock) {
  sycl::queue queue = make_queue();
  constexpr int tasks = 300;
  std::latch all_running(tasks);
  for (int i = 0; i < tasks; ++i)
    queue.submit([&](sycl::handler& commands) { commands.host_task([&] { all_running.arrive_and_wait(); }); });
  queue.wait();
  EXPECT_TRUE(all_running.try_wait());
}

TEST(Threads, IndependentKernelsOfACpuQueueRunSideBySide) {
  sycl::queue queue = cpu_queue();
  const falx::test::device_array<int> arrived(queue, 1, 0);
  using counter = sycl::atomic_ref<int, sycl::memory_order::relaxed, sycl::memory_scope::system>;
  for (int i = 0; i < 2; ++i)
    queue.single_task([count = arrived.data()] {
      for (++counter(*count); counter(*count).load() < 2;) {
      }
    });
  while (!queue.khr_empty()) std::this_thread::yield(); // a wait would run one of them itself
  EXPECT_EQ(arrived.read()[0], 2);
}

TEST(Threads, AProfilingQueryWaitsOnlyForItsOwnTime) {
  using namespace sycl::info::event_profiling;
  sycl::queue queue = make_queue({sycl::property::queue::enable_profiling{}, sycl::property::queue::in_order{}});
  std::latch may_end(1);
  const sycl::event running =
      queue.submit([&](sycl::handler& commands) { commands.host_task([&] { may_end.wait(); }); });
  const sycl::event blocked = queue.single_task([] {});
  EXPECT_GE(running.get_profiling_info<command_start>(), running.get_profiling_info<command_submit>());
  EXPECT_GE(blocked.get_profiling_info<command_submit>(), running.get_profiling_info<command_submit>());
  may_end.count_down();
  EXPECT_GE(blocked.get_profiling_info<command_end>(), running.get_profiling_info<command_start>());
}

TEST(Threads, ABufferSharesItsMemoryUnderTheProgramsMutex) {
  sycl::queue queue = make_queue(sycl::property::queue::in_order{});
  std::mutex mutex;
  std::array values{1, 1};
  const sycl::property_list shared{sycl::property::buffer::use_mutex(mutex)};
  std::array buffers{sycl::buffer(&values[0], sycl::range(1), shared),
                     sycl::buffer(&values[1], sycl::range(1), shared)};
  for (int round = 1; round < 20; ++round) {
    std::unique_lock lock(mutex);
    for (sycl::buffer<int>& each : buffers)
      queue.submit([&](sycl::handler& commands) {
        commands.single_task([value = sycl::accessor(each, commands)] { value[0] *= 3; });
      });
    std::this_thread::yield();
    values = {round, -round}; // the kernels cannot have read it yet
    lock.unlock();
    queue.wait_and_throw();
    lock.lock();
    ASSERT_EQ(values, (std::array{3 * round, -3 * round}));
  }
}

TEST(Threads, ABufferForgetsUsersThatAreComplete) {
  sycl::queue queue = make_queue();
  sycl::buffer<int> whole(100UL * 16);
  for (std::size_t i = 0; i < 100; ++i) {
    sycl::buffer tile(whole, sycl::id(i * 16), sycl::range(16));
    queue.fill(sycl::accessor(tile), 1);
  }
  queue.wait();
  EXPECT_TRUE(queue.fill(sycl::accessor(whole), 2).get_wait_list().empty());
}

struct solver {
  sycl::queue queue = cpu_queue();

  solver() { step(); }
  solver(const solver&) = delete;
  solver& operator=(const solver&) = delete;
  ~solver() { step(); }

  void step() {
    const falx::test::device_array<int> sum(queue, 1, 0);
    for (int i = 0; i < 200; ++i)
      queue
          .parallel_for(sycl::nd_range<1>(64, 64),
                        [out = sum.data()](sycl::nd_item<1> item) {
                          const int all = sycl::reduce_over_group(item.get_group(), 1, sycl::plus<>());
                          if (item.get_local_id(0) == 0) *out += all;
                        })
          .wait();
    if (sum.read()[0] != 200 * 64) _exit(1);
  }
};

TEST(ThreadsDeathTest, DestructorsOfStaticAndThreadLocalObjectsRunKernels) {
  expect_clean_exit([] {
    static std::optional<solver> outer;
    outer.emplace();
    std::thread([] {
      thread_local std::optional<solver> own;
      own.emplace();
    }).join();
    return true;
  });
}

TEST(ThreadsDeathTest, AStaticQueueFinishesBeforeOlderObjectsEnd) {
  expect_clean_exit([] {
    make_queue().submit([](sycl::handler& commands) { commands.host_task([] {}); }).wait();
    static const std::shared_ptr<std::atomic<bool>> done(new std::atomic<bool>, [](const auto* flag) {
      if (!*flag) _exit(1);
      delete flag;
    });
    static sycl::queue queue = make_queue();
    queue.submit([](sycl::handler& commands) {
      commands.host_task([flag = done.get()] {
        std::this_thread::sleep_for(std::chrono::milliseconds(30));
        *flag = true;
      });
    });
    return true;
  });
}

bool works_on(sycl::queue& queue) {
  const falx::test::device_array<int> values(queue, 1U << 20U, 1);
  const sycl::event added = queue.parallel_for(values.size(), [p = values.data()](sycl::id<1> i) { ++p[i]; });
  queue.submit([&](sycl::handler& commands) {
    commands.depends_on(added);
    commands.host_task([p = values.data()] { ++p[7]; });
  });
  return values.read()[7] == 3;
}

TEST(ThreadsDeathTest, AForkedChildWorksOnTheCpuOrIsTold) {
#if defined(__SANITIZE_THREAD__)
  GTEST_SKIP() << "the thread sanitizer lets no child start threads";
#endif
  expect_clean_exit([] {
    sycl::queue idle = cpu_queue();
    sycl::queue busy = cpu_queue();
    std::latch may_end(1);
    const sycl::event unfinished =
        busy.submit([&](sycl::handler& commands) { commands.host_task([&] { may_end.wait(); }); });
    bool right = true;
    for (int round = 0; round < 10 && works_on(idle); ++round) {
      if (fork() == 0) {
        alarm(20);
        sycl::queue fresh = cpu_queue();
        return works_on(idle) && works_on(fresh) && throws(sycl::errc::runtime, {"fork()"}, [&] { busy.wait(); }) &&
               throws(sycl::errc::runtime, {"fork()"}, [&] { unfinished.wait(); }) &&
               throws(sycl::errc::runtime, {"fork()"}, [&] { idle.single_task(unfinished, [] {}); });
      }
      int status = 1;
      wait(&status);
      right = right && status == 0;
    }
    may_end.count_down();
    busy.wait();
    return right && works_on(idle);
  });
}

} // namespace
