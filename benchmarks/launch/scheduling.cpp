// What the scheduler and the allocator cost, or save, beside the same calls of CUDA.
#include "scheduling.hpp"

#include "../support/bench.hpp"

#include <thread>

namespace {

namespace bench = falx::bench;

#if defined(FALX_BENCH_CUDA) && defined(SYCL_IMPLEMENTATION_FALX)

/// `falx` and `cuda` must each add c.size to `*count`.
void time_counting(bench::contest& c, int* count, const std::function<void()>& falx, const std::function<void()>& cuda,
                   double limit) {
  const auto check = [&] { return c.read(count, 1)[0] == static_cast<int>(c.size); };
  const auto clear = [&] { c.queue.fill(count, 0, 1); };
  c.time({{"falx", falx, check, clear}, {"CUDA", cuda, check, clear}});
  c.target("falx", "CUDA", limit);
}

void submit(bench::contest& c) {
  int* const count = c.allocate<int>(1);
  const auto run = [&] {
    for (std::size_t i = 0; i < c.size; ++i) c.queue.single_task([=] { ++*count; });
  };
  time_counting(c, count, run, [&] { peers::cuda_launches(count, c.size); }, 1.05);
}

void submit_with_buffers(bench::contest& c) {
  int* const count = c.allocate<int>(1);
  sycl::queue queue(c.queue.get_device());
  sycl::buffer<int> step(1);
  sycl::buffer<int> latest(1);
  sycl::host_accessor{step}[0] = 1;
  const auto run = [&] {
    for (std::size_t i = 0; i < c.size; ++i)
      queue.submit([&](sycl::handler& commands) {
        const sycl::accessor in(step, commands, sycl::read_only);
        const sycl::accessor out(latest, commands);
        commands.single_task([=] { out[0] = *count += in[0]; });
      });
    queue.wait();
  };
  time_counting(c, count, run, [&] { peers::cuda_launches(count, c.size); }, 1.2);
}

void replay_graph(bench::contest& c) {
  int* const count = c.allocate<int>(1);
  sycl::ext::oneapi::experimental::command_graph graph(c.queue);
  graph.begin_recording(c.queue);
  for (std::size_t i = 0; i < c.size; ++i) c.queue.single_task([=] { ++*count; });
  graph.end_recording();
  const auto runnable = graph.finalize();
  time_counting(c, count, [&] { c.queue.ext_oneapi_graph(runnable); }, [&] { peers::cuda_graph(count, c.size); }, 1.1);
}

void independent_kernels(bench::contest& c) {
  auto* const values = c.allocate<float>(c.size);
  sycl::queue queue(c.queue.get_device());
  const auto run = [&] {
    for (std::size_t i = 0; i < c.size; ++i)
      queue.single_task([=] {
        float x = values[i];
        for (int step = 0; step < peers::spin_steps; ++step) x = x * 0.5F + 1;
        values[i] = x;
      });
    queue.wait();
  };
  const auto check = [&] { return c.read(values, c.size) == std::vector(c.size, 2.0F); };
  const auto clear = [&] { c.queue.fill(values, 0.0F, c.size); };
  c.time({{"falx", run, check, clear}, {"CUDA", [&] { peers::cuda_independent(values, c.size); }, check, clear}});
  c.target("falx", "CUDA", 1.2);
}

void pageable_round_trip(bench::contest& c) {
  std::vector<char> there(c.size);
  for (std::size_t i = 0; i < c.size; ++i) there[i] = static_cast<char>(bench::mix(i));
  std::vector<char> back(c.size);
  char* const memory = c.allocate<char>(c.size);
  const auto run = [&] {
    c.queue.copy(there.data(), memory, c.size);
    c.queue.copy(memory, back.data(), c.size);
  };
  const auto check = [&] { return back == there; };
  const auto clear = [&] {
    c.queue.memset(memory, 0, c.size);
    std::ranges::fill(back, 0);
  };
  c.time({{"falx", run, check, clear},
          {"CUDA", [&] { peers::cuda_round_trip(back.data(), memory, there.data(), c.size); }, check, clear}});
  c.target("falx", "CUDA", c.size >= 1U << 28U ? 0.6 : 1.05);
}

void allocate_and_free(bench::contest& c) {
  constexpr std::size_t bytes = 16U << 20U;
  bool succeeded = false;
  const auto run = [&] {
    succeeded = true;
    for (std::size_t i = 0; i < c.size; ++i) {
      void* const memory = sycl::malloc_device(bytes, c.queue);
      succeeded = succeeded && memory != nullptr;
      sycl::free(memory, c.queue);
    }
  };
  const auto check = [&] { return succeeded; };
  c.time({{"falx", run, check}, {"CUDA", [&] { succeeded = peers::cuda_allocations(c.size, bytes); }, check}});
  c.target("falx", "CUDA", 0.2);
}

const bench::workload submissions("submit", bench::gpu, {10000}, submit);
const bench::workload buffer_submissions("submit_with_buffers", bench::gpu, {10000}, submit_with_buffers);
const bench::workload replays("replay_graph", bench::gpu, {100}, replay_graph);
const bench::workload overlap("independent_kernels", bench::gpu, {8}, independent_kernels);
const bench::workload copies("pageable_round_trip", bench::gpu, {1U << 23U, 1U << 28U}, pageable_round_trip);
const bench::workload allocations("allocate_and_free", bench::gpu, {100}, allocate_and_free);

#endif

/// The same submissions from eight threads, each with its own queue, and from one. The target needs 16 cores.
void submit_from_threads(bench::contest& c) {
  constexpr std::size_t queues = 8;
  constexpr std::size_t spacing = 32; // so that the counts share no cache line
  int* const counts = c.allocate<int>(queues * spacing);
  const auto feed = [&](std::size_t number) {
    sycl::queue queue(c.queue.get_device(), sycl::property::queue::in_order{});
    for (std::size_t i = 0; i < c.size; ++i) queue.single_task([=] { ++counts[number * spacing]; });
    queue.wait();
  };
  const auto together = [&] {
    std::vector<std::jthread> threads;
    threads.reserve(queues);
    for (std::size_t number = 0; number < queues; ++number) threads.emplace_back(feed, number);
  };
  const auto in_turn = [&] {
    for (std::size_t number = 0; number < queues; ++number) feed(number);
  };
  const auto check = [&] {
    return static_cast<std::size_t>(std::ranges::count(c.read(counts, queues * spacing), static_cast<int>(c.size))) ==
           queues;
  };
  const auto clear = [&] { c.queue.fill(counts, 0, queues * spacing); };
  c.time({{"falx", together, check, clear}, {"one thread", in_turn, check, clear}});
  c.target("falx", "one thread", std::thread::hardware_concurrency() >= 2 * queues ? 0.2 : 0);
}

const bench::workload threads("submit_from_threads", bench::cpu, {20000}, submit_from_threads);

} // namespace
