// Heat spreads over a plate whose rows are dealt to MPI ranks. The rows at the cuts travel while the others are
// updated.
//
//   falx++ --falx-mpi -O3 distributed_heat.cpp -o distributed_heat && mpirun -n 4 ./distributed_heat heat.ppm
#include <falx/mpi.hpp>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <fstream>
#include <utility>
#include <vector>

namespace mpi = falx::mpi;

namespace {

constexpr std::size_t side = 256;
constexpr int steps = 600;

using plate = mpi::distributed_vector<float>;

/// Three hot discs.
void heat_up(plate& cells) {
  cells.queue().parallel_for(cells.local().size(), [own = cells.local(), first = cells.local_offset()](std::size_t i) {
    const std::size_t row = (first + i) / side;
    const sycl::float2 at{static_cast<float>(i % side), static_cast<float>(row)};
    const auto is_in = [&](float x, float y, float radius) { return sycl::distance(at, sycl::float2{x, y}) < radius; };
    own[i] = is_in(80, 90, 40) || is_in(180, 130, 28) || is_in(120, 215, 22) ? 1 : 0;
  });
}

/// One step for the local rows [first, first + count). The plate wraps around both ways, so no heat is lost.
void diffuse(const plate& from, plate& to, std::size_t first, std::size_t count) {
  to.queue().parallel_for(
      sycl::range{count, side}, [first, old = from.local_with_halo(), now = to.local()](sycl::id<2> at) {
        const std::size_t row = (first + at[0] + 1) * side; // the halo is row 0
        const std::size_t x = at[1];
        now[row - side + x] = 0.2F * (old[row + x] + old[row - side + x] + old[row + side + x] +
                                      old[row + ((x + 1) % side)] + old[row + ((x + side - 1) % side)]);
      });
}

/// From black through red and yellow to white, as a PPM file.
bool write_picture(const std::vector<float>& cells, const char* path) {
  std::ofstream file(path, std::ios::binary);
  file << "P6\n" << side << ' ' << side << "\n255\n";
  for (const float heat : cells)
    for (const float start : {0.0F, 1.0F, 2.0F})
      file.put(static_cast<char>(std::lround(255 * std::clamp((3 * heat) - start, 0.0F, 1.0F))));
  return file.flush().good();
}

bool simulate(const char* path) {
  const mpi::communicator ranks(MPI_COMM_WORLD);
  const std::size_t rows = ranks.share_of(side);
  const mpi::halo one_row{side, side, true};
  plate old(ranks, mpi::local_size{rows * side}, one_row);
  plate now(old.get_layout(), one_row);
  heat_up(old);
  const double heat_before = mpi::reduce(old, 0.0);

  for (int step = 0; step < steps; ++step, std::swap(old, now)) {
    auto exchange = old.begin_halo_exchange();
    if (rows > 2) diffuse(old, now, 1, rows - 2);
    exchange.finish();
    if (rows > 0) diffuse(old, now, 0, 1);
    if (rows > 1) diffuse(old, now, rows - 1, 1);
  }

  const double heat_after = mpi::reduce(old, 0.0);
  const std::vector<float> cells = mpi::gather(old);
  if (ranks.rank() != 0) return true;
  const bool is_written = write_picture(cells, path);
  std::printf("heat %.1f before and %.1f after %d steps on %d ranks; %s %s\n", heat_before, heat_after, steps,
              ranks.size(), is_written ? "wrote" : "cannot write", path);
  return is_written && std::abs(heat_after - heat_before) < 1e-4 * heat_before;
}

} // namespace

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  const bool is_right = simulate(argc > 1 ? argv[1] : "heat.ppm");
  MPI_Finalize();
  return is_right ? 0 : 1;
}
