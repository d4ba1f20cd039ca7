// Random programs over buffers, whose results must equal those of running their steps one by one.
#include "common.hpp"

#include <malloc.h>

#include <array>
#include <mutex>
#include <random>
#include <thread>

namespace {

constexpr std::size_t buffer_count = 4;
constexpr std::size_t length = 32;
constexpr std::size_t part_alignment = 4;

using word = unsigned;
using memory = std::vector<std::vector<word>>;

enum class way { kernel, host_task, host_accessor, copy, count };

/// Mixes `size` words of one buffer into another, through sub-buffers or through ranged accessors.
struct step {
  std::size_t from, to, from_offset, to_offset, size, queue;
  way how;
  bool sub_buffers, discards;

  explicit step(std::mt19937& random)
      : from(random() % buffer_count), to((from + 1 + random() % (buffer_count - 1)) % buffer_count),
        from_offset(part_alignment * (random() % (length / part_alignment))),
        to_offset(part_alignment * (random() % (length / part_alignment))),
        size(1 + random() % (length - std::max(from_offset, to_offset))), queue(random()),
        how(static_cast<way>(random() % static_cast<unsigned>(way::count))), sub_buffers(random() % 2 == 0),
        discards(how == way::copy || random() % 4 == 0) {}

  void apply(word source, word& target, std::size_t i) const {
    target = how == way::copy ? source : (discards ? 0 : target * 3) + source * 5 + static_cast<word>(i);
  }
};

void run_serially(const step& now, memory& data) {
  for (std::size_t i = 0; i < now.size; ++i)
    now.apply(data[now.from][now.from_offset + i], data[now.to][now.to_offset + i], i);
}

void submit(const step& now, std::vector<sycl::buffer<word>>& buffers, sycl::queue& queue) {
  const auto view = [&](std::size_t which, std::size_t offset) {
    return now.sub_buffers ? std::pair(sycl::buffer<word>(buffers[which], offset, now.size), sycl::id<1>(0))
                           : std::pair(buffers[which], sycl::id<1>(offset));
  };
  auto from = view(now.from, now.from_offset);
  auto to = view(now.to, now.to_offset);
  const sycl::range<1> size = now.size;
  const sycl::property_list list = now.discards ? sycl::no_init : sycl::property_list();
  const auto loop = [now](const auto& in, const auto& out) {
    for (std::size_t i = 0; i < now.size; ++i) now.apply(in[i], out[i], i);
  };
  if (now.how == way::host_accessor)
    return loop(sycl::host_accessor(from.first, size, from.second, sycl::read_only),
                sycl::host_accessor(to.first, size, to.second, list));
  queue.submit([&](sycl::handler& commands) {
    const sycl::accessor in(from.first, commands, size, from.second, sycl::read_only);
    const sycl::accessor out(to.first, commands, size, to.second, list);
    if (now.how == way::kernel) commands.parallel_for(size, [=](std::size_t i) { now.apply(in[i], out[i], i); });
    if (now.how == way::host_task) commands.host_task([=] { loop(in, out); });
    if (now.how == way::copy) commands.copy(in, out);
  });
}

std::vector<sycl::queue> several_queues() {
  return {make_queue(), make_queue(), make_queue(sycl::property::queue::in_order()), sycl::queue(sycl::cpu_selector_v)};
}

} // namespace

TEST(TaskGraph, OverSeveralQueuesAndThreadsEqualsItsSerialRun) {
  std::vector<sycl::queue> queues = several_queues();
  for (unsigned seed = 0; seed < 8; ++seed) {
    std::mt19937 random(seed);
    memory want(buffer_count, std::vector<word>(length));
    for (auto& words : want) std::ranges::generate(words, [&] { return static_cast<word>(random()); });
    memory got = want;
    {
      std::vector<sycl::buffer<word>> buffers(got.begin(), got.end());
      std::mutex turn; // fixes the order of submission; the commands still overlap
      const auto work = [&] {
        for (int n = 0; n < 100; ++n) {
          const std::scoped_lock lock(turn);
          const step now(random);
          run_serially(now, want);
          submit(now, buffers, queues[now.queue % queues.size()]);
        }
      };
      for (std::thread& thread : std::array{std::thread(work), std::thread(work), std::thread(work)}) thread.join();
    }
    ASSERT_EQ(got, want) << "seed " << seed;
  }
  for (sycl::queue& queue : queues) queue.wait_and_throw();
}

TEST(TaskGraph, ThreadsThatRaceToSubmitLoseNoUpdate) {
  values data(length, 0);
  {
    const sycl::buffer buffer(data);
    std::vector<std::thread> threads;
    for (const sycl::queue& queue : several_queues())
      threads.emplace_back([buffer, own = queue]() mutable {
        for (int n = 0; n < 200; ++n) {
          add(own, buffer, 1);
          if (n % 20 == 0) sycl::host_accessor{buffer}[0] += 1;
        }
      });
    for (std::thread& thread : threads) thread.join();
  }
  EXPECT_EQ(data[0], 840);
  EXPECT_EQ(data[length - 1], 800);
}

TEST(TaskGraph, MemoryStaysFlat) {
  sycl::queue queue = make_queue();
  const values one{1};
  sycl::buffer source(one);
  sycl::buffer<int> target(1);
  sycl::event last;
  const auto heap_after = [&](int submissions) {
    for (int n = 0; n < submissions; ++n) {
      last = queue.submit([&](sycl::handler& commands) {
        commands.depends_on(last);
        commands.copy(sycl::accessor(source, commands, sycl::read_only), sycl::accessor(target, commands));
      });
      if (n % 100 == 0) last.wait();
    }
    queue.wait_and_throw();
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdeprecated-declarations" // conda-forge's glibc has no mallinfo2
    return static_cast<std::size_t>(mallinfo().uordblks);
#pragma GCC diagnostic pop
  };
  const std::size_t before = heap_after(2'000);
  EXPECT_LT(heap_after(50'000), before + 200'000); // 4 bytes a submission
}
