// Counts the copies that FALX_LOG=copies prints.
#include "copies.hpp"

#include <falx/views.hpp>

#include <cstdlib>
#include <deque>
#include <ranges>
#include <string>

namespace falx::test {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

/// A library's iterator over every second int. `Base` may carry the line that passes it directly.
template <class Base> struct strided : Base, detail::algo::iterator_facade<strided<Base>, int, int&> {
  explicit strided(int* first = nullptr) : place(first) {}
  int& operator[](std::ptrdiff_t n) const { return place[2 * n]; }
  strided& operator+=(std::ptrdiff_t n) { return *this = strided(place + 2 * n); }
  std::ptrdiff_t operator-(const strided& other) const { return (place - other.place) / 2; }
  int* place;
};

struct unknown {};
struct declared {
  using is_passed_directly = std::true_type;
};

TEST(Staging, DeviceDataIsNeverCopied) {
  const auto& exec = on_device();
  const device_array<int> memory(exec.queue(), 100, 1);
  const std::span<int> all(memory.data(), memory.size());
  const std::vector<int, sycl::usm_allocator<int, sycl::usm::alloc::shared>> shared(10, 1, exec.queue());
  const auto direct = dpl::make_direct_iterator(strided<unknown>(all.data()));
  const strided<declared> own(all.data());
  const auto sums =
      views::zip(all, all) | std::views::transform([](auto pair) { return std::get<0>(pair) + std::get<1>(pair); });
  EXPECT_THAT(copies_of([&] {
                expect_same(dpl::reduce(exec, all.begin(), all.end()), 100);
                expect_same(dpl::reduce(exec, shared.begin(), shared.end()), 10);
                expect_same(dpl::reduce(exec, direct, direct + 50), 50);
                expect_same(dpl::reduce(exec, own, own + 50), 50);
                expect_same(dpl::ranges::reduce(exec, sums), 200);
                expect_same(dpl::ranges::reduce(exec, std::views::iota(0, 5)), 10);
              }),
              IsEmpty());
}

/// A library's view, whose iterators nothing is known of.
struct even_places : std::ranges::view_base {
  explicit even_places(std::span<int> all) : data(all) {}
  strided<unknown> begin() const { return strided<unknown>(data.data()); }
  strided<unknown> end() const { return begin() + std::ssize(data) / 2; }
  std::span<int> data;
};

TEST(Staging, AUsersViewGoesIntoTheKernel) {
  const device_array<int> memory(on_device().queue(), {1, 10, 2, 20});
  const std::span<int> all(memory.data(), memory.size());
  EXPECT_THAT(copies_of([&] {
                expect_same(dpl::ranges::reduce(on_device(), even_places(all)), 3);
#ifdef __cpp_lib_ranges_zip
                const auto pairs = std::views::zip(all.first(2), all.last(2));
                dpl::ranges::sort(on_device(), pairs, std::ranges::greater{});
                expect_same(memory.read(), {10, 1, 20, 2});
#endif
              }),
              IsEmpty());
}

TEST(Staging, HostArraysAreCopiedOnceAndOnlyAsNeeded) {
  const auto& exec = on_device();
  ints in{5, 1, 7, 2};
  ints out(4, -1);
  EXPECT_THAT(copies_of([&] { expect_same(dpl::reduce(exec, in.data(), in.data() + 4), 15); }),
              ElementsAre(HasSubstr("dpl::reduce copies 16 bytes to the device for int")));
  EXPECT_THAT(copies_of([&] { dpl::fill(exec, out.begin() + 1, out.end(), 9); }),
              ElementsAre(HasSubstr("12 bytes from the device")));
  EXPECT_THAT(copies_of([&] { dpl::reverse(exec, in.begin(), in.end()); }),
              ElementsAre(HasSubstr("16 bytes to the device"), HasSubstr("16 bytes from the device")));
  EXPECT_THAT(copies_of([&] { dpl::partition_copy(exec, in.begin(), in.end(), out.begin(), out.rbegin(), below{2}); }),
              ElementsAre(HasSubstr("16 bytes to"), HasSubstr("12 bytes from"), HasSubstr("4 bytes from")));
  expect_same(out, {1, 5, 7, 2});
}

TEST(Staging, UnknownIteratorsAreWalkedOnTheHost) {
  std::deque<int> values{1, 2, 3, 4, 5};
  const ints in{1, 9, 0};
  EXPECT_THAT(copies_of([&] { dpl::copy_if(on_device(), in.begin(), in.end(), values.rbegin(), below{2}); }),
              ::testing::Contains(::testing::AllOf(HasSubstr("8 bytes out, one element"), HasSubstr("eque"))));
  dpl::reverse(on_device(), values.begin(), values.end());
  expect_same(as_ints(values.begin(), values.end()), {1, 0, 3, 2, 1});
}

TEST(Staging, WhatWouldFaultIsRefused) {
  const auto& exec = on_device();
  ints host(4, 1);
  const auto direct = dpl::make_direct_iterator(host.begin());
  EXPECT_TRUE(throws(sycl::errc::invalid, {"dpl::reduce", "0x", "malloc_device"},
                     [&] { dpl::reduce(exec, direct, direct + 4); }));
  EXPECT_TRUE(throws(sycl::errc::invalid, {"transform_view", "not USM"},
                     [&] { dpl::ranges::reduce(exec, std::span(host) | std::views::transform(tripled{})); }));
  const auto permuted = dpl::make_permutation_iterator(host.begin(), tripled{});
  EXPECT_TRUE(throws(sycl::errc::invalid, {"not USM"}, [&] { dpl::fill(exec, permuted, permuted + 2, 0); }));
  expect_same(host, ints(4, 1));

  const device_array<int> memory(exec.queue(), 4, 1);
  const strided<unknown> undeclared(memory.data());
  EXPECT_TRUE(throws(sycl::errc::invalid, {"strided", "direct_iterator"},
                     [&] { dpl::reduce(exec, undeclared, undeclared + 2); }));
  EXPECT_TRUE(throws(sycl::errc::invalid, {"strided", "direct_iterator"},
                     [&] { dpl::copy_if(exec, host.begin(), host.begin() + 2, undeclared, below{2}); }));
  const auto view = std::span(memory.data(), 4) | std::views::transform(+[](int x) { return x; });
  EXPECT_TRUE(throws(sycl::errc::invalid, {"device memory"}, [&] { dpl::reduce(exec, view.begin(), view.end()); }));
}

} // namespace
} // namespace falx::test
