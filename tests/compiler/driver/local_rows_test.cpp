// Local arrays with aligned rows run another version of a GPU kernel than the others do.
#include <support/support.hpp>

namespace {

/// Each item sums four neighbours in the mirrored row of two local arrays.
template <class T> void expect_sums_of_rows(std::size_t first_width, std::size_t second_width) {
  constexpr std::size_t rows = 8;
  sycl::queue queue = falx::test::make_queue();
  falx::test::device_array<int> sums(queue, rows, 0);
  queue.submit([&](sycl::handler& commands) {
    const sycl::local_accessor<char, 1> odd(3, commands);
    const sycl::local_accessor<T, 2> first({rows, first_width}, commands);
    const sycl::local_accessor<T, 3> second({2, rows, second_width}, commands);
    commands.parallel_for(sycl::nd_range<1>(rows, rows), [=, sums = sums.data()](sycl::nd_item<1> item) {
      const std::size_t row = item.get_local_id(0);
      // Iterators do not go through the subscripts.
      for (std::size_t k = 0; k < first_width; ++k) first.begin()[row * first_width + k] = T(10 * row + k);
      for (std::size_t k = 0; k < second_width; ++k) second.begin()[(rows + row) * second_width + k] = T(row);
      if (row == 0) odd[2] = 1;
      sycl::group_barrier(item.get_group());
      int sum = odd[2];
      for (std::size_t k = 0; k < 4; ++k) sum += static_cast<int>(first[7 - row][k] + second[1][7 - row][k]);
      sums[row] = sum;
    });
  });
  EXPECT_EQ(sums.read(), (std::vector{315, 271, 227, 183, 139, 95, 51, 7})) << first_width << ", " << second_width;
}

TEST(LocalRows, EveryWidthGivesTheSameSums) {
  for (const std::size_t first : {4, 5, 6, 8, 16, 17})
    for (const std::size_t second : {4, 7, 16}) {
      expect_sums_of_rows<float>(first, second);
      expect_sums_of_rows<short>(first, second);
    }
}

} // namespace
