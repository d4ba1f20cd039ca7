#include "fixture.hpp"

#include <thread>

namespace falx::test {
namespace {

ints contents(sycl::buffer<int>& buffer) {
  const sycl::host_accessor all(buffer, sycl::read_only);
  return as_ints(all.begin(), all.end());
}

TEST(Buffers, AlgorithmsTakeTheirPlaceAmongKernels) {
  sycl::queue queue = on_device().queue();
  sycl::buffer<int> data(6);
  queue.submit([&](sycl::handler& commands) {
    const sycl::accessor out(data, commands, sycl::write_only);
    commands.parallel_for(6, [=](sycl::id<1> i) { out[i] = static_cast<int>(i); });
  });
  dpl::transform(on_device(), dpl::begin(data), dpl::begin(data) + 3, dpl::begin(data) + 3, tripled{});
  expect_same(contents(data), {0, 1, 2, 0, 3, 6});

  const auto found = dpl::find(on_device(), dpl::begin(data, sycl::read_only), dpl::end(data, sycl::read_only), 3);
  EXPECT_TRUE(found == dpl::end(data) - 2 && found.get_buffer() == data);

  sycl::buffer<int> copy(6);
  const auto scaled = dpl::make_transform_iterator(dpl::begin(data), tripled{});
  dpl::copy(on_device(), scaled, scaled + 6, dpl::begin(copy, sycl::write_only, sycl::no_init));
  dpl::fill(on_device(), dpl::begin(copy), dpl::begin(copy) + 2, -1);
  expect_same(contents(copy), {-1, -1, 6, 0, 9, 18});

  EXPECT_TRUE(throws(sycl::errc::invalid, {"6 elements at index 1 of a buffer of 6"},
                     [&] { dpl::copy(on_device(), scaled, scaled + 6, dpl::begin(copy) + 1); }));
  expect_same(contents(data), {0, 1, 2, 0, 3, 6});
}

TEST(Buffers, ThreadsThatUseTwoBuffersInOppositeWaysTakeTurns) {
  const ints values{0, 1, 2, 3};
  sycl::buffer<int> a(values.begin(), values.end());
  sycl::buffer<int> b(values.begin(), values.end());
  const auto copy_often = [](sycl::buffer<int> from, sycl::buffer<int> to) {
    const auto exec = dpl::execution::make_device_policy(make_queue());
    for (int round = 0; round < 300; ++round) {
      dpl::copy(exec, dpl::begin(from), dpl::end(from), dpl::begin(to));
      dpl::partial_sort_copy(exec, dpl::begin(from), dpl::end(from), dpl::begin(to), dpl::end(to));
      dpl::set_union(exec, dpl::begin(from), dpl::end(from), dpl::begin(from), dpl::end(from), dpl::begin(to));
    }
  };
  {
    const std::jthread forth(copy_often, a, b);
    const std::jthread back(copy_often, b, a);
  }
  expect_same(contents(a), values);
  expect_same(contents(b), values);
}

} // namespace
} // namespace falx::test
