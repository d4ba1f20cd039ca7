#include <falx/accessor.hpp>

#include <vector>

using input = falx::buffer_accessor<float, 1, falx::modes::read>;
using output = falx::buffer_accessor<float, 1, falx::modes::write>;

void twice(sycl::id<1> i, input from, output to) { to[i] = 2 * from[i]; } // from[i] = 0 and to[i] += 1 do not compile

int main() {
  std::vector<float> x(1000, 21), y(1000);
  {
    sycl::buffer x_buffer(x), y_buffer(y);
    sycl::queue().submit([&](sycl::handler& commands) {
      const auto from = falx::read_access(x_buffer, commands);
      const auto to = falx::write_access(y_buffer, commands);
      commands.parallel_for(from.size(), [=](sycl::id<1> i) { twice(i, from, to); });
    });
  }
  return falx::read_access(y)[999] == 42 ? 0 : 1;
}
