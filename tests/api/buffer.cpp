#include "common.hpp"

#include <list>
#include <memory>
#include <mutex>

TEST(Buffer, WritesBackToMutableHostDataOnly) {
  sycl::queue queue = make_queue();
  values data{1, 2};
  add(queue, sycl::buffer(data), 10);
  EXPECT_EQ(data, (values{11, 12}));

  const auto stays = [&](sycl::buffer<int> buffer) {
    add(queue, buffer, 100);
    EXPECT_EQ(contents(buffer), (values{111, 112}));
  };
  stays(sycl::buffer(static_cast<const int*>(data.data()), sycl::range(2)));
  stays(sycl::buffer(data.begin(), data.end()));
  stays(sycl::buffer(std::as_const(data)));
  EXPECT_EQ(data, (values{11, 12}));

  const auto shared = std::make_shared<int>(5);
  add(queue, sycl::buffer(shared, sycl::range(1)), 1);
  EXPECT_EQ(*shared, 6);
  EXPECT_EQ(shared.use_count(), 1);
}

TEST(Buffer, FinalDataRedirectsOrCancelsTheWriteBack) {
  sycl::queue queue = make_queue();
  values data{1, 2};
  const auto with = [&](auto setting) {
    sycl::buffer buffer(data);
    setting(buffer);
    add(queue, buffer, 10);
  };
  std::list<int> elsewhere;
  const auto shared = std::make_shared<int[]>(2);
  with([&](auto& buffer) { buffer.set_final_data(std::back_inserter(elsewhere)); });
  with([&](auto& buffer) { buffer.set_final_data(std::weak_ptr(shared)); });
  with([](auto& buffer) { buffer.set_final_data(std::weak_ptr<int>()); });
  with([](auto& buffer) { buffer.set_final_data(nullptr); });
  with([](auto& buffer) { buffer.set_write_back(false); });
  EXPECT_EQ(data, (values{1, 2}));
  EXPECT_THAT(elsewhere, testing::ElementsAre(11, 12));
  EXPECT_EQ(shared[1], 12);
}

TEST(Buffer, WithoutHostDataItsDestructorDoesNotWait) {
  sycl::queue queue = make_queue();
  sycl::buffer<int> result(1);
  {
    const sycl::host_accessor hold(result);
    sycl::buffer<int> temporary(1);
    queue.fill(sycl::accessor(temporary), 8);
    queue.copy(sycl::accessor(temporary, sycl::read_only), sycl::accessor(result, sycl::write_only));
  }
  EXPECT_EQ(contents(result), values{8});
}

TEST(Buffer, SubBuffersThatDoNotOverlapAreIndependent) {
  sycl::queue queue = make_queue();
  values data(8, 0);
  {
    sycl::buffer whole(data);
    sycl::buffer low(whole, sycl::id(0), sycl::range(4));
    sycl::buffer high(whole, sycl::id(4), sycl::range(4));
    EXPECT_TRUE(high.is_sub_buffer());
    {
      const sycl::host_accessor hold(low);
      add(queue, high, 1).wait();
      hold[0] = 5;
    }
    add(queue, whole, 10);
  }
  EXPECT_EQ(data, (values{15, 10, 10, 10, 11, 11, 11, 11}));
}

TEST(Buffer, ReinterpretsTheSameBytes) {
  sycl::queue queue = make_queue();
  values data = iota(6);
  {
    const sycl::buffer<int, 2> grid(data.data(), {2, 3});
    add(queue, grid.reinterpret<int, 1>(), 1);
    EXPECT_EQ((grid.reinterpret<char, 1>().size()), 24U);
    EXPECT_TRUE(throws(errc::invalid, {"24"}, [&] { grid.reinterpret<int>(sycl::range(5)); }));
  }
  EXPECT_EQ(data, (values{1, 2, 3, 4, 5, 6}));
}

TEST(Buffer, MisalignedHostDataIsNotUsedInPlace) {
  alignas(64) std::array<int, 17> data{};
  {
    auto wide = sycl::buffer(data.data() + 1, sycl::range(16)).reinterpret<sycl::int16, 1>();
    const sycl::host_accessor elements(wide);
    EXPECT_EQ(reinterpret_cast<std::uintptr_t>(elements.get_pointer()) % 64, 0U);
    elements[0] += 3;
  }
  EXPECT_EQ(data[16], 3);
}

TEST(Buffer, HasItsPropertiesAndAllocator) {
  namespace property = sycl::property::buffer;
  sycl::queue queue = make_queue();
  std::mutex mutex;
  int data = 0;
  sycl::buffer<int> bound(
      &data, 1, {property::use_host_ptr(), property::use_mutex(mutex), property::context_bound(queue.get_context())});
  EXPECT_EQ(bound.get_property<property::use_mutex>().get_mutex_ptr(), &mutex);
  EXPECT_EQ(bound.get_host_access().get_pointer(), &data);
  add(queue, bound, 1);
  EXPECT_EQ(contents(bound), values{1});

  using allocator = sycl::usm_allocator<int, sycl::usm::alloc::host>;
  sycl::buffer<int, 1, allocator> pinned(4, allocator(queue));
  EXPECT_EQ(sycl::get_pointer_type(pinned.get_host_access().get_pointer(), queue.get_context()),
            sycl::usm::alloc::host);
}

TEST(Buffer, ManyServeOneKernelTwiceEach) {
  sycl::queue queue = make_queue();
  std::vector<sycl::buffer<int>> all;
  all.reserve(10);
  for (int i = 0; i < 10; ++i) sycl::host_accessor{all.emplace_back(sycl::range(1))}[0] = 1;
  queue.submit([&](sycl::handler& commands) {
    std::array<sycl::accessor<int>, 20> twice;
    for (std::size_t i = 0; i < twice.size(); ++i) twice[i] = sycl::accessor(all[i / 2], commands);
    commands.single_task([=] {
      for (const auto& each : twice) each[0] *= 3;
    });
  });
  for (sycl::buffer<int>& each : all) EXPECT_EQ(contents(each), values{9});
}

TEST(Buffer, BadShapesAreErrors) {
  sycl::queue queue = make_queue();
  using grid = sycl::buffer<int, 2>;
  grid whole({4, 4});
  grid rows(whole, {1, 0}, {2, 4});
  EXPECT_TRUE(throws(errc::invalid, {"contiguous"}, [&] { return grid(whole, {0, 0}, {2, 2}); }));
  EXPECT_TRUE(throws(errc::invalid, {"fit"}, [&] { return grid(whole, {3, 0}, {2, 4}); }));
  EXPECT_TRUE(throws(errc::invalid, {"sub-buffer"}, [&] { return grid(rows, {0, 0}, {1, 4}); }));
  EXPECT_TRUE(throws(errc::invalid, {"size_t"}, [] { return grid({SIZE_MAX / 2, 3}); }));
  EXPECT_TRUE(throws(errc::memory_allocation, {}, [&] { add(queue, sycl::buffer<int>(std::size_t{1} << 58U), 1); }));
  sycl::buffer<int> line(8);
  EXPECT_TRUE(throws(errc::invalid, {"16"}, [&] { add(queue, {line, 1, 2}, 1); }));
}
