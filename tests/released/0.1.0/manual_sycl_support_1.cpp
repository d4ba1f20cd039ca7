#include <sycl/sycl.hpp>

int main() {
  for (const sycl::device& device : sycl::device::get_devices())
    std::cout << device.get_info<sycl::info::device::name>() << ", " << device.get_backend()
              << (device.has(sycl::aspect::fp64) ? ", fp64\n" : "\n");
}
