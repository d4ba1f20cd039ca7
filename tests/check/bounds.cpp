#include "finding.hpp"

#include <falx/accessor.hpp>

namespace {

using falx::test::finds;
using falx::test::line;

/// An image has no debug information to take a line from.
std::string on_cpu(const sycl::queue& queue, const std::string& text) {
  return queue.get_backend() == sycl::backend::ext_falx_cpu ? text : "";
}

TEST(Bounds, ARangedAccessorEndsWithItsOwnRange) {
  sycl::queue queue = falx::test::make_queue();
  std::vector<int> values(8, 0);
  const std::string place = line(6);
  {
    sycl::buffer<int> buffer(values.data(), 8);
    queue.submit([&](sycl::handler& commands) {
      const sycl::accessor part(buffer, commands, sycl::range{3}, sycl::id{2});
      commands.parallel_for<class overrun>(4, [=](sycl::id<1> i) { //
        part[i] = 1;
      });
    });
    EXPECT_TRUE(
        finds(queue, {"index 3 is outside the accessor's range 3", "work-item 3 ", "overrun", on_cpu(queue, place)}));
  }
  EXPECT_EQ(values[5], 0);
}

TEST(Bounds, EachDimensionOfALocalAccessorCounts) {
  sycl::queue queue = falx::test::make_queue();
  queue.submit([&](sycl::handler& commands) {
    const sycl::local_accessor<int, 2> tile({4, 4}, commands);
    commands.parallel_for(sycl::nd_range<1>{4, 4},
                          [=](sycl::nd_item<1> item) { tile[2][item.get_local_id(0) - 1] = 1; });
  });
  EXPECT_TRUE(finds(queue, {"index {2, -1} is outside the accessor's range {4, 4}", "item 0 of work-group 0"}));
}

TEST(Bounds, TaggedAccessorsAreCheckedInKernelsAndOnTheHost) {
  sycl::queue queue = falx::test::make_queue();
  const falx::test::device_array<int> values(queue, 100, 0);
  const auto part = falx::write_access(values).with_index<int>().subview({10}, {20});
  queue.parallel_for(21, [=](sycl::id<1> i) { part[i] = 1; });
  EXPECT_TRUE(finds(queue, {"index 20 is outside the accessor's range 20", "work-item 20 "}));
  EXPECT_EQ(values.read()[30], 0);

  using falx::test::throws;
  EXPECT_TRUE(throws(sycl::errc::kernel, {"index 4294967296"}, [&] { part[std::size_t{1} << 32U] = 1; }));
  EXPECT_TRUE(throws(sycl::errc::kernel, {"index 24", "range 20"}, [&] { part.subview({15}, {10}); }));
}

} // namespace
