// The table of messages in the manual, against what MPI's profiling interface counts.
#include "fixture.hpp"

#include <bit>

namespace {

/// What one rank has handed to MPI.
struct traffic {
  std::size_t gathers = 0;
  std::size_t all_to_alls = 0;
  std::size_t reductions = 0;
  std::size_t collective_bytes = 0;
  std::size_t messages = 0;
  std::size_t message_bytes = 0;

  friend bool operator==(const traffic&, const traffic&) = default;
  friend std::ostream& operator<<(std::ostream& out, const traffic& t) {
    return out << t.gathers << ' ' << t.all_to_alls << ' ' << t.reductions << ' ' << t.collective_bytes << ' '
               << t.messages << ' ' << t.message_bytes;
  }
};

traffic counted;

std::size_t bytes_of(int count, MPI_Datatype type) {
  int size = 0;
  MPI_Type_size(type, &size);
  return static_cast<std::size_t>(count) * static_cast<std::size_t>(size);
}

} // namespace

int MPI_Allgather(const void* out, int count, MPI_Datatype type, void* in, int in_count, MPI_Datatype in_type,
                  MPI_Comm comm) {
  ++counted.gathers;
  counted.collective_bytes += bytes_of(count, type);
  return PMPI_Allgather(out, count, type, in, in_count, in_type, comm);
}

int MPI_Alltoall(const void* out, int count, MPI_Datatype type, void* in, int in_count, MPI_Datatype in_type,
                 MPI_Comm comm) {
  ++counted.all_to_alls;
  counted.collective_bytes += bytes_of(count * falx::detail::mpi::size_of(comm), type);
  return PMPI_Alltoall(out, count, type, in, in_count, in_type, comm);
}

int MPI_Allreduce(const void* out, void* in, int count, MPI_Datatype type, MPI_Op op, MPI_Comm comm) {
  ++counted.reductions;
  counted.collective_bytes += bytes_of(count, type);
  return PMPI_Allreduce(out, in, count, type, op, comm);
}

int MPI_Iallreduce(const void* out, void* in, int count, MPI_Datatype type, MPI_Op op, MPI_Comm comm,
                   MPI_Request* request) {
  ++counted.reductions;
  counted.collective_bytes += bytes_of(count, type);
  return PMPI_Iallreduce(out, in, count, type, op, comm, request);
}

int MPI_Isend(const void* out, int count, MPI_Datatype type, int to, int tag, MPI_Comm comm, MPI_Request* request) {
  ++counted.messages;
  counted.message_bytes += bytes_of(count, type);
  return PMPI_Isend(out, count, type, to, tag, comm, request);
}

namespace {

namespace mpi = falx::mpi;
using namespace falx::test;

constexpr std::size_t status_bytes = 16;
constexpr std::size_t segment = 10000;

std::size_t rank_count() { return static_cast<std::size_t>(world().size()); }

template <class Call> traffic count(Call call) {
  counted = {};
  call();
  return counted;
}

TEST(Traffic, DoesNotGrowWithTheSizeWhereNoElementsMove) {
  mpi::distributed_vector<long> vector(world(), segment * rank_count());
  const traffic two_gathers{.gathers = 2, .collective_bytes = (2 * status_bytes) + 16};
  EXPECT_EQ(count([&] { mpi::fill(vector, 1L); }), (traffic{.gathers = 1, .collective_bytes = status_bytes}));
  EXPECT_EQ(count([&] { mpi::reduce(vector); }), two_gathers);
  EXPECT_EQ(count([&] { mpi::inclusive_scan(vector, vector); }), two_gathers);
}

TEST(Traffic, OfHalosAndOfTheRoot) {
  mpi::distributed_vector<long> vector(world(), segment * rank_count(), {3, 5, true});
  EXPECT_EQ(count([&] { vector.exchange_halo(); }),
            (traffic{.reductions = 1, .collective_bytes = 4, .messages = 2, .message_bytes = 8 * sizeof(long)}));

  const auto with_root = [](std::size_t messages) {
    return traffic{.gathers = 3,
                   .collective_bytes = 3 * status_bytes,
                   .messages = messages,
                   .message_bytes = messages * segment * sizeof(long)};
  };
  std::vector<long> whole;
  EXPECT_EQ(count([&] { whole = mpi::gather(vector); }), with_root(world().rank() == 0 ? 0 : 1));
  EXPECT_EQ(count([&] { mpi::scatter(whole, vector); }), with_root(world().rank() == 0 ? rank_count() - 1 : 0));
}

TEST(Traffic, OfASort) {
  const std::size_t ranks = rank_count();
  if (ranks == 1) GTEST_SKIP() << "needs two ranks";
  mpi::distributed_vector<unsigned> vector(world(), segment * ranks);
  std::mt19937 random(6);
  assign(vector, [&](std::size_t) { return static_cast<unsigned>(random()); });
  const traffic got = count([&] { mpi::sort(vector, std::greater<>{}); });

  const std::size_t rounds = got.reductions;
  constexpr std::size_t candidate_bytes = 8 + 24;
  EXPECT_LE(rounds, 2.5 * static_cast<double>(std::bit_width(vector.size())));
  EXPECT_EQ(got.gathers, rounds + 3);
  EXPECT_EQ(got.all_to_alls, rounds + 1);
  EXPECT_EQ(got.collective_bytes, (rounds * (ranks + 1) * (candidate_bytes + 8)) + (8 * ranks) + (3 * status_bytes));
  EXPECT_EQ(got.messages, ranks - 1);
  const double leaving = static_cast<double>(segment * sizeof(unsigned) * (ranks - 1)) / static_cast<double>(ranks);
  EXPECT_NEAR(static_cast<double>(got.message_bytes), leaving, 0.05 * leaving);
}

} // namespace
