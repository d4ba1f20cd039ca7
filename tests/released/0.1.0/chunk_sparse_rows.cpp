// The product of a sparse matrix and a vector. Rows this short would leave most of a sub-group idle, so each gets a
// chunk of eight items.
#include <sycl/sycl.hpp>

#include <cstdio>
#include <vector>

struct entry {
  int column;
  float value;
};

int main() {
  constexpr int rows = 4096;
  constexpr std::size_t items_per_row = 8;
  std::vector<int> row_starts{0};
  std::vector<entry> entries;
  std::vector<float> x(rows);
  std::vector<float> expected(rows);
  for (int row = 0; row < rows; ++row) x[row] = static_cast<float>(row % 7);
  for (int row = 0; row < rows; ++row) {
    for (int k = 0; k < row % 20; ++k) {
      entries.push_back({(row + (37 * k)) % rows, static_cast<float>(k - 5)});
      expected[row] += entries.back().value * x[entries.back().column];
    }
    row_starts.push_back(static_cast<int>(entries.size()));
  }

  sycl::queue queue{sycl::property::queue::in_order{}};
  const auto upload = [&]<class T>(const std::vector<T>& values) {
    T* copy = sycl::malloc_device<T>(values.size(), queue);
    queue.copy(values.data(), copy, values.size());
    return copy;
  };
  int* starts = upload(row_starts);
  entry* matrix = upload(entries);
  float* in = upload(x);
  auto* out = sycl::malloc_device<float>(rows, queue);

  queue.parallel_for(sycl::nd_range<1>{rows * items_per_row, 128}, [=](sycl::nd_item<1> item) {
    const auto team = sycl::ext::oneapi::experimental::chunked_partition<items_per_row>(item.get_sub_group());
    const std::size_t row = item.get_global_id(0) / items_per_row;
    float sum = 0;
    for (int k = starts[row] + static_cast<int>(team.get_local_linear_id()); k < starts[row + 1]; k += items_per_row)
      sum += matrix[k].value * in[matrix[k].column];
    sum = sycl::reduce_over_group(team, sum, sycl::plus<>{});
    if (team.leader()) out[row] = sum;
  });

  std::vector<float> y(rows);
  queue.copy(out, y.data(), rows).wait();
  for (void* memory : std::initializer_list<void*>{starts, matrix, in, out}) sycl::free(memory, queue);
  std::printf("Sparse product %s: %zu entries\n", y == expected ? "ok" : "WRONG", entries.size());
  return y == expected ? 0 : 1;
}
