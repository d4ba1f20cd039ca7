// What the files of the test driver_files share.
#pragma once

#include <sycl/sycl.hpp>

/// Defined in a static library, in a file that has a kernel of its own.
SYCL_EXTERNAL int external_square(int value);
extern "C" SYCL_EXTERNAL int external_sum_of_squares(const int* values, int count);
void run_library_kernels(sycl::queue& queue, int* out);

/// Defined in other_file.cpp, and called from the library.
SYCL_EXTERNAL int external_product(int left, int right);

/// Defined in other_file.cpp.
extern sycl::ext::oneapi::experimental::device_global<int[2]> shared_global;
void SYCL_EXTERNAL external_double_shared_global();
SYCL_EXTERNAL extern "C" int external_private_global();
extern SYCL_EXTERNAL void external_record_ranges(int* out);
SYCL_EXTERNAL void external_fail();

/// Each runs in other_file.cpp.
int add_to_other_private_global(sycl::queue& queue, int amount);
void run_other_private_kernels(sycl::queue& queue, int* out);
void run_other_shared_kernel(sycl::queue& queue, int* out, int value);

/// Every file that calls this has a copy of its kernel, and the linker keeps the function from one of them.
[[gnu::noinline]] inline void run_shared_kernel(sycl::queue& queue, int* out, int value) {
  queue.single_task([=] { *out = value + 1; });
}

namespace {

/// The kernels of this function have the same symbols in every file, and a meaning of their own in each.
constexpr int file_number = FILE_NUMBER;

sycl::ext::oneapi::experimental::device_global<int> private_global{file_number};

[[maybe_unused]] int add_to_private_global(sycl::queue& queue, int amount) {
  int sum = 0;
  queue.copy(private_global, &sum, 1, 0, queue.single_task([=] { private_global += amount; })).wait();
  return sum;
}

struct private_functor {
  int* out;
  void operator()() const { *out = 10 * file_number; }
};

void run_private_kernels(sycl::queue& queue, int* out) {
  queue.single_task(private_functor{out});
  queue.single_task([=] { out[1] = 100 * file_number; });
  queue.single_task<class private_name>([=] { out[2] = 1000 * file_number; });
}

} // namespace
