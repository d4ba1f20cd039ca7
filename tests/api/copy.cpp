#include "common.hpp"

#include <memory>
#include <random>

namespace {

struct box {
  sycl::range<3> extent;
  sycl::id<3> offset;

  box(std::mt19937& random, std::size_t side) {
    for (int d = 0; d < 3; ++d) {
      extent[d] = 1 + random() % side;
      offset[d] = random() % (side - extent[d] + 1);
    }
  }

  /// The place in the cube of the box's nth element.
  std::size_t place(std::size_t n, std::size_t side) const {
    const std::size_t plane = offset[0] + n / (extent[1] * extent[2]);
    return (plane * side + offset[1] + n / extent[2] % extent[1]) * side + offset[2] + n % extent[2];
  }
};

} // namespace

TEST(Copy, RandomBoxesEqualALoop) {
  constexpr std::size_t side = 3;
  sycl::queue queue = make_queue();
  std::mt19937 random(1);
  const values source = iota(side * side * side);
  sycl::buffer<int, 3> from(source.data(), {side, side, side});
  values want(source.size(), -1);
  sycl::buffer<int, 3> to(from.get_range());
  queue.fill(sycl::accessor(to), -1);
  for (int round = 0; round < 200; ++round) {
    const box in(random, side);
    const box out(random, side);
    const sycl::accessor reader(from, in.extent, in.offset, sycl::read_only);
    const sycl::accessor writer(to, out.extent, out.offset, sycl::write_only);
    if (round % 4 == 0) {
      queue.fill(writer, round);
      for (std::size_t n = 0; n < writer.size(); ++n) want[out.place(n, side)] = round;
    } else if (round % 4 == 1) {
      queue.copy(source.data(), writer);
      for (std::size_t n = 0; n < writer.size(); ++n) want[out.place(n, side)] = source[n];
      values packed(reader.size());
      queue.copy(reader, packed.data()).wait();
      for (std::size_t n = 0; n < packed.size(); ++n) ASSERT_EQ(packed[n], source[in.place(n, side)]);
    } else if (reader.size() <= writer.size()) {
      queue.copy(reader, writer);
      for (std::size_t n = 0; n < reader.size(); ++n) want[out.place(n, side)] = source[in.place(n, side)];
    } else {
      ASSERT_TRUE(throws(errc::invalid, {"destination"}, [&] { queue.copy(reader, writer); }));
    }
    ASSERT_EQ(contents(to), want) << "round " << round;
  }
  queue.wait_and_throw();
}

TEST(Copy, KeepsASharedPointerUntilItHasRun) {
  sycl::queue queue = make_queue();
  sycl::buffer<int> buffer(1);
  {
    const sycl::host_accessor hold(buffer);
    auto value = std::make_shared<int>(9);
    const std::weak_ptr<int> watch = value;
    queue.copy(std::move(value), sycl::accessor(buffer));
    EXPECT_FALSE(watch.expired());
  }
  EXPECT_EQ(contents(buffer), values{9});
}

TEST(Copy, UpdateHostReachesTheProgramsMemoryEvenWithoutWriteBack) {
  sycl::queue queue = make_queue();
  for (const bool write_back : {true, false}) {
    values data{1, 2};
    sycl::buffer buffer(data);
    buffer.set_write_back(write_back);
    add(queue, buffer, 1);
    queue.update_host(sycl::accessor(buffer, sycl::read_only)).wait_and_throw();
    EXPECT_EQ(data, (values{2, 3}));
  }
}
