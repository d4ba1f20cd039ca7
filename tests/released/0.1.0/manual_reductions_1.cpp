#include <sycl/sycl.hpp>

int main() {
  sycl::queue queue;
  float* sum = sycl::malloc_shared<float>(1, queue);
  int* counts = sycl::malloc_shared<int>(4, queue);

  const sycl::property::reduction::initialize_to_identity fresh;
  queue
      .parallel_for(1000, sycl::reduction(sum, sycl::plus<>{}, fresh),
                    sycl::reduction(sycl::span<int, 4>{counts, 4}, sycl::plus<>{}, fresh),
                    [](sycl::id<1> i, auto& total, auto& histogram) {
                      total += 0.5f;
                      ++histogram[i[0] % 4];
                    })
      .wait();

  const bool right = *sum == 500 && counts[3] == 250;
  sycl::free(sum, queue);
  sycl::free(counts, queue);
  return right ? 0 : 1;
}
