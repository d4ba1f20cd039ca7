#include "fixture.hpp"

#include <atomic>
#include <latch>
#include <numeric>

TEST(Barrier, OrdersAllBeforeItAndAllAfterIt) {
  sycl::queue queue = make_queue();
  constexpr std::size_t parts = 12;
  constexpr std::size_t width = 20000;
  const device_array<unsigned> values(queue, 2 * parts * width, 1);
  unsigned* from = values.data();
  unsigned* to = from + parts * width;
  for (int round = 0; round < 10; ++round, std::swap(from, to)) {
    for (std::size_t part = 0; part < parts; ++part)
      queue.parallel_for(width, [=](sycl::id<1> i) {
        to[part * width + i] = from[(part + 1) % parts * width + i] + from[(part + 5) % parts * width + i];
      });
    queue.ext_oneapi_submit_barrier();
  }
  const std::vector<unsigned> result = values.read();
  EXPECT_EQ(std::count(result.begin(), result.begin() + parts * width, 1024U), parts * width);
}

TEST(Barrier, WithAListHoldsLaterCommandsForThoseEventsAlone) {
  sycl::queue queue = make_queue();
  sycl::queue other = make_queue();
  std::latch may_end(1);
  std::latch may_go_on(1);
  std::atomic<int> step = 0;
  syclex::host_task(queue, [&] { may_end.wait(); });
  const sycl::event awaited = other.submit([&](sycl::handler& commands) {
    commands.host_task([&] {
      may_go_on.wait();
      step = 1;
    });
  });
  queue.ext_oneapi_submit_barrier({awaited});
  const sycl::event later =
      queue.submit([&](sycl::handler& commands) { commands.host_task([&] { step = step * 2; }); });
  may_go_on.count_down();
  later.wait();
  EXPECT_EQ(step, 2);
  may_end.count_down();
  queue.wait();
}

TEST(InOrderEvents, StandForTheQueueAndJoinOthersToIt) {
  sycl::queue first = make_queue(in_order);
  sycl::queue second = make_queue({in_order, sycl::ext::oneapi::property::queue::discard_events{}});
  EXPECT_FALSE(first.ext_oneapi_get_last_event());
  const device_array<int> number(second, 1, 0);
  first.submit(append_digit(number.data(), 1));
  const sycl::event last = first.ext_oneapi_get_last_event().value_or(sycl::event());
  second.ext_oneapi_set_external_event(last);
  EXPECT_EQ(second.ext_oneapi_get_last_event(), last);
  second.submit(append_digit(number.data(), 2));
  second.ext_oneapi_prod();
  EXPECT_NE(second.ext_oneapi_get_last_event(), last);
  EXPECT_EQ(number.read()[0], 12);
  EXPECT_TRUE(throws(errc::invalid, {"in_order"}, [] { make_queue().ext_oneapi_get_last_event(); }));
}

TEST(QueueProperties, ThatContradictEachOtherAreRefused) {
  using namespace sycl::ext::oneapi::property::queue;
  EXPECT_TRUE(make_queue(priority_high{}).has_property<priority_high>());
  EXPECT_TRUE(throws(errc::invalid, {"priorit"}, [] { make_queue({priority_low{}, priority_high{}}); }));
  EXPECT_TRUE(throws(errc::invalid, {"discard_events"},
                     [] { make_queue({discard_events{}, sycl::property::queue::enable_profiling{}}); }));
}

TEST(Memcpy2d, CopiesAndFillsRectangles) {
  sycl::queue queue = make_queue(in_order);
  using triple = std::array<char, 3>;
  constexpr std::size_t pitch = 9;
  std::vector<triple> want(7 * pitch, {'.', '.', '.'});
  const device_array<triple> memory(queue, want);
  const std::vector<triple> source{{'a'}, {'b'}, {'-'}, {'c'}, {'d'}};
  queue.ext_oneapi_fill2d(memory.data() + 1, pitch, triple{'x', 'y', 'z'}, 5, 7);
  queue.ext_oneapi_memset2d(memory.data() + 7, 3 * pitch, 'm', 3, 2);
  queue.ext_oneapi_copy2d(source.data(), 3, memory.data() + 2 * pitch, pitch, 2, 2);
  queue.ext_oneapi_fill2d(memory.data(), pitch, triple{}, 0, 7);
  for (std::size_t row = 0; row < 7; ++row) std::fill_n(&want[row * pitch + 1], 5, triple{'x', 'y', 'z'});
  want[7] = want[pitch + 7] = {'m', 'm', 'm'};
  for (std::size_t i = 0; i < 4; ++i) want[(2 + i / 2) * pitch + i % 2] = source[i / 2 * 3 + i % 2];
  EXPECT_EQ(memory.read(), want);

  EXPECT_TRUE(throws(errc::invalid, {"10 elements", "pitch of 9"},
                     [&] { queue.ext_oneapi_fill2d(memory.data(), pitch, triple{}, 10, 1); }));
  EXPECT_TRUE(throws(errc::invalid, {"allocation of 189"},
                     [&] { queue.ext_oneapi_fill2d(memory.data(), pitch, triple{}, 1, 8); }));
}

TEST(EnqueueFunctions, TakeAQueueOrAHandler) {
  const sycl::queue queue = make_queue();
  const device_array<int> values(queue, 65);
  int* const p = values.data();
  syclex::memset(queue, p, 0, 65 * sizeof(int));
  syclex::barrier(queue);
  const sycl::event filled =
      syclex::submit_with_event(queue, [&](sycl::handler& commands) { syclex::fill(commands, p, 1, 64); });
  syclex::partial_barrier(queue, {filled});
  syclex::parallel_for<class enqueued_by_name>(queue, sycl::range(64), [=](sycl::id<1> i) { p[i] *= 2; });
  syclex::submit(queue, [](sycl::handler& commands) { syclex::barrier(commands); });
  syclex::submit(queue, syclex::properties{}, [&](sycl::handler& commands) {
    syclex::nd_launch(
        commands, syclex::launch_config(sycl::nd_range<1>(64, 32)),
        [=](sycl::nd_item<1> item, auto& sum) { sum += p[item.get_global_id(0)]; },
        sycl::reduction(p + 64, sycl::plus<>()));
  });
  syclex::barrier(queue);
  syclex::single_task(queue, [=] { ++p[64]; });
  syclex::barrier(queue);
  syclex::copy(queue, p + 64, p, 1);
  EXPECT_EQ(values.read()[0], 129);
}

TEST(NativeCommand, RunsOnceBetweenItsNeighbours) {
  sycl::queue queue = make_queue(in_order);
  int calls = 0;
  queue.single_task([] {});
  queue.submit([&](sycl::handler& commands) {
    commands.ext_codeplay_enqueue_native_command(
        [&](const sycl::interop_handle& handle) { calls += handle.get_backend() == queue.get_backend() ? 1 : 100; });
  });
  queue.single_task([] {}).wait_and_throw();
  EXPECT_EQ(calls, 1);
}
