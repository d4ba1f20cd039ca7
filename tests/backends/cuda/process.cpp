#include "fixture.hpp"

#include <sys/wait.h>
#include <unistd.h>

#include <optional>

namespace falx::test {
namespace {

// These are older than the driver, and so are destroyed after its exit handlers were due.
std::array<char, 4> written_at_exit{};

struct exit_check {
  bool is_armed = false;

  exit_check() = default;
  exit_check(const exit_check&) = delete;
  exit_check& operator=(const exit_check&) = delete;
  ~exit_check() {
    if (!is_armed) return;
    if (written_at_exit[3] != 'x' || device_array<char>(fake_queue(), 1, 'y').read()[0] != 'y') _exit(1);
  }
} check_at_exit;

std::optional<sycl::buffer<char>> global_buffer;

} // namespace

TEST(CudaDeathTest, TheDriverOutlivesStaticObjects) {
  in_new_process([] {
    check_at_exit.is_armed = true;
    global_buffer.emplace(written_at_exit.data(), sycl::range(4));
    fake_queue().fill(sycl::accessor(*global_buffer), 'x');
    return written_at_exit[3] == 0;
  });
}

TEST(CudaDeathTest, AForkedChildIsRefusedTheGpu) {
  in_new_process([] {
    sycl::queue queue = fake_queue();
    if (fork() == 0) {
      alarm(10);
      return throws(sycl::errc::runtime, {"fork()", "Fake GPU 0"}, [&] { queue.wait(); }) &&
             throws(sycl::errc::runtime, {"fork()"}, [] { fake_queue(); }) &&
             throws(sycl::errc::runtime, {"fork()"}, [&] { sycl::malloc_device(1, queue); });
    }
    int status = 1;
    wait(&status);
    return status == 0;
  });
}

} // namespace falx::test
