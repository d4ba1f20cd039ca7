#include "fixture.hpp"

namespace falx::test {
namespace {

/// What a serial algorithm writes into `room`, and where it stops.
struct serial_result {
  ints output;
  std::ptrdiff_t first = 0;
  std::ptrdiff_t second = 0;
};

/// The flags say which elements are written: those of `a` alone, those of `b` alone, and those of `a` that `b` has too.
serial_result serial_set(const ints& a, const ints& b, std::size_t room, bool a_alone, bool b_alone, bool shared) {
  serial_result r;
  while ((r.first < std::ssize(a) && (a_alone || r.second < std::ssize(b))) || (r.second < std::ssize(b) && b_alone)) {
    const bool in_a = r.second == std::ssize(b) || (r.first < std::ssize(a) && !coarse_less{}(b[r.second], a[r.first]));
    const bool in_b = r.first == std::ssize(a) || (r.second < std::ssize(b) && !coarse_less{}(a[r.first], b[r.second]));
    if (in_a && in_b ? shared : (in_a ? a_alone : b_alone)) {
      if (r.output.size() == room) break;
      r.output.push_back(in_a ? a[r.first] : b[r.second]);
    }
    r.first += in_a ? 1 : 0;
    r.second += in_b ? 1 : 0;
  }
  return r;
}

std::pair<ints, ints> sorted_halves(ints values, std::ptrdiff_t middle) {
  std::stable_sort(values.begin(), values.begin() + middle, coarse_less{});
  std::stable_sort(values.begin() + middle, values.end(), coarse_less{});
  return {as_ints(values.begin(), values.begin() + middle), as_ints(values.begin() + middle, values.end())};
}

TYPED_TEST(algorithms, Merge) {
  this->for_each_size([&](const auto& exec, const ints& v) {
    const auto halves = sorted_halves(v, this->place_in(v));
    const ints& a = halves.first;
    const ints& b = halves.second;
    const coarse_less less;
    const ints want = output_of([&](auto out) { std::merge(a.begin(), a.end(), b.begin(), b.end(), out, less); });
    auto x = this->make(a);
    auto y = this->make(b);
    auto out = this->make(v);
    expect_same(as_ints(out.begin(), std::merge(exec, x.begin(), x.end(), y.begin(), y.end(), out.begin(), less)),
                want);

    std::vector<short> narrow(b.begin(), b.end()); // another type takes another path
    out = this->make(ints(this->up_to(v.size())));
    const auto stop = dpl::ranges::merge(exec, x, narrow, out, less);
    expect_same(as_ints(out.begin(), stop.out), as_ints(want.data(), want.data() + out.size()));
    expect_same((stop.in1 - x.begin()) + (stop.in2 - narrow.begin()), std::ssize(out));

    x.insert(x.end(), y.begin(), y.end());
    dpl::ranges::inplace_merge(exec, x, x.begin() + std::ssize(a), less);
    expect_same(as_ints(x), want);
  });
}

TYPED_TEST(algorithms, SetOperations) {
  this->for_each_size([&](const auto& exec, const ints& v) {
    const auto halves = sorted_halves(v, this->place_in(v));
    const ints& a = halves.first;
    const ints& b = halves.second;
    const coarse_less less;
    auto x = this->make(a);
    auto y = this->make(b);
    auto out = this->make(v);
    const auto expect = [&](auto end, auto standard, auto range_form, bool a_alone, bool b_alone, bool shared) {
      const ints want = output_of([&](auto to) { standard(a, b, to, less); });
      expect_same(as_ints(out.begin(), end), want);
      const std::size_t room = this->up_to(1) == 0 ? want.size() : this->up_to(want.size());
      const serial_result serial = serial_set(a, b, room, a_alone, b_alone, shared);
      auto few = this->make(ints(room));
      const auto stop = range_form(exec, x, y, few, less);
      expect_same(as_ints(few.begin(), stop.out), serial.output);
      expect_same(stop.in1 - x.begin(), serial.first);
      expect_same(stop.in2 - y.begin(), serial.second);
    };
    expect(dpl::set_union(exec, x.begin(), x.end(), y.begin(), y.end(), out.begin(), less), std::ranges::set_union,
           dpl::ranges::set_union, true, true, true);
    expect(dpl::set_intersection(exec, x.begin(), x.end(), y.begin(), y.end(), out.begin(), less),
           std::ranges::set_intersection, dpl::ranges::set_intersection, false, false, true);
    expect(dpl::set_difference(exec, x.begin(), x.end(), y.begin(), y.end(), out.begin(), less),
           std::ranges::set_difference, dpl::ranges::set_difference, true, false, false);
    expect(dpl::set_symmetric_difference(exec, x.begin(), x.end(), y.begin(), y.end(), out.begin(), less),
           std::ranges::set_symmetric_difference, dpl::ranges::set_symmetric_difference, true, true, false);

    expect_same(dpl::includes(exec, x.begin(), x.end(), y.begin(), y.end(), less), std::ranges::includes(a, b, less));
    y = this->make(output_of([&](auto to) { std::copy_if(a.begin(), a.end(), to, [](int e) { return e % 3 == 0; }); }));
    expect_same(dpl::ranges::includes(exec, x, y, less), true);
  });
}

TEST(SetOperations, AnOutputThatIsTooShortIsRefused) {
  const device_array<int> a(on_device().queue(), {1, 2, 3});
  const device_array<int> b(on_device().queue(), {3, 4});
  const device_array<int> out(on_device().queue(), 4);
  expect_same(dpl::set_union(on_device(), a.begin(), a.end(), b.begin(), b.end(), out.begin()) - out.begin(), 4);
  EXPECT_TRUE(throws(sycl::errc::invalid, {"dpl::set_union", "4 elements", "room for 3"},
                     [&] { dpl::set_union(on_device(), a.begin(), a.end(), b.begin(), b.end(), out.begin() + 1); }));
}

} // namespace
} // namespace falx::test
