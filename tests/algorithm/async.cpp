#include "fixture.hpp"

#include <oneapi/dpl/async>

#include <deque>
#include <future>

namespace falx::test {
namespace {

namespace ex = dpl::experimental;

/// An event that is complete only after open(). A call that waited for it would hang the test.
class closed_gate {
  std::promise<void> m_promise;

public:
  sycl::event event = on_device().queue().submit([this](sycl::handler& commands) {
    commands.host_task([opened = m_promise.get_future().share()] { opened.wait(); });
  });

  void open() { m_promise.set_value(); }
};

TEST(Async, AChainStartsWhenItsDependencyEnds) {
  const auto& exec = on_device();
  const device_array<int> a(exec.queue(), 5, 0);
  const device_array<int> b(exec.queue(), 5, 0);
  ints result(5);
  closed_gate gate;

  const auto filled = ex::fill_async(exec, a.begin(), a.end(), -2, gate.event);
  const auto summed = ex::inclusive_scan_async(exec, a.begin(), a.end(), b.begin(), filled); // -2 ... -10
  const sycl::event sorted = ex::sort_async(exec, b.begin(), b.end(), summed);               // its future is dropped
  const auto scaled = ex::transform_async(exec, b.begin(), b.end(), b.begin(), tripled{}, sorted);
  const auto raised = ex::for_each_async(exec, a.begin(), a.end(), [](int& x) { x += 3; }, summed);
  const auto total = ex::reduce_async(exec, b.begin(), b.end(), scaled);
  const auto dot = ex::transform_reduce_async(exec, a.begin(), a.end(), b.begin(), 100, scaled, raised);
  const auto copied = ex::copy_async(exec, b.begin(), b.end(), result.begin(), std::vector<sycl::event>{scaled});
  const auto nothing = ex::copy_async(exec, b.begin(), b.begin(), result.begin(), gate.event);
  EXPECT_NE(nothing.event().get_info<sycl::info::event::command_execution_status>(),
            sycl::info::event_command_status::complete);
  expect_same(result, ints(5));

  gate.open();
  expect_same(total.get(), -90);
  expect_same(total.get(), -90);
  expect_same(dot.get(), 10);
  ex::wait_for_all(copied, nothing.event());
  expect_same(as_ints(result.begin(), copied.get()), {-30, -24, -18, -12, -6});
}

TEST(Async, StagingWaitsForDependenciesToo) {
  std::deque<int> values(3);
  sycl::buffer<int> sums(3);
  closed_gate gate;
  const auto scanned =
      ex::exclusive_scan_async(on_device(), values.begin(), values.end(), dpl::begin(sums), 1, gate.event);
  const auto back = ex::transform_inclusive_scan_async(on_device(), dpl::begin(sums), dpl::end(sums), values.begin(),
                                                       std::plus<>{}, tripled{});
  ints last(3);
  const auto done = ex::transform_exclusive_scan_async(on_device(), values.begin(), values.end(), last.begin(), 0,
                                                       std::plus<>{}, tripled{}, back);
  std::iota(values.begin(), values.end(), 1);
  gate.open();
  done.wait();
  expect_same(as_ints(values.begin(), values.end()), {3, 9, 21});
  expect_same(last, {0, 9, 36});
}

TEST(Async, ABlockingCallFollowsAnInOrderQueue) {
  sycl::queue queue = make_queue(sycl::property::queue::in_order{});
  const device_array<int> data(queue, 1 << 20, 0);
  queue.fill(data.data(), 7, data.size());
  const auto exec = dpl::execution::make_device_policy<struct named>(queue);
  expect_same(dpl::find(exec, data.end() - 1, data.end(), 7) - data.begin(), (1 << 20) - 1);
}

} // namespace
} // namespace falx::test
