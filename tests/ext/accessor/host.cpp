// Tagged accessors with no queue and no device.
#include "support/support.hpp"

#include <falx/accessor.hpp>

#include <numeric>

namespace {

/// Shaped like std::mdspan of two dimensions.
template <bool RowMajor> struct matrix_span {
  struct mapping_type {
    std::size_t rows = 0;
    std::size_t columns = 0;

    static constexpr bool is_always_exhaustive() { return true; }
    constexpr std::size_t stride(std::size_t d) const {
      return RowMajor ? (d == 0 ? columns : 1) : (d == 0 ? 1 : rows);
    }
  };

  int* data;
  mapping_type mapping;

  static constexpr std::size_t rank() { return 2; }
  int* const& data_handle() const { return data; }
  std::size_t extent(std::size_t d) const { return d == 0 ? mapping.rows : mapping.columns; }
  std::size_t stride(std::size_t d) const { return mapping.stride(d); }
};

struct image {
  std::array<int, 6> pixels{0, 1, 2, 3, 4, 5};
};

struct doubled {};

std::vector<int> count_to(std::size_t size) {
  std::vector<int> values(size);
  std::iota(values.begin(), values.end(), 0);
  return values;
}

} // namespace

template <> struct falx::memory_traits<image> {
  static auto view(auto& picture) { return falx::dense(picture.pixels.data(), {2, 3}); }
};

template <> struct falx::mode_traits<doubled> {
  template <class T> static T access(const T* element) { return 2 * *element; }
};

namespace {

TEST(TaggedOnHost, ReadsAndWritesContainers) {
  std::vector<int> values = count_to(4);
  int plain[2] = {7, 8};
  falx::write_access(values)[1] = falx::read_access(plain)(1);
  falx::access(std::span(values))[sycl::id{2}] += 10;
  EXPECT_EQ(values, (std::vector{0, 8, 12, 3}));
  EXPECT_EQ(falx::access(values).size(), 4U);
}

TEST(TaggedOnHost, IndexesAnyNumberOfDimensions) {
  std::vector<int> values = count_to(120);
  const auto box = falx::read_access(falx::dense(values.data(), {2, 3, 4, 5})).with_index<int>();
  EXPECT_EQ(box(1, 2, 3, 4), 119);
  EXPECT_EQ(box[1][0][2][3], 73);
  EXPECT_EQ((box[{0, 1, 1, 1}]), 26);
  EXPECT_EQ((box[1][sycl::id{1, 1, 1}]), 86);
  const auto part = box.subview({1, 1, 1, 1}, {1, 2, 2, 2});
  EXPECT_EQ(part(0, 1, 1, 1), 112);
  EXPECT_EQ(part.size(), 8U);
}

TEST(TaggedOnHost, PitchesAreInBytes) {
  std::vector<int> values = count_to(12);
  EXPECT_EQ(falx::access(falx::pitched(values.data(), {3, 2}, {16}))(2, 1), 9);
  EXPECT_EQ(falx::access(values.data(), sycl::range{3, 2}, std::array<std::size_t, 1>{12})(2, 1), 7);
  EXPECT_EQ(falx::access(values.data(), 12)[11], 11);
  EXPECT_TRUE(falx::test::throws(sycl::errc::kernel, {"pitch is 4", "at least 16"},
                                 [&] { falx::pitched(values.data(), {3, 4}, {4}); }));
}

TEST(TaggedOnHost, AnIndexTypeMustHoldTheExtents) {
  std::vector<int> values(300);
  EXPECT_TRUE(
      falx::test::throws(sycl::errc::kernel, {"index type"}, [&] { falx::access(values).with_index<std::uint8_t>(); }));
}

TEST(TaggedOnHost, FollowsAnMdspansLayout) {
  std::vector<int> values = count_to(6);
  const falx::buffer_accessor<int, 2> by_rows = falx::access(matrix_span<true>{values.data(), {2, 3}});
  const auto by_columns = falx::access(matrix_span<false>{values.data(), {2, 3}});
  EXPECT_EQ(by_rows(1, 1), 4);
  EXPECT_EQ(by_columns(1, 1), 3);
  EXPECT_EQ(by_columns[0][2], 4);
}

TEST(TaggedOnHost, UsersAddModesAndMemoryObjects) {
  const image picture;
  const auto twice = falx::access_with<doubled, falx::modes::read>(picture);
  EXPECT_EQ(twice(1, 2), 10);
  EXPECT_EQ(falx::read_access(twice)(1, 2), 5);
}

} // namespace
