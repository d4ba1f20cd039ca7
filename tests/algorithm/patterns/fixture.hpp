// Runs the GPU's patterns as grids on the default device, so that a machine without a GPU tests their logic too.
#pragma once

#include <falx/algorithm/gpu/tuning.hpp>
#include <falx/algorithm/pattern.hpp>
#include <falx/target/launch.hpp>

#include <gtest/gtest.h>

#include <algorithm>
#include <cstddef>
#include <initializer_list>
#include <memory>
#include <random>
#include <set>
#include <vector>

namespace falx::test {

using detail::gpu::tile_shape;

/// The shapes that users get.
struct real_tiles : detail::gpu::tuning<0> {
  template <class Body>
  static detail::kernel_launch make_launch(const detail::device& where, const detail::grid<1>& shape,
                                           const Body& body) {
    return detail::make_grid_launch<Body>(where, shape, body);
  }
};

/// Shapes that make many tiles of few elements.
struct tiny_tiles : real_tiles {
  static constexpr tile_shape scan(std::size_t) { return {64, 3, 1, 2}; }
  static constexpr tile_shape compact(std::size_t) { return {64, 3, 1, 2}; }
  static constexpr tile_shape merge(std::size_t) { return {64, 3, 2, 2}; }
  static constexpr tile_shape tile_sort(std::size_t) { return {128, 3, 1, 2}; }
  static constexpr tile_shape short_merge(std::size_t bytes) { return merge(bytes); }
  static constexpr tile_shape short_tile_sort(std::size_t bytes) { return tile_sort(bytes); }
  static constexpr tile_shape set_operation(std::size_t) { return {64, 3, 2, 2}; }
  static constexpr std::size_t selection_samples = 256;
  static constexpr std::size_t largest_selection_by_sort = 300;
  static constexpr tile_shape digit_count(std::size_t) { return {64, 3, 1, 2}; }
  static constexpr tile_shape radix_pass(std::size_t) { return {256, 2, 1, 2}; }
  static constexpr tile_shape short_radix_pass(std::size_t registers) { return radix_pass(registers); }
};

/// Sizes on and beside the end of a row, a thread's run, a warp's slice, and each of these numbers of tiles.
inline std::set<std::size_t> sizes_around(tile_shape shape, std::initializer_list<std::size_t> tile_counts) {
  std::vector<std::size_t> edges{1, shape.items, detail::sub_group_size, shape.slice(), shape.size() + shape.slice()};
  for (const std::size_t tiles : tile_counts) edges.push_back(tiles * shape.size());
  std::set<std::size_t> sizes;
  for (const std::size_t edge : edges) sizes.insert({edge - 1, edge, edge + 1});
  return sizes;
}

class gpu_pattern : public ::testing::Test {
protected:
  static const detail::device& default_device() {
    const auto score = [](const detail::device* each) { return detail::default_score(*each, detail::file_formats); };
    return **std::ranges::max_element(detail::visible_devices(), {}, score);
  }

  template <class Make> auto generate(std::size_t count, Make make) {
    std::vector<decltype(make(random()))> values;
    values.reserve(count);
    while (values.size() < count) values.push_back(make(random()));
    return values;
  }

  /// A copy on the device, `offset` elements beyond an aligned address, between guards that download() checks.
  template <class T> T* upload(const std::vector<T>& values, std::size_t offset = 0) {
    const std::size_t bytes = (offset + values.size()) * sizeof(T) + 2 * guard_bytes;
    auto* memory = context.temporary<std::byte>(bytes);
    context.submit(detail::fill_action{memory, {guard}, bytes});
    T* first = reinterpret_cast<T*>(memory + guard_bytes) + offset;
    context.submit(detail::copy_action{first, values.data(), values.size() * sizeof(T)});
    context.wait();
    return first;
  }

  /// The first `count` elements of an uploaded array, outside which nothing may have been written.
  template <class T> std::vector<T> download(const T* first, std::size_t count) {
    std::vector<std::byte> bytes(count * sizeof(T) + 2 * guard_bytes);
    const std::byte* memory = reinterpret_cast<const std::byte*>(first) - guard_bytes;
    context.submit(detail::copy_action{bytes.data(), memory, bytes.size()});
    context.wait();
    EXPECT_EQ(std::count(bytes.begin(), bytes.begin() + guard_bytes, guard), guard_bytes);
    EXPECT_EQ(std::count(bytes.end() - guard_bytes, bytes.end(), guard), guard_bytes);
    const T* values = reinterpret_cast<const T*>(bytes.data() + guard_bytes);
    return {values, values + count};
  }

  /// An array for `count` results.
  template <class T> T* blank(std::size_t count, std::size_t offset = 0) {
    return reinterpret_cast<T*>(upload(std::vector<std::byte>(count * sizeof(T), guard), offset * sizeof(T)));
  }

  template <class T>::testing::AssertionResult holds(const T* first, const std::vector<T>& expected) {
    const std::vector<T> found = download(first, expected.size());
    const auto differs = std::mismatch(found.begin(), found.end(), expected.begin()).first;
    if (differs == found.end()) return ::testing::AssertionSuccess();
    return ::testing::AssertionFailure() << "element " << differs - found.begin() << " of " << found.size();
  }

  /// Whether `run(count)` fails for want of memory when given more elements than any device holds.
  template <class Run> bool runs_out_of_memory(Run run) {
    try {
      run(std::size_t{1} << 50);
    } catch (const sycl::exception& error) {
      return error.code() == sycl::errc::memory_allocation;
    }
    return false;
  }

  static constexpr std::ptrdiff_t guard_bytes = 128;
  static constexpr std::byte guard{0xA5};

  std::mt19937_64 random{2020};
  std::shared_ptr<detail::command_queue> queue = detail::make_queue(default_device(), {true, false, {}});
  detail::pattern_context context{default_device(), *queue};
};

/// A source and a sink that are not pointers.
template <class T> struct indirect {
  T* first;

  T operator()(std::size_t i) const { return first[i]; }
  void operator()(std::size_t i, const T& value) const { first[i] = value; }
};

} // namespace falx::test
