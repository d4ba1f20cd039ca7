#include "fixture.hpp"

#include <random>

namespace {

namespace runtime = falx::detail;
using bytes = std::vector<std::byte>;

void run_alone(runtime::action work) {
  const auto queue = runtime::make_queue(falx::test::default_device(), {.handler = falx::test::rethrow_first});
  runtime::wait(*runtime::submit(*queue, std::move(work)));
  runtime::report_errors(*queue);
}

TEST(Transfer, FillsAnyPatternAtAnyOffset) {
  std::mt19937 random(1); // NOLINT(*-random-generator-seed, cert-*)
  for (int round = 0; round < 80; ++round) {
    const std::size_t period = 1 + random() % 5;
    bytes pattern(period * (1 + random() % 4));
    for (std::size_t i = 0; i < pattern.size(); ++i) pattern[i] = static_cast<std::byte>(1 + i % period);
    const std::size_t offset = random() % 5;
    const std::size_t count = random() % (round % 8 == 0 ? 200000 : 40);
    bytes want(offset + count * pattern.size() + 3);
    const falx::test::device_array<std::byte> memory(falx::test::make_queue(), want);
    for (std::size_t i = 0; i < count * pattern.size(); ++i) want[offset + i] = pattern[i % pattern.size()];
    run_alone(runtime::fill_action{memory.data() + offset, pattern, count});
    ASSERT_TRUE(memory.read() == want) << "round " << round;
  }
}

TEST(Transfer, CopiesABoxBetweenPitches) {
  bytes source(3UL * 500 * 700);
  for (std::size_t i = 0; i < source.size(); ++i) source[i] = static_cast<std::byte>(i % 251);
  bytes want(3UL * 450 * 650);
  const falx::test::device_array<std::byte> memory(falx::test::make_queue(), want);
  for (std::size_t plane = 0; plane < 3; ++plane)
    for (std::size_t row = 0; row < 400; ++row)
      std::copy_n(&source[(plane * 500 + row) * 700], 601, &want[(plane * 450 + row) * 650]);
  run_alone(runtime::copy_action{memory.data(), source.data(), 601, 400, 3, {650, 450UL * 650}, {700, 500UL * 700}});
  EXPECT_TRUE(memory.read() == want);
}

TEST(Transfer, RefusesToOverrunAndWritesNothing) {
  using falx::test::throws;
  const falx::test::device_array<std::byte> memory(falx::test::make_queue(), bytes(100));
  const bytes source(200, std::byte{1});
  EXPECT_TRUE(throws(sycl::errc::invalid, {"destination", "91 bytes", "offset 10", "100 bytes"},
                     [&] { run_alone(runtime::copy_action{memory.data() + 10, source.data(), 91}); }));
  EXPECT_TRUE(throws(sycl::errc::invalid, {"source is null"},
                     [&] { run_alone(runtime::copy_action{memory.data(), nullptr, 1}); }));
  EXPECT_TRUE(throws(sycl::errc::invalid, {"overflow"},
                     [&] { run_alone(runtime::fill_action{memory.data(), source, SIZE_MAX / 2}); }));
  EXPECT_TRUE(memory.read() == bytes(100));
}

} // namespace
