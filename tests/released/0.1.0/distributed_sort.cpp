// Sorts keys that are spread over MPI ranks, and prints a checksum that is the same for any number of ranks.
//
//   falx++ --falx-mpi -O3 distributed_sort.cpp -o distributed_sort && mpirun -n 4 ./distributed_sort 100000000
#include <falx/mpi.hpp>

#include <charconv>
#include <cinttypes>
#include <cstdint>
#include <cstdio>
#include <string_view>

namespace mpi = falx::mpi;

namespace {

std::uint64_t scramble(std::uint64_t value) {
  value = (value + 1) * 0xD6E8FEB86659FD93U;
  return (value ^ (value >> 32U)) * 0xD6E8FEB86659FD93U;
}

/// Whether the keys came out in order.
bool sort_and_report(std::size_t count) {
  const mpi::communicator ranks(MPI_COMM_WORLD);
  mpi::distributed_vector<std::uint32_t> keys(ranks, count, {.left = 1});
  mpi::distributed_vector<std::uint64_t> index(keys.get_layout());
  mpi::iota(index, 0);
  mpi::transform(index, keys, [](std::uint64_t i) { return static_cast<std::uint32_t>(scramble(i) >> 32U); });

  const double start = MPI_Wtime();
  mpi::sort(keys);
  const double seconds = MPI_Wtime() - start;

  // With its halo, each segment sees the key before its first.
  keys.exchange_halo();
  const auto is_descent = [before = keys.local_with_halo(), first = keys.local_offset()](std::uint64_t i) {
    return before[i - first] > before[i - first + 1] ? 1 : 0;
  };
  const std::uint64_t descents = mpi::transform_reduce(index, std::uint64_t{0}, std::plus<>{}, is_descent);
  const std::uint64_t checksum =
      mpi::transform_reduce(index, keys, std::uint64_t{0}, std::plus<>{},
                            [](std::uint64_t i, std::uint32_t key) { return scramble(scramble(i) ^ key); });
  if (ranks.rank() == 0) {
    std::printf("%zu keys on %d ranks (%s): %.3f ms, %s\n", count, ranks.size(),
                ranks.queue().get_device().get_info<sycl::info::device::name>().c_str(), seconds * 1e3,
                descents == 0 ? "in order" : "NOT IN ORDER");
    std::printf("checksum %016" PRIx64 "\n", checksum);
  }
  return descents == 0;
}

} // namespace

int main(int argc, char** argv) {
  std::size_t count = 0;
  const std::string_view text = argc > 1 ? argv[1] : "1000000";
  if (const auto [end, error] = std::from_chars(text.begin(), text.end(), count);
      error != std::errc{} || end != text.end() || argc > 2) {
    std::fprintf(stderr, "usage: %s [number of keys]\n", argv[0]);
    return 2;
  }
  MPI_Init(&argc, &argv);
  bool is_right = false;
  try {
    is_right = sort_and_report(count);
  } catch (const sycl::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
  }
  MPI_Finalize();
  return is_right ? 0 : 1;
}
