#include "common.hpp"

#include <string>

namespace {

template <class Submit> std::string output_of(std::size_t total_bytes, Submit submit) {
  sycl::queue queue = make_queue();
  testing::internal::CaptureStdout();
  queue.submit([&](sycl::handler& commands) { submit(commands, sycl::stream(total_bytes, 256, commands)); })
      .wait_and_throw();
  return testing::internal::GetCapturedStdout();
}

} // namespace

TEST(Stream, FormatsAsIostreamsDo) {
  const std::string text = output_of(1024, [](sycl::handler& commands, const sycl::stream& out) {
    commands.single_task([=] {
      out << "a" << 'b' << -3 << ' ' << 1.5F << ' ' << true << ' ' << sycl::half(2) << sycl::endl;
      out << sycl::hex << sycl::showbase << 255U << ' ' << short{-1} << sycl::dec << sycl::setw(4) << 7 << '\n';
      out << sycl::fixed << sycl::setprecision(2) << 0.126 << sycl::int2(1, 2) << sycl::id(3, 4);
    });
  });
  EXPECT_EQ(text, "ab-3 1.5 true 2\n0xff 0xffff   7\n0.13{1, 2}{3, 4}");
}

TEST(Stream, KeepsTheTextAndTheStateOfEachWorkItemApart) {
  const std::string text = output_of(4096, [](sycl::handler& commands, const sycl::stream& out) {
    commands.parallel_for(sycl::nd_range<1>(64, 32), [=](sycl::nd_item<1> item) {
      out << '<' << item.get_global_id(0) << sycl::hex;
      sycl::group_barrier(item.get_group());
      out << ' ' << item.get_global_id(0) << '>' << sycl::flush;
    });
  });
  for (int i = 0; i < 64; ++i) {
    std::ostringstream want;
    want << '<' << i << ' ' << std::hex << i << '>';
    EXPECT_THAT(text, testing::HasSubstr(want.str()));
  }
}

TEST(Stream, DropsWhatDoesNotFit) {
  const std::string text = output_of(16, [](sycl::handler& commands, const sycl::stream& out) {
    commands.parallel_for(100'000, [=](sycl::id<1>) { out << "x"; });
  });
  EXPECT_GE(text.size(), 16U);
  EXPECT_LT(text.size(), 100'000U);
  EXPECT_EQ(text, std::string(text.size(), 'x'));
}
