// What a collective algorithm adds to the plain one, on one rank.
#include "../support/bench.hpp"

#include <falx/mpi.hpp>
#include <oneapi/dpl/algorithm>
#include <oneapi/dpl/execution>
#include <oneapi/dpl/numeric>

#include <algorithm>
#include <cstdlib>
#include <numeric>

namespace {

namespace bench = falx::bench;
namespace mpi = falx::mpi;
using key = std::uint32_t;

mpi::communicator alone(const sycl::queue& queue) {
  [[maybe_unused]] static const int started = [] {
    MPI_Init(nullptr, nullptr);
    return std::atexit([] { MPI_Finalize(); });
  }();
  return {MPI_COMM_SELF, queue};
}

void one_rank(bench::contest& c, const char* algorithm, const std::function<void()>& collective,
              const std::function<void()>& plain, const std::function<bool()>& check,
              const std::function<void()>& prepare) {
  const std::string subject = std::string("falx mpi ") + algorithm;
  const std::string peer = std::string("falx dpl ") + algorithm;
  c.time({{subject, collective, check, prepare}, {peer, plain, check, prepare}});
  c.target(subject, peer, 1.05);
}

void algorithms(bench::contest& c) {
  const key* input = c.array(c.size, bench::mix);
  mpi::distributed_vector<key> vector(alone(c.queue), c.size);
  key* first = vector.local().data();
  key* last = first + c.size;
  const auto policy = dpl::execution::make_device_policy(c.queue);
  std::vector<key> sums = c.read(input, c.size);
  std::partial_sum(sums.begin(), sums.end(), sums.begin());

  key sum = 0;
  const auto reset = [&] {
    sum = 0;
    c.queue.copy(input, first, c.size);
  };
  one_rank(
      c, "reduce", [&] { sum = mpi::reduce(vector); }, [&] { sum = dpl::reduce(policy, first, last); },
      [&] { return sum == sums.back(); }, reset);
  one_rank(
      c, "scan", [&] { mpi::inclusive_scan(vector, vector); }, [&] { dpl::inclusive_scan(policy, first, last, first); },
      [&] { return c.read(first, c.size) == sums; }, reset);
  const auto is_sorted = [&] {
    const std::vector<key> got = c.read(first, c.size);
    return std::ranges::is_sorted(got) && std::accumulate(got.begin(), got.end(), key{0}) == sums.back();
  };
  one_rank(c, "sort", [&] { mpi::sort(vector); }, [&] { dpl::sort(policy, first, last); }, is_sorted, reset);
}

const bench::workload on_cpu("one_rank", bench::cpu, {1U << 24U}, algorithms);
const bench::workload on_gpu("one_rank", bench::gpu, {1U << 28U}, algorithms);

} // namespace
