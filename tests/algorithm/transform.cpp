#include "fixture.hpp"

namespace falx::test {
namespace {

struct increment {
  void operator()(auto& x) const { x = x + 1; }
};

struct seven {
  int operator()() const { return 7; }
};

TYPED_TEST(algorithms, ForEachFillAndGenerate) {
  this->for_each_size([&](const auto& exec, ints want) {
    auto data = this->make(want);
    const auto k = this->place_in(want);
    std::for_each(exec, data.begin(), data.end(), increment{});
    expect_same(dpl::ranges::for_each(exec, data, increment{}) - data.begin(), std::ssize(want));
    expect_same(dpl::for_each_n(exec, data.begin(), k, increment{}) - data.begin(), k);
    expect_same(dpl::for_each_n(exec, data.begin(), -1, increment{}) - data.begin(), 0);
    for (std::ptrdiff_t i = 0; i < std::ssize(want); ++i) want[i] += i < k ? 3 : 2;
    expect_same(as_ints(data), want);

    expect_same(dpl::fill_n(exec, data.begin(), k, {}) - data.begin(), k);
    dpl::generate(exec, data.begin() + k, data.end(), seven{});
    std::fill(std::fill_n(want.begin(), k, 0), want.end(), 7);
    expect_same(as_ints(data), want);

    dpl::ranges::fill(exec, data, {5});
    expect_same(dpl::generate_n(exec, data.begin(), k, seven{}) - data.begin(), k);
    std::fill(std::fill_n(want.begin(), k, 7), want.end(), 5);
    expect_same(as_ints(data), want);
  });
}

TYPED_TEST(algorithms, CopyMoveAndSwap) {
  this->for_each_size([&](const auto& exec, const ints& values) {
    auto in = this->make(values);
    auto out = this->make(this->random(values.size()));
    const ints other = as_ints(out);
    expect_same(dpl::ranges::swap_ranges(exec, in, out).in2 - out.begin(), std::ssize(values));
    expect_same(as_ints(out), values);
    expect_same(as_ints(out.begin(), dpl::copy(exec, in.begin(), in.end(), out.begin())), other);

    const auto k = this->place_in(values);
    auto few = this->make(ints(k));
    expect_same(dpl::ranges::copy(exec, in, few).in - in.begin(), k);
    expect_same(as_ints(few), as_ints(other.begin(), other.begin() + k));
    in = this->make(values);
    expect_same(as_ints(out.begin(), dpl::ranges::move(exec, in, out).out), values);
  });
}

TYPED_TEST(algorithms, Transform) {
  this->for_each_size([&](const auto& exec, const ints& a) {
    const ints b = this->random(a.size());
    auto x = this->make(a);
    auto y = this->make(b);
    auto out = this->make(b);
    ints want(a.size());
    std::transform(a.begin(), a.end(), want.begin(), tripled{});
    expect_same(as_ints(out.begin(), dpl::ranges::transform(exec, x, out, tripled{}).out), want);
    std::transform(a.begin(), a.end(), b.begin(), want.begin(), std::minus<int>{});
    expect_same(as_ints(out.begin(), dpl::ranges::transform(exec, x, y, out, std::minus<int>{}).out), want);

    const below small{this->one_of(a)};
    dpl::transform_if(exec, x.begin(), x.end(), out.begin(), tripled{}, small);
    dpl::transform_if(exec, x.begin(), x.end(), y.begin(), out.begin(), std::plus<int>{}, coarse_equal{});
    for (std::size_t i = 0; i < a.size(); ++i) {
      if (small(a[i])) want[i] = 3 * a[i];
      if (coarse_equal{}(a[i], b[i])) want[i] = a[i] + b[i];
    }
    expect_same(as_ints(out), want);
  });
}

TYPED_TEST(algorithms, Replace) {
  this->for_each_size([&](const auto& exec, ints want) {
    auto data = this->make(want);
    auto out = data;
    const int old = this->one_of(want);
    const below small{this->one_of(want) / 2};
    dpl::replace_copy(exec, data.begin(), data.end(), out.begin(), old, 10001);
    dpl::replace(exec, data.begin(), data.end(), old, 10001);
    std::replace(want.begin(), want.end(), old, 10001);
    expect_same(as_ints(data), want);
    expect_same(as_ints(out), want);

    dpl::ranges::replace_copy(exec, data, out, 10001, 10002);
    dpl::ranges::replace(exec, data, 10001, 10002);
    dpl::ranges::replace_copy_if(exec, out, out, small, -1);
    dpl::ranges::replace_if(exec, data, small, -1);
    std::replace(want.begin(), want.end(), 10001, 10002);
    std::replace_if(want.begin(), want.end(), small, -1);
    expect_same(as_ints(data), want);
    expect_same(as_ints(out), want);
  });
}

TYPED_TEST(algorithms, ReverseRotateAndShift) {
  this->for_each_size([&](const auto& exec, ints want) {
    auto data = this->make(want);
    const auto n = std::ssize(want);
    const auto k = this->place_in(want);
    const auto room = this->place_in(want);
    auto out = data;
    auto few = this->make(ints(room));

    expect_same(dpl::ranges::reverse_copy(exec, data, few).in2 - data.begin(), n - room);
    dpl::ranges::reverse(exec, data);
    std::reverse(want.begin(), want.end());
    expect_same(as_ints(data), want);
    expect_same(as_ints(few), as_ints(want.begin(), want.begin() + room));

    dpl::rotate_copy(exec, data.begin(), data.begin() + k, data.end(), out.begin());
    const auto copied = dpl::ranges::rotate_copy(exec, data, data.begin() + k, few);
    expect_same(copied.in1 - data.begin(), std::min(n, k + room));
    expect_same(copied.in2 - data.begin(), std::max<std::ptrdiff_t>(0, k + room - n));
    expect_same(dpl::ranges::rotate(exec, data, data.begin() + k).begin() - data.begin(), n - k);
    std::rotate(want.begin(), want.begin() + k, want.end());
    expect_same(as_ints(data), want);
    expect_same(as_ints(out), want);
    expect_same(as_ints(few), as_ints(want.begin(), want.begin() + room));

    const auto left = dpl::ranges::shift_left(exec, data, k);
    expect_same(as_ints(left.begin(), left.end()), as_ints(want.begin() + k, want.end()));
    const auto right = dpl::ranges::shift_right(exec, out, k);
    expect_same(as_ints(right.begin(), right.end()), as_ints(want.begin(), want.end() - k));
  });
}

TYPED_TEST(algorithms, UninitializedMemory) {
  using T = typename TypeParam::element;
  this->for_each_size([&](const auto& exec, const ints& values) {
    auto in = this->make(values);
    const std::span<T> raw(std::allocator<T>().allocate(values.size()), values.size());
    const auto expect_and_destroy = [&](const ints& want) {
      expect_same(as_ints(raw.begin(), raw.end()), want);
      dpl::ranges::destroy(exec, raw);
    };
    dpl::ranges::uninitialized_copy(exec, in, raw);
    expect_and_destroy(values);
    dpl::ranges::uninitialized_move(exec, in, raw);
    expect_and_destroy(values);
    dpl::uninitialized_fill(exec, raw.begin(), raw.end(), 9);
    expect_and_destroy(ints(raw.size(), 9));
    dpl::ranges::uninitialized_fill(exec, raw, 8);
    expect_and_destroy(ints(raw.size(), 8));
    dpl::uninitialized_value_construct(exec, raw.begin(), raw.end());
    expect_and_destroy(ints(raw.size()));
    dpl::uninitialized_default_construct(exec, raw.begin(), raw.end());
    expect_same(tracked::alive, std::is_class_v<T> ? 2 * std::ssize(raw) : 0);
    dpl::destroy(exec, raw.begin(), raw.end());
    std::allocator<T>().deallocate(raw.data(), raw.size());
  });
}

} // namespace
} // namespace falx::test
