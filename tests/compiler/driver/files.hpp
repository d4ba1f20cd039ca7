// What the files of the test driver_files share.
#pragma once

#include <sycl/sycl.hpp>

/// Defined in a static library, in a file that has a kernel of its own.
SYCL_EXTERNAL int external_square(int value);
extern "C" SYCL_EXTERNAL int external_sum_of_squares(const int* values, int count);
void run_library_kernels(sycl::queue& queue, int* out);

/// Defined in other_file.cpp, and called from the library.
SYCL_EXTERNAL int external_product(int left, int right);

/// Each runs in other_file.cpp.
void run_other_private_kernels(sycl::queue& queue, int* out);
void run_other_shared_kernel(sycl::queue& queue, int* out, int value);

/// Every file that calls this has a copy of its kernel, and the linker keeps the function from one of them.
[[gnu::noinline]] inline void run_shared_kernel(sycl::queue& queue, int* out, int value) {
  queue.single_task([=] { *out = value + 1; });
}

namespace {

/// The kernels of this function have the same symbols in every file, and a meaning of their own in each.
constexpr int file_number = FILE_NUMBER;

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
