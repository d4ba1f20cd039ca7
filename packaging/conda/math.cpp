// The package's C library may lack the vector forms of these functions. Kernels must link, and agree with the host.
#include <oneapi/dpl/algorithm>
#include <oneapi/dpl/execution>

#include <cmath>
#include <vector>

template <class T> bool agrees_with_host() {
  const auto mixture = [](T x) { return std::tan(x) + std::erf(x) + std::log2(2 + x) + std::hypot(x, T(2)); };
  std::vector<T> inputs(1003);
  for (std::size_t i = 0; i < inputs.size(); ++i) inputs[i] = static_cast<T>(i) / 1000;
  std::vector<T> of_kernel(inputs.size());
  std::vector<T> of_algorithm(inputs.size());
  sycl::queue queue(sycl::cpu_selector_v);
  queue
      .parallel_for(inputs.size(),
                    [=, x = inputs.data(), y = of_kernel.data()](sycl::id<1> i) { y[i] = mixture(x[i]); })
      .wait();
  std::transform(dpl::execution::par_unseq, inputs.begin(), inputs.end(), of_algorithm.begin(), mixture);
  for (std::size_t i = 0; i < inputs.size(); ++i)
    for (const T got : {of_kernel[i], of_algorithm[i]})
      if (!(std::abs(got - mixture(inputs[i])) < 1e-5)) return false;
  return true;
}

int main() { return agrees_with_host<float>() && agrees_with_host<double>() ? 0 : 1; }
