#include "fixture.hpp"

namespace falx::test {
namespace {

/// The index of the element that is the first too many for `room`, of those that `keeps`.
template <class Keeps> std::ptrdiff_t first_without_room(std::size_t n, std::size_t room, Keeps keeps) {
  std::size_t i = 0;
  for (std::size_t kept = 0; i < n && !(keeps(i) && kept++ == room);) ++i;
  return static_cast<std::ptrdiff_t>(i);
}

TYPED_TEST(algorithms, CopyIfAndRemove) {
  this->for_each_size([&](const auto& exec, const ints& v) {
    auto data = this->make(v);
    for (const below test : {below{0}, below{this->one_of(v)}, below{10001}}) {
      ints want = output_of([&](auto out) { std::copy_if(v.begin(), v.end(), out, test); });
      auto out = this->make(ints(want.size()));
      expect_same(as_ints(out.begin(), std::copy_if(exec, data.begin(), data.end(), out.begin(), test)), want);

      want.resize(this->up_to(want.size()));
      out = this->make(ints(want.size()));
      const auto stop = dpl::ranges::copy_if(exec, data, out, test);
      expect_same(as_ints(out.begin(), stop.out), want);
      expect_same(stop.in - data.begin(),
                  first_without_room(v.size(), want.size(), [&](std::size_t i) { return test(v[i]); }));
    }

    const int unwanted = this->one_of(v);
    const ints want = output_of([&](auto out) { std::remove_copy(v.begin(), v.end(), out, unwanted); });
    auto out = data;
    expect_same(as_ints(out.begin(), dpl::remove_copy(exec, data.begin(), data.end(), out.begin(), unwanted)), want);
    expect_same(as_ints(out.begin(), dpl::ranges::remove_copy(exec, data, out, unwanted).out), want);
    out = data;
    expect_same(as_ints(out.begin(), dpl::remove(exec, out.begin(), out.end(), unwanted)), want);
    expect_same(as_ints(data.begin(), dpl::ranges::remove(exec, data, unwanted).begin()), want);
  });
}

TYPED_TEST(algorithms, Unique) {
  this->for_each_size([&](const auto& exec, const ints& v) {
    auto data = this->make(v);
    const coarse_equal same;
    const ints want = output_of([&](auto out) { std::unique_copy(v.begin(), v.end(), out, same); });
    for (const std::size_t room : {want.size(), this->up_to(want.size())}) {
      auto out = this->make(ints(room));
      const auto stop = dpl::ranges::unique_copy(exec, data, out, same);
      expect_same(as_ints(out.begin(), stop.out), as_ints(want.data(), want.data() + room));
      expect_same(stop.in - data.begin(),
                  first_without_room(v.size(), room, [&](std::size_t i) { return i == 0 || !same(v[i - 1], v[i]); }));
    }
    expect_same(as_ints(data.begin(), dpl::ranges::unique(exec, data, same).begin()), want);
  });
}

TYPED_TEST(algorithms, Partition) {
  this->for_each_size([&](const auto& exec, ints want) {
    auto data = this->make(want);
    auto unstable = data;
    const below test{this->one_of(want)};
    const ints before = want;
    const auto middle = std::stable_partition(want.begin(), want.end(), test);

    auto yes = this->make(ints(middle - want.begin()));
    auto no = this->make(ints(want.end() - middle));
    const auto stop = dpl::ranges::partition_copy(exec, data, yes, no, test);
    expect_same(as_ints(yes.begin(), stop.out1), as_ints(want.begin(), middle));
    expect_same(as_ints(no.begin(), stop.out2), as_ints(middle, want.end()));
    no.resize(no.size() / 2);
    expect_same(dpl::ranges::partition_copy(exec, data, yes, no, test).in - data.begin(),
                first_without_room(want.size(), no.size(), [&](std::size_t i) { return !test(before[i]); }));

    expect_same(dpl::ranges::stable_partition(exec, data, test).begin() - data.begin(), middle - want.begin());
    expect_same(as_ints(data), want);

    expect_same(dpl::ranges::partition(exec, unstable, test).begin() - unstable.begin(), middle - want.begin());
    ints got = as_ints(unstable);
    expect_same(std::is_partitioned(got.begin(), got.end(), test), true);
    std::sort(got.begin(), got.end());
    std::sort(want.begin(), want.end());
    expect_same(got, want);
  });
}

} // namespace
} // namespace falx::test
