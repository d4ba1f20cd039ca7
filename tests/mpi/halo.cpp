#include "fixture.hpp"

namespace {

namespace mpi = falx::mpi;
using namespace falx::test;

TEST(Halo, HoldsTheNeighboursOfAnySegment) {
  std::mt19937 random(5);
  for (int round = 0; round < 40; ++round) {
    const mpi::layout cut = mpi::distributed_vector<long>(world(), random_share(random, 6)).get_layout();
    const mpi::halo widths{random() % (cut.size() + 1), random() % (cut.size() + 1), round % 2 == 0};
    mpi::distributed_vector<long> vector(cut, widths);
    const auto whole = assign(vector, [](std::size_t i) { return static_cast<long>(i) + 1; });
    vector.exchange_halo();

    const auto size = static_cast<long>(whole.size());
    std::vector<long> want(vector.local_with_halo().size());
    for (std::size_t i = 0; i < want.size(); ++i) {
      const auto global = static_cast<long>(vector.local_offset() + i - widths.left);
      if (widths.periodic || (global >= 0 && global < size)) want[i] = whole[(global + size) % size];
    }
    EXPECT_EQ(download(vector.local_with_halo()), want) << "round " << round;
  }
}

TEST(Halo, AKernelRunsWhileMessagesTravel) {
  constexpr std::size_t size = 40;
  mpi::distributed_vector<long> in(world(), size, {1, 1, true});
  mpi::distributed_vector<long> out(in.get_layout());
  const auto add_neighbours = [&](std::size_t first, std::size_t count) {
    in.queue().parallel_for(count, [=, from = in.local_with_halo(), to = out.local()](std::size_t i) {
      to[first + i] = from[first + i] + from[first + i + 2];
    });
  };
  mpi::iota(in, 0);
  const std::size_t own = in.local().size();
  auto exchange = in.begin_halo_exchange();
  add_neighbours(1, own - 2);
  exchange.finish();
  add_neighbours(0, 1);
  add_neighbours(own - 1, 1);

  std::vector<long> want(size);
  for (std::size_t i = 0; i < size; ++i) want[i] = static_cast<long>(((i + size - 1) % size) + ((i + 1) % size));
  EXPECT_TRUE(holds(out, want));
}

} // namespace
