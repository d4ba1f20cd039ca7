#include <falx/mpi.hpp>

namespace mpi = falx::mpi;

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  mpi::distributed_vector<double> x(MPI_COMM_WORLD, 1000), y(MPI_COMM_WORLD, 1000);
  mpi::iota(x, 0);
  y.queue().parallel_for(y.local().size(), [own = y.local()](std::size_t i) { own[i] = 2; });
  const double dot = mpi::reduce(mpi::views::zip(x, y) | mpi::views::transform([](auto pair) {
                                   auto [a, b] = pair;
                                   return a * b;
                                 }));
  MPI_Finalize();
  return dot == 999000 ? 0 : 1;
}
