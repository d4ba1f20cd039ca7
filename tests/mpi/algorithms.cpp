#include "fixture.hpp"

#include <algorithm>
#include <climits>
#include <numeric>

namespace {

namespace mpi = falx::mpi;
using namespace falx::test;

/// x -> scale * x + shift. Composition is associative and does not commute.
struct affine {
  unsigned scale;
  unsigned shift;

  friend bool operator==(affine, affine) = default;
};

struct compose {
  affine operator()(affine a, affine b) const { return {a.scale * b.scale, (a.shift * b.scale) + b.shift}; }
};

TEST(Distributed, DealsElementsEvenly) {
  mpi::distributed_vector<long> vector(MPI_COMM_WORLD, 10);
  const auto ranks = static_cast<std::size_t>(world().size());
  EXPECT_EQ(vector.size(), 10U);
  EXPECT_LE(vector.local().size() - (10 / ranks), 1U);
  EXPECT_TRUE(holds(vector, std::vector<long>(10)));
  vector.queue().parallel_for(vector.local().size(), [own = vector.local(), first = vector.local_offset()](
                                                         std::size_t i) { own[i] = static_cast<long>(first + i); });
  EXPECT_EQ(mpi::reduce(vector), 45);
}

TEST(Distributed, ElementwiseAlgorithmsAndViews) {
  std::mt19937 random(1);
  for (int round = 0; round < 6; ++round) {
    mpi::distributed_vector<long> x(world(), random_share(random, 3000));
    mpi::distributed_vector<long> y(x.get_layout());
    mpi::iota(x, 5);
    mpi::fill(y, 3L);
    mpi::for_each(mpi::views::zip(x, y), [](auto pair) { std::get<1>(pair) *= std::get<0>(pair); });
    mpi::transform(x, y, y, std::minus<>{});
    mpi::transform(x | mpi::views::transform([](long value) { return value + 1; }), x, std::negate<>{});

    std::vector<long> want(x.size());
    long dot = 7;
    for (std::size_t i = 0; i < want.size(); ++i) {
      want[i] = -2 * (5 + static_cast<long>(i));
      dot += want[i] * -(6 + static_cast<long>(i));
    }
    EXPECT_TRUE(holds(y, want));
    EXPECT_EQ(mpi::transform_reduce(x, y, 7L), dot);

    x.queue().parallel_for(x.local().size(), [both = mpi::views::zip(x, y).local()](std::size_t i) {
      std::get<0>(both[static_cast<long>(i)]) = std::get<1>(both[static_cast<long>(i)]);
    });
    EXPECT_TRUE(holds(x, want));
  }
}

TEST(Distributed, ReductionsAndScansKeepOperandOrder) {
  std::mt19937 random(2);
  for (int round = 0; round < 12; ++round) {
    mpi::distributed_vector<affine> in(world(), random_share(random, round < 6 ? 3 : 40000));
    mpi::distributed_vector<affine> out(in.get_layout());
    const auto whole = assign(
        in, [&](std::size_t) { return affine{static_cast<unsigned>(random()) | 1U, static_cast<unsigned>(random())}; });
    constexpr affine init{3, 4};
    EXPECT_EQ(mpi::reduce(in, init, compose{}), std::accumulate(whole.begin(), whole.end(), init, compose{}));

    std::vector<affine> want(whole.size());
    mpi::inclusive_scan(in, out, compose{});
    std::partial_sum(whole.begin(), whole.end(), want.begin(), compose{});
    EXPECT_TRUE(holds(out, want));

    mpi::exclusive_scan(in, in, init, compose{});
    std::exclusive_scan(whole.begin(), whole.end(), want.begin(), init, compose{});
    EXPECT_TRUE(holds(in, want));
  }
}

TEST(Distributed, SortsAnyNumberOfRepeats) {
  std::mt19937 random(3);
  for (const unsigned keys : {1U, 2U, 7U, 1000U, UINT_MAX}) {
    for (const std::size_t most : {2, 30, 20000}) {
      mpi::distributed_vector<unsigned> vector(world(), random_share(random, most));
      auto whole = assign(vector, [&](std::size_t) { return static_cast<unsigned>(random() % keys); });
      for (int again = 0; again < 2; ++again) mpi::sort(vector, std::greater<>{});
      std::ranges::sort(whole, std::greater<>{});
      EXPECT_TRUE(holds(vector, whole)) << keys << " keys, " << vector.size() << " elements";
    }
  }
}

TEST(Distributed, ScattersAndGathersAtAnyRoot) {
  std::mt19937 random(4);
  for (int root = 0; root < world().size(); ++root) {
    // One segment takes several messages.
    const bool is_long = root == 0 && world().rank() == world().size() - 1;
    mpi::distributed_vector<long> vector(world(),
                                         mpi::local_size{random_share(random, 100).count + (is_long ? 5000000 : 0)});
    std::vector<long> whole(vector.size());
    std::iota(whole.begin(), whole.end(), root);
    const std::vector<long> at_root = world().rank() == root ? whole : std::vector<long>();
    mpi::scatter(at_root, vector, root);
    EXPECT_TRUE(holds(vector, whole));
    EXPECT_TRUE(mpi::gather(vector, root) == at_root);
  }
}

TEST(Distributed, CountsGoPastTwoToThe31) {
  if (world().size() != 2) GTEST_SKIP() << "takes 4 GiB, so it runs once";
  constexpr std::size_t count = (std::size_t{1} << 31U) + 5;
  mpi::distributed_vector<std::uint8_t> bytes(world(), mpi::local_size{world().rank() == 1 ? count : 3});
  mpi::iota(bytes, std::size_t{0});
  EXPECT_EQ(mpi::reduce(bytes, std::size_t{0}), (count / 256 * 32640) + 28);
  const std::vector<std::uint8_t> whole = mpi::gather(bytes);
  for (std::size_t i = whole.size(); i > 0; i -= std::min<std::size_t>(i, 1000003))
    EXPECT_EQ(whole[i - 1], (i - 1) % 256);
}

TEST(Distributed, WorksOnAPartOfTheRanks) {
  MPI_Comm half = MPI_COMM_NULL;
  MPI_Comm_split(MPI_COMM_WORLD, world().rank() % 2, 0, &half);
  mpi::distributed_vector<long> vector(half, 10 + (world().rank() % 2));
  MPI_Comm_free(&half);
  mpi::iota(vector, 0);
  EXPECT_EQ(mpi::reduce(vector), world().rank() % 2 == 0 ? 45 : 55);
}

} // namespace
