#define FILE_NUMBER 2
#include "files.hpp"

int external_product(int left, int right) { return left * right; }

void run_other_private_kernels(sycl::queue& queue, int* out) { run_private_kernels(queue, out); }

void run_other_shared_kernel(sycl::queue& queue, int* out, int value) { run_shared_kernel(queue, out, value); }

int add_to_other_private_global(sycl::queue& queue, int amount) { return add_to_private_global(queue, amount); }

int external_private_global() { return private_global; }

sycl::ext::oneapi::experimental::device_global<int[2]> shared_global{5, 6};

void external_double_shared_global() {
  for (int& each : shared_global.get()) each *= 2;
}

void external_record_ranges(int* out) {
  const auto item = sycl::ext::oneapi::this_work_item::get_nd_item<1>();
  if (item.get_global_id(0) != 200) return;
  out[0] = static_cast<int>(item.get_global_range(0));
  out[1] = static_cast<int>(item.get_group_range(0));
}

void external_fail() { falx::kernel_error("from afar"); }
