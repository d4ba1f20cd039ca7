#define FILE_NUMBER 2
#include "files.hpp"

int external_product(int left, int right) { return left * right; }

void run_other_private_kernels(sycl::queue& queue, int* out) { run_private_kernels(queue, out); }

void run_other_shared_kernel(sycl::queue& queue, int* out, int value) { run_shared_kernel(queue, out, value); }
