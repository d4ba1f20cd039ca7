#include "fixture.hpp"

#include <random>
#include <set>
#include <thread>

namespace falx::test {

TEST_F(Cuda, IndependentCommandsGetStreamsOfTheirOwn) {
  for (std::size_t bytes = 1; bytes <= 20; ++bytes) fill(bytes);
  std::set<int> streams;
  for (std::size_t bytes = 1; bytes <= 8; ++bytes) streams.insert(fill_of(bytes).stream);
  EXPECT_EQ(streams.size(), 8U);
  for (std::size_t bytes = 9; bytes <= 20; ++bytes) EXPECT_TRUE(streams.contains(fill_of(bytes).stream));
  EXPECT_TRUE(fake::calls("cuEventRecord").empty());

  m_queue.wait();
  fill(21);
  for (std::size_t bytes = 1; bytes <= 20; ++bytes) EXPECT_TRUE(fill_of(21).is_after(fill_of(bytes)));
}

TEST_F(Cuda, AChainStaysOnItsStreamAndRecordsFewEvents) {
  fake::set_busy(true);
  sycl::event last;
  for (int i = 0; i < 3200; ++i) last = fill(1, {last});
  EXPECT_TRUE(fake::calls("cuStreamCreateWithPriority").empty());
  EXPECT_TRUE(fake::calls("cuStreamWaitEvent").empty());
  EXPECT_LT(fake::calls("cuEventRecord").size(), 200U);
}

TEST_F(Cuda, AStreamWaitsOnceForAnEventOfAnotherQueue) {
  fake::set_busy(true);
  const sycl::event other = fake_queue().memset(m_memory.data(), 0, 2);
  sycl::event last;
  for (int i = 0; i < 10; ++i) last = fill(1, {last, other});
  EXPECT_EQ(fake::calls("cuStreamWaitEvent").size(), 1U);
  fill(3, {other});
  EXPECT_NE(fill_of(3).stream, fill_of(1).stream);
  EXPECT_TRUE(fill_of(3).is_after(fill_of(2)));
}

TEST_F(Cuda, TheBranchesOfADiamondOverlap) {
  const sycl::event top = fill(1);
  fill(4, {fill(2, {top}), fill(3, {top})});
  for (const std::size_t branch : {2U, 3U}) {
    EXPECT_TRUE(fill_of(branch).is_after(fill_of(1)));
    EXPECT_FALSE(fill_of(branch).is_after(fill_of(5 - branch)));
    EXPECT_TRUE(fill_of(4).is_after(fill_of(branch)));
  }
}

TEST_F(Cuda, RandomGraphsKeepEveryDependency) {
  std::mt19937 random(1); // NOLINT(*-random-generator-seed, cert-*)
  std::array queues{m_queue, fake_queue(), fake_queue(sycl::property::queue::in_order{}), fake_queue({}, 1)};
  std::vector<sycl::event> events;
  std::vector<std::pair<std::size_t, std::size_t>> edges;
  for (std::size_t i = 0; i < 1500; ++i) {
    const bool in_chain = i / 150 % 2 == 1; // long enough for commands to share events
    std::vector<sycl::event> after;
    for (std::size_t count = in_chain ? 1 : random() % 4; i > 0 && count > 0; --count) {
      edges.emplace_back(in_chain ? i - 1 : i - 1 - random() % std::min<std::size_t>(i, 60), i);
      after.push_back(events[edges.back().first]);
    }
    events.push_back(queues[in_chain ? 0 : random() % 4].memset(m_memory.data(), 0, i + 1, after));
    if (!in_chain && random() % 40 == 0) events[random() % events.size()].wait();
  }
  const auto fills = fake::calls("cuMemsetD8Async");
  ASSERT_EQ(fills.size(), events.size());
  for (const auto& [earlier, later] : edges)
    ASSERT_TRUE(fills[later].is_after(fills[earlier])) << earlier << ", " << later;
}

TEST_F(Cuda, ABufferOrdersCommandsAcrossStreams) {
  sycl::buffer<char> data(8);
  m_queue.fill(sycl::accessor(data, sycl::range(1)), 'a');
  std::array<char, 8> copy{};
  for (const std::size_t bytes : {2U, 3U})
    m_queue.copy(sycl::accessor(data, sycl::range(bytes), sycl::read_only), copy.data());
  m_queue.fill(sycl::accessor(data, sycl::range(4)), 'b');
  const auto copies = fake::calls("cuMemcpyAsync");
  ASSERT_EQ(copies.size(), 2U);
  EXPECT_FALSE(copies[1].is_after(copies[0]));
  for (const fake::call& each : copies) EXPECT_TRUE(each.is_after(fill_of(1)) && fill_of(4).is_after(each));
}

TEST_F(Cuda, AQueueKeepsToTheStreamThatItGaveOut) {
  fill(1);
  fill(2);
  EXPECT_NE(sycl::get_native<sycl::backend::ext_oneapi_cuda>(m_queue), nullptr);
  fill(3);
  fill(4);
  EXPECT_TRUE(fill_of(3).is_after(fill_of(1)) && fill_of(3).is_after(fill_of(2)) && fill_of(4).is_after(fill_of(3)));
}

TEST_F(Cuda, ARefusedCommandStillOrdersItsFollowers) {
  fill(9); // so that the first stream is taken
  const sycl::event first = fill(1);
  sycl::event refused;
  {
    sycl::buffer<char> data(2);
    const sycl::host_accessor held(data);
    refused = m_queue.submit([&](sycl::handler& commands) {
      commands.depends_on(first);
      commands.fill(sycl::accessor(data, commands, sycl::write_only, sycl::no_init), 'a');
    });
    fill(3, {refused});
    fake::inject("cuMemsetD8Async", 1);
  }
  EXPECT_TRUE(throws(sycl::errc::runtime, {"filling memory"}, [&] { m_queue.wait_and_throw(); }));
  EXPECT_TRUE(fill_of(3).is_after(fill_of(1)));
}

TEST_F(Cuda, AFaultIsOneErrorHoweverManyStreamsMeetIt) {
  std::size_t errors = 0;
  sycl::queue queue(m_queue.get_device(), [&](const sycl::exception_list& all) { errors += all.size(); });
  for (int i = 0; i < 3; ++i) queue.memset(m_memory.data(), 0, 1);
  fake::inject("cuStreamSynchronize", 700, 3);
  queue.wait_and_throw();
  EXPECT_EQ(errors, 1U);
}

TEST_F(Cuda, TimesStayPreciseInAnOldQueue) {
  using namespace sycl::info::event_profiling;
  m_queue = fake_queue({sycl::property::queue::enable_profiling{}, sycl::property::queue::in_order{}});
  fake::advance_clock(3600'000'000'000);
  std::this_thread::sleep_for(std::chrono::milliseconds(1010));
  std::vector<sycl::event> events(3);
  fake::set_busy(true);
  for (sycl::event& each : events) {
    each = fill(1);
    fake::advance_clock(900'000'000); // far enough ahead of the host that no time is moved up to its submission
  }
  const auto start = [&](std::size_t i) { return static_cast<double>(events[i].get_profiling_info<command_start>()); };
  EXPECT_NEAR(start(2) - start(1), 900'000'000 + fake::operation_ns, 200);
  EXPECT_EQ(events[1].get_profiling_info<command_end>() - events[1].get_profiling_info<command_start>(),
            fake::operation_ns);
}

} // namespace falx::test
