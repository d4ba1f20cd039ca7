#include <sycl/sycl.hpp>

#include <vector>

int main() {
  std::vector<int> values{1, 2, 3};
  sycl::queue queue;
  {
    sycl::buffer buffer(values);
    queue.submit([&](sycl::handler& commands) {
      sycl::accessor data(buffer, commands);
      commands.parallel_for(buffer.get_range(), [=](sycl::id<1> i) { data[i] *= 2; });
    });
  } // waits, and writes the result back
  return values[2] == 6 ? 0 : 1;
}
