#include "common.hpp"

#include <future>
#include <stdexcept>

namespace {

/// A command that runs until it is released.
class blocker {
public:
  explicit blocker(sycl::queue& queue)
      : event(queue.submit([&](sycl::handler& commands) {
          commands.host_task([released = m_release.get_future()] { released.wait(); });
        })) {}
  blocker(const blocker&) = delete;
  blocker& operator=(const blocker&) = delete;
  ~blocker() { release(); }

  void release() {
    m_release = {}; // a broken promise is ready too
    event.wait();
  }

private:
  std::promise<void> m_release;

public:
  sycl::event event;
};

sycl::event submit_failure(sycl::queue& queue) {
  return queue.submit([](sycl::handler& commands) { commands.host_task([] { throw std::runtime_error("late"); }); });
}

} // namespace

TEST(Queue, HasItsProperties) {
  const sycl::queue queue{sycl::property::queue::in_order()};
  EXPECT_TRUE(queue.is_in_order());
  EXPECT_FALSE(queue.has_property<sycl::property::queue::enable_profiling>());
  EXPECT_TRUE(throws(errc::invalid, {"enable_profiling"},
                     [&] { queue.get_property<sycl::property::queue::enable_profiling>(); }));
}

TEST(Queue, ShortcutsWaitForTheirEvents) {
  sycl::queue queue = make_queue();
  const device_array<int> data(queue, 4, 0);
  int* p = data.data();
  blocker first(queue);
  const sycl::event fill = queue.fill(p, 1, 4, first.event);
  const sycl::event twice = queue.parallel_for(2, {fill, first.event}, [=](int i) { p[i] *= 2; });
  std::vector<sycl::event> list{twice};
  const sycl::event copy = queue.copy(p, p + 3, 1, list);
  const sycl::event grid = queue.parallel_for(sycl::nd_range<1>(1, 1), copy, [=](sycl::nd_item<1>) { p[0] += 5; });
  const sycl::event last = queue.single_task(grid, [=] { p[2] = p[0] * 3; });
  EXPECT_FALSE(is_complete(last));
  EXPECT_FALSE(queue.khr_empty());
  EXPECT_THAT(twice.get_wait_list(), testing::UnorderedElementsAre(fill, first.event));
  first.release();
  EXPECT_EQ(data.read(), (values{7, 2, 21, 2}));
  EXPECT_TRUE(queue.khr_empty());
}

TEST(Queue, EmptyLaunchesRunNothingButKeepTheirOrder) {
  sycl::queue queue = make_queue();
  const device_array<int> runs(queue, 1, 0);
  const auto kernel = [p = runs.data()](auto) { *p = 1; };
  blocker first(queue);
  const std::vector<sycl::event> empty{
      queue.parallel_for(sycl::range(0), first.event, kernel),
      queue.parallel_for(sycl::range(1, 0), first.event, kernel),
      queue.parallel_for(sycl::nd_range<1>(0, 32), first.event, kernel),
      queue.submit([&](sycl::handler& commands) { commands.depends_on(first.event); })};
  EXPECT_TRUE(std::ranges::none_of(empty, is_complete));
  first.release();
  sycl::event::wait(empty);
  EXPECT_EQ(runs.read(), values{0});
}

TEST(Queue, ProfilesOnlyWhenAsked) {
  namespace profiling = sycl::info::event_profiling;
  const auto run = [](sycl::queue queue) { return queue.single_task([] {}); };
  const sycl::event timed = run(make_queue(sycl::property::queue::enable_profiling()));
  EXPECT_LE(timed.get_profiling_info<profiling::command_submit>(),
            timed.get_profiling_info<profiling::command_start>());
  EXPECT_LE(timed.get_profiling_info<profiling::command_start>(), timed.get_profiling_info<profiling::command_end>());
  EXPECT_TRUE(throws(errc::invalid, {"enable_profiling"},
                     [&] { run(make_queue()).get_profiling_info<profiling::command_end>(); }));
  EXPECT_TRUE(throws(errc::invalid, {}, [] { sycl::event().get_profiling_info<profiling::command_end>(); }));
}

TEST(Queue, AsynchronousErrorsGoToTheQueueElseTheContext) {
  values calls{0, 0};
  const sycl::context context([&](const sycl::exception_list& errors) { calls[0] += static_cast<int>(errors.size()); });
  const auto fail_on = [](sycl::queue queue) {
    submit_failure(queue);
    queue.wait_and_throw();
    queue.throw_asynchronous();
  };
  fail_on(sycl::queue(context, sycl::device()));
  EXPECT_EQ(calls, (values{1, 0}));
  fail_on(sycl::queue(context, sycl::device(), [&](const sycl::exception_list&) { ++calls[1]; }));
  EXPECT_EQ(calls, (values{1, 1}));
}

TEST(Queue, AnEventReportsTheErrorsOfItsDependencies) {
  sycl::queue queue = make_queue();
  const sycl::event failed = submit_failure(queue);
  const sycl::event next = make_queue().submit([&](sycl::handler& commands) { commands.depends_on(failed); });
  EXPECT_THROW(next.wait_and_throw(), std::runtime_error);
}

TEST(Queue, ItsLastCopyReportsTheErrorsThatNoOneAskedFor) {
  int calls = 0;
  {
    sycl::queue queue([&](const sycl::exception_list&) { ++calls; });
    submit_failure(queue).wait();
    EXPECT_EQ(sycl::queue(queue), queue);
    EXPECT_EQ(calls, 0);
  }
  EXPECT_EQ(calls, 1);
}

TEST(Event, ADefaultOneIsCompleteAndEqualsOnlyItsCopies) {
  const sycl::event none;
  EXPECT_TRUE(is_complete(none));
  EXPECT_EQ(none, sycl::event(none));
  EXPECT_NE(none, sycl::event());
}

TEST(Queue, RefusesTwoActionsInOneGroup) {
  sycl::queue queue = make_queue();
  const device_array<int> data(queue, 1, 5);
  EXPECT_TRUE(throws(errc::invalid, {"already"}, [&] {
    queue.submit([&](sycl::handler& commands) {
      commands.fill(data.data(), 6, 1);
      commands.fill(data.data(), 7, 1);
    });
  }));
  EXPECT_EQ(data.read(), values{5});
}
