// The iterators of std::views with a device policy. In this checked program the CPU device treats memory as a GPU does.
#include "copies.hpp"

#include <falx/views.hpp>
#include <oneapi/dpl/async>

#include <cstring>
#include <ranges>
#include <span>
#include <string>

namespace falx::test {
namespace {

namespace stdv = std::views;

template <class View> long bare_sum(View&& view) { return dpl::reduce(on_device(), view.begin(), view.end(), 0L); }

template <class View> long wrapped_sum(View&& view) {
  return dpl::reduce(on_device(), dpl::make_direct_iterator(view.begin()), dpl::make_direct_iterator(view.end()), 0L);
}

class ViewIterators : public ::testing::Test {
protected:
  template <class View> void expect_sum(View view, long expected) {
    EXPECT_THAT(copies_of([&] {
                  EXPECT_EQ(bare_sum(view), expected);
                  EXPECT_EQ(wrapped_sum(view), expected);
                }),
                ::testing::IsEmpty());
  }

  static auto times(int factor) {
    return stdv::transform([factor](int x) { return factor * x; });
  }

  device_array<int> memory{on_device().queue(), {1, 2, 3, 4, 10, 20, 30, 40}};
  std::span<int> low{memory.data(), 4};
  std::span<int> high{memory.data() + 4, 4};
};

TEST_F(ViewIterators, CarryTheStateOfEachView) {
  expect_sum(low | times(2), 20);
  expect_sum(low | times(2) | stdv::reverse | stdv::drop(1) | times(5), 60);
  expect_sum(stdv::iota(1, 5) | times(3), 30);
  const auto counted = stdv::iota(1) | times(3) | stdv::take(3);
  EXPECT_EQ(dpl::reduce(on_device(), counted.begin(), counted.begin() + 3), 18);
}

TEST_F(ViewIterators, ZipAndElements) {
  const auto product = [](auto pair) { return std::get<0>(pair) * std::get<1>(pair); };
  expect_sum(views::zip(low | times(2), high) | stdv::transform(product), 600);
#ifndef __cpp_lib_ranges_zip // C++23's elements takes only the standard's own tuples
  expect_sum(views::zip(low, high | times(2)) | stdv::elements<1>, 200);
#else
  expect_sum(stdv::zip(low | times(2), high | stdv::reverse) | stdv::transform(product), 400);
  expect_sum(stdv::zip(stdv::iota(0, 4), low, high) | stdv::elements<2>, 100);
  const auto pairs = stdv::zip(low, high);
  dpl::sort(on_device(), pairs.begin(), pairs.end(), std::greater<>{});
  expect_same(memory.read(), {4, 3, 2, 1, 40, 30, 20, 10});
#endif
}

TEST_F(ViewIterators, AreWrittenThrough) {
  using entry = std::pair<int, int>;
  const device_array<entry> entries(on_device().queue(), {{3, 30}, {1, 10}, {2, 20}});
  const std::span<entry> all(entries.data(), 3);
  const auto keys = all | stdv::keys;
  const auto values = all | stdv::transform(&entry::second);
  dpl::copy(on_device(), keys.begin(), keys.end(), std::make_reverse_iterator(values.end()));
  dpl::sort(on_device(), keys.begin(), keys.end());
  EXPECT_EQ(entries.read(), (std::vector<entry>{{1, 2}, {2, 1}, {3, 3}}));
}

TEST_F(ViewIterators, AnAsynchronousCallOutlivesTheView) {
  const auto sum_after_its_end = [](auto make_view) {
    using view = decltype(make_view());
    std::atomic<bool> is_gone = false;
    const sycl::event gate =
        on_device().queue().submit([&](sycl::handler& commands) { commands.host_task([&] { is_gone.wait(false); }); });
    alignas(view) std::byte room[sizeof(view)];
    view* const made = ::new (room) view(make_view());
    const auto sum = dpl::experimental::reduce_async(on_device(), made->begin(), made->end(), 0, gate);
    std::destroy_at(made);
    explicit_bzero(room, sizeof room);
    is_gone = true;
    is_gone.notify_one();
    return sum.get();
  };
  const ints host{5, 6};
  EXPECT_EQ(sum_after_its_end([&] { return low | times(2) | times(3); }), 60);
  EXPECT_EQ(sum_after_its_end([&] { return host | times(2) | times(3); }), 66);
}

TEST_F(ViewIterators, TheHostEvaluatesViewsOfItsOwnContainers) {
  const std::vector<std::string> words{"7", "35"};
  EXPECT_EQ(bare_sum(words | stdv::transform([](const std::string& word) { return std::stoi(word); })), 42);
  ints host{1, 2};
  EXPECT_THAT(copies_of([&] { EXPECT_EQ(bare_sum(std::span(host) | times(2)), 6); }),
              ::testing::ElementsAre(::testing::HasSubstr("8 bytes to the device")));
  const std::vector<int, sycl::usm_allocator<int, sycl::usm::alloc::shared>> shared(3, 1, on_device().queue());
  expect_sum(shared | times(4), 12);
}

} // namespace
} // namespace falx::test
