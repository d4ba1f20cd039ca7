#include "common.hpp"

#include <algorithm>
#include <iterator>

static_assert(std::is_trivially_copyable_v<sycl::accessor<int, 3>>);
static_assert(std::is_trivially_copyable_v<sycl::local_accessor<int, 0>>);
static_assert(std::random_access_iterator<sycl::host_accessor<int, 2>::iterator>);
static_assert(std::is_convertible_v<sycl::accessor<int>, sycl::accessor<const int>>);
static_assert(!std::is_constructible_v<sycl::accessor<int>, sycl::accessor<const int>>);
static_assert(std::is_same_v<sycl::accessor<int, 1, sycl::access_mode::read>::reference, const int&>);

TEST(Accessor, RangedOneCountsFromItsOffset) {
  sycl::queue queue = make_queue();
  values data = iota(8);
  sycl::buffer buffer(data);
  sycl::buffer<int> out(3);
  queue.submit([&](sycl::handler& commands) {
    const sycl::accessor part(buffer, commands, sycl::range(3), sycl::id(4), sycl::read_only);
    const sycl::accessor got(out, commands, sycl::write_only, sycl::no_init);
    commands.single_task([=] {
      got[0] = part[0];
      got[1] = *part.get_pointer();
      got[2] = *part.rbegin();
    });
  });
  EXPECT_EQ(contents(out), (values{4, 0, 6}));
}

TEST(Accessor, NoInitKeepsWhatIsOutsideItsBox) {
  sycl::queue queue = make_queue();
  const values data = iota(12);
  sycl::buffer<int, 3> buffer(data.data(), {2, 2, 3});
  queue.submit([&](sycl::handler& commands) {
    const sycl::accessor box{buffer, commands, {2, 1, 2}, {0, 1, 1}, sycl::write_only, {sycl::no_init}};
    commands.parallel_for(box.get_range(), [=](sycl::item<3> item) {
      box[item] = -1;
      box[item[0]][item[1]][item[2]] -= static_cast<int>(item.get_linear_id());
    });
  });
  const sycl::host_accessor column(buffer, sycl::range(2, 2, 1), sycl::id(0, 0, 2));
  EXPECT_EQ(values(column.begin(), column.end()), (values{2, -2, 8, -4}));
  std::sort(column.begin(), column.end());
  EXPECT_EQ(contents(buffer), (values{0, 1, -4, 3, -1, -2, 6, 7, 2, 9, -3, 8}));
}

TEST(Accessor, PlaceholderServesEveryDevice) {
  values data{0, 0};
  sycl::buffer buffer(data);
  const sycl::accessor second(buffer, sycl::range(1), sycl::id(1));
  EXPECT_TRUE(second.is_placeholder());
  const auto increment = [&](sycl::queue queue, bool bind) {
    queue.submit([&](sycl::handler& commands) {
      if (bind) commands.require(second);
      commands.single_task([=, copy = second] { second[0] = copy[0] + 1; });
    });
  };
  increment(make_queue(), true);
  increment(sycl::queue(sycl::cpu_selector_v), true);
  EXPECT_TRUE(throws(errc::kernel_argument, {"require"}, [&] { increment(make_queue(), false); }));
  increment(make_queue(), true);
  EXPECT_EQ(contents(buffer), (values{0, 3}));
}

TEST(Accessor, WithNoDimensionsIsOneValue) {
  sycl::queue queue = make_queue();
  values data{4, 5};
  sycl::buffer buffer(data);
  queue.submit([&](sycl::handler& commands) {
    const sycl::accessor<int, 0> value(buffer, commands);
    commands.single_task([=] { value = value * 2; });
  });
  const sycl::host_accessor<const int, 0> value(buffer);
  EXPECT_EQ(value.size(), 1U);
  EXPECT_EQ(+value, 8);
}

TEST(Accessor, OnTheHostHoldsBackConflictingCommands) {
  sycl::queue queue = make_queue();
  sycl::buffer<int> buffer(1);
  sycl::event waiting;
  {
    const sycl::host_accessor first(buffer, sycl::no_init);
    buffer.get_host_access()[0] = 7; // a second one on the same thread must not wait for the first
    waiting = add(queue, buffer, 1);
    EXPECT_FALSE(is_complete(waiting));
    first[0] *= 2;
  }
  EXPECT_EQ(contents(buffer), values{15});
}

TEST(Accessor, CopiesAreEqualAndOthersAreNot) {
  sycl::buffer<int> buffer(1);
  sycl::accessor first(buffer, sycl::no_init);
  const sycl::accessor copy = first;
  sycl::accessor<int> none;
  EXPECT_TRUE(copy == first && copy != sycl::accessor(buffer) && none.empty());
  none.swap(first);
  EXPECT_EQ(std::hash<sycl::accessor<int>>()(none), std::hash<sycl::accessor<int>>()(copy));
  EXPECT_TRUE(none.has_property<sycl::property::no_init>());
}

TEST(Accessor, BadRequestsAreErrors) {
  sycl::queue queue = make_queue();
  sycl::buffer<int> buffer(8);
  EXPECT_TRUE(
      throws(errc::invalid, {"5", "4", "8"}, [&] { return sycl::accessor(buffer, sycl::range(5), sycl::id(4)); }));
  EXPECT_TRUE(throws(errc::invalid, {"fit"}, [&] { buffer.get_host_access(sycl::range(2), sycl::id(SIZE_MAX)); }));
  EXPECT_TRUE(throws(errc::invalid, {"no_init"}, [&] { buffer.get_host_access(sycl::read_only, sycl::no_init); }));
  const sycl::accessor orphan(sycl::buffer<int>(1));
  EXPECT_TRUE(throws(errc::invalid, {"destroyed"}, [&] { queue.fill(orphan, 1); }));
}
