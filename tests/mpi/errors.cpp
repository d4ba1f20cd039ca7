// Each error starts on the last rank alone, and every rank must see it and be able to go on.
#include "fixture.hpp"

#include <string>

namespace {

namespace mpi = falx::mpi;
using namespace falx::test;

bool is_last() { return world().rank() == world().size() - 1; }
std::string on_last() { return "on rank " + std::to_string(world().size() - 1); }

TEST(Errors, AFailedAllocation) {
  EXPECT_TRUE(throws(sycl::errc::memory_allocation, {on_last(), "1125899906842624 elements"}, [] {
    const mpi::distributed_vector<long> vector(world(), mpi::local_size{is_last() ? std::size_t{1} << 50U : 4});
  }));
}

TEST(Errors, VectorsThatDoNotLineUp) {
  mpi::distributed_vector<long> x(world(), 12);
  mpi::distributed_vector<long> y(world(), 13);
  mpi::fill(y, 3L);
  EXPECT_TRUE(throws(sycl::errc::invalid, {on_last(), "do not line up", "12", "13"},
                     [&] { mpi::transform_reduce(x, is_last() ? y : x, 0L); }));
  EXPECT_TRUE(throws(sycl::errc::invalid, {"do not line up"}, [&] { mpi::transform(x, y, y, std::minus<>{}); }));
  EXPECT_TRUE(holds(y, std::vector<long>(13, 3)));
}

TEST(Errors, RanksThatDisagree) {
  if (world().size() == 1) GTEST_SKIP() << "needs two ranks";
  EXPECT_TRUE(throws(sycl::errc::invalid, {"the size is 8 on rank 0 and 9"},
                     [] { const mpi::distributed_vector<long> vector(world(), is_last() ? 9 : 8); }));
  mpi::distributed_vector<long> vector(world(), 8);
  EXPECT_TRUE(
      throws(sycl::errc::invalid, {"the root is 0 on rank 0 and 1"}, [&] { mpi::gather(vector, is_last() ? 1 : 0); }));
}

TEST(Errors, AWrongArrayAtTheRoot) {
  mpi::distributed_vector<long> vector(world(), 8);
  const std::vector<long> too_short(7, 1);
  EXPECT_TRUE(throws(sycl::errc::invalid, {on_last(), "7 elements and the vector 8"},
                     [&] { mpi::scatter(too_short, vector, world().size() - 1); }));
  EXPECT_EQ(mpi::reduce(vector), 0);
}

TEST(Errors, AKernelThatFails) {
  mpi::distributed_vector<long> vector(world(), 8, {1, 1});
  const auto fail_on_last = [&] {
    if (is_last()) vector.queue().single_task([] { falx::kernel_error("lost"); });
  };
  fail_on_last();
  EXPECT_TRUE(throws(sycl::errc::kernel, {on_last(), "lost"}, [&] { mpi::reduce(vector); }));
  fail_on_last();
  EXPECT_TRUE(throws(sycl::errc::kernel, {on_last(), "lost"}, [&] { vector.exchange_halo(); }));
  mpi::fill(vector, 2L);
  EXPECT_EQ(mpi::reduce(vector), 16);
}

} // namespace
