#define FILE_NUMBER 3
#include "files.hpp"

int external_square(int value) { return external_product(value, value); }

int external_sum_of_squares(const int* values, int count) {
  int sum = 0;
  for (int i = 0; i < count; ++i) sum += external_square(values[i]);
  return sum;
}

void run_library_kernels(sycl::queue& queue, int* out) { run_private_kernels(queue, out); }
