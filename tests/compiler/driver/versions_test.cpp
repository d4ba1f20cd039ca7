// A GPU runs faster versions of a kernel where the launch allows it. Whichever runs, the results are the same.
#include <support/support.hpp>

#include <cstdint>
#include <deque>
#include <numeric>

namespace falx::test {
namespace {

using words = std::vector<std::uint32_t>;
using array = device_array<std::uint32_t>;

/// Enough for any GPU to merge work-groups, and no multiple of anything.
constexpr std::uint32_t many = 5'000'011;

words counting(std::size_t size) {
  words values(size);
  std::iota(values.begin(), values.end(), 0U);
  return values;
}

std::size_t padded(std::size_t size) { return (size + 127) / 128 * 128; }

TEST(Versions, EveryItemRunsOnceInItsOwnOrder) {
  sycl::queue queue = make_queue();
  for (const std::uint32_t size : {1000U, many, many + 256, many + 512, many + 768}) {
    const array values(queue, size + 1024, 1U);
    queue.parallel_for(size, [data = values.data(), same = values.data()](sycl::id<1> i) {
      data[i] += static_cast<std::uint32_t>(i);
      data[i] = 3 * same[i];
    });
    queue.wait();
    queue.parallel_for(size, [data = values.data()](sycl::id<1> i) { data[i] += 1; });
    words wanted(size + 1024, 1U);
    for (std::uint32_t i = 0; i < size; ++i) wanted[i] = (3 * (i + 1)) + 1;
    EXPECT_TRUE(values.read() == wanted) << "of " << size;
  }
}

TEST(Versions, LoadsKeepTheirConditions) {
  sycl::queue queue = make_queue();
  words places = counting(many);
  for (std::uint32_t& each : places) each = each % 3 == 0 ? ~0U : each / 2; // the first is far outside
  const array from(queue, places);
  const array values(queue, counting(many));
  for (const std::uint32_t divisor : {0U, 7U}) {
    const array results(queue, padded(many), 5U);
    const std::uint32_t* absent = nullptr;
    const auto item = [=](std::uint32_t i, const std::uint32_t* place, const std::uint32_t* in, std::uint32_t* out) {
      if (i >= many) return;
      const std::uint32_t first = place[i] != ~0U ? in[place[i]] : absent != nullptr ? absent[i] : 1;
      if (i % 5 != 0) out[i] = first + (divisor != 0 ? in[first / divisor] : 0);
    };
    queue.parallel_for(sycl::nd_range<1>(padded(many), 128),
                       [=, place = from.data(), in = values.data(), out = results.data()](sycl::nd_item<1> here) {
                         item(static_cast<std::uint32_t>(here.get_global_id(0)), place, in, out);
                       });
    words wanted(padded(many), 5U);
    const words in = counting(many);
    for (std::uint32_t i = 0; i < many; ++i) item(i, places.data(), in.data(), wanted.data());
    EXPECT_TRUE(results.read() == wanted) << "for " << divisor;
  }
}

TEST(Versions, PointersMayMeanTheSameMemory) {
  sycl::queue queue = make_queue();
  constexpr int size = 128; // so that a driver would put the next allocation right behind
  const auto sum = [&](const array& written, const std::uint32_t* read, int offset) {
    queue.parallel_for(sycl::nd_range<1>(1, 1), [=, out = written.data()](sycl::nd_item<1>) {
      for (int i = 1; i < size; ++i) out[i] = read[offset + i - 1] + read[offset + i];
    });
    return written.read().back();
  };
  // So many that the last ones have no gaps between them.
  std::deque<array> arrays;
  for (int i = 0; i < 140; ++i) arrays.emplace_back(queue, size, 1U);
  EXPECT_EQ(sum(arrays[0], arrays[1].data(), 0), 2U);
  EXPECT_EQ(sum(arrays[2], arrays[2].data(), 0), 128U);
  EXPECT_EQ(sum(arrays[3], arrays[3].data() + 4, -4), 128U);
  for (const std::size_t i : {4U, 136U, 137U}) EXPECT_EQ(sum(arrays[i], arrays[i].end(), -size), 128U);
}

TEST(Versions, APointerInMemoryMayMeanAnything) {
  sycl::queue queue = make_queue();
  const array values(queue, 32, 1U);
  const array results(queue, 32, 0U);
  const device_array<std::uint32_t*> table(queue, 1, values.data());
  queue.parallel_for(32, [in = values.data(), out = results.data(), other = table.data()](sycl::id<1> i) {
    const std::uint32_t before = in[i];
    (*other)[i] = 7;
    out[i] = before + in[i];
  });
  EXPECT_EQ(results.read(), words(32, 8U));
}

TEST(Versions, OffsetsAndLargeNumbersCount) {
  sycl::queue queue = make_queue();
  const device_array<std::size_t> results(queue, 64, 0);
  for (const std::size_t offset : {std::size_t{0}, std::size_t{1} << 33U}) {
    for (const std::size_t divisor : {std::size_t{3}, (std::size_t{1} << 32U) + 3}) {
      queue.parallel_for(sycl::nd_range<1>(64, 32, offset), [=, out = results.data()](sycl::nd_item<1> item) {
        out[item.get_global_linear_id()] = item.get_global_id(0) / divisor;
      });
      EXPECT_EQ(results.read().back(), (offset + 63) / divisor);
    }
  }
}

TEST(Versions, ADivisorMayBeNegative) {
  sycl::queue queue = make_queue();
  const device_array<int> results(queue, 64, 0);
  for (const int divisor : {5, -5}) {
    queue.parallel_for(sycl::nd_range<1>(64, 32), [=, out = results.data()](sycl::nd_item<1> item) {
      const auto i = static_cast<int>(item.get_global_id(0));
      out[i] = i / divisor;
    });
    EXPECT_EQ(results.read().back(), 63 / divisor);
  }
}

TEST(Versions, LocalArraysMayLieElsewhereThanTheSourceShows) {
  sycl::queue queue = make_queue();
  const array results(queue, 32, 0U);
  for (const std::size_t before : {0U, 100U}) {
    queue.submit([&](sycl::handler& commands) {
      const auto reserve = [&] { return std::pair(0, sycl::local_accessor<std::uint32_t>(before, commands)); };
      const auto hidden = reserve();
      const sycl::local_accessor<std::uint32_t, 2> tile({4, 9}, commands);
      const sycl::local_accessor<std::uint32_t> row(32, commands);
      commands.parallel_for(sycl::nd_range<1>(32, 32), [=, out = results.data()](sycl::nd_item<1> item) {
        const auto i = static_cast<std::uint32_t>(item.get_local_id(0));
        tile[i / 8][i % 8] = i;
        row[i] = 100 * i;
        if (before != 0) hidden.second[i] = 7;
        sycl::group_barrier(item.get_group());
        out[i] = tile[3 - (i / 8)][7 - (i % 8)] + row[31 - i];
      });
    });
    const words got = results.read();
    for (std::uint32_t i = 0; i < 32; ++i) EXPECT_EQ(got[i], 101 * (31 - i));
  }
}

TEST(Versions, AKernelSeesAllThatTheOneBeforeItWrote) {
  sycl::queue queue = make_queue(sycl::property::queue::in_order());
  constexpr std::uint32_t size = 100'000;
  constexpr std::uint32_t steps = 200;
  const array one(queue, size, 0U);
  const array other(queue, size, 0U);
  for (std::uint32_t step = 0; step < steps; ++step) {
    const bool is_even = step % 2 == 0;
    queue.parallel_for(size / 2,
                       [=, in = (is_even ? one : other).data(), out = (is_even ? other : one).data()](sycl::id<1> i) {
                         out[2 * i] = in[size - 1 - (2 * i)] + 1;
                         out[(2 * i) + 1] = in[(i * 7919) % size] + 1;
                       });
  }
  EXPECT_TRUE(one.read() == words(size, steps));
}

TEST(Versions, AKernelWithManyRegistersRunsInTheLargestWorkGroup) {
  sycl::queue queue = make_queue();
  const array values(queue, 1024, 1U);
  const auto item = [](std::uint32_t& value) {
    std::uint32_t state[96];
    for (std::uint32_t i = 0; i < 96; ++i) state[i] = value + i;
    for (std::uint32_t round = 0; round < value + 2; ++round)
      for (std::uint32_t i = 0; i < 96; ++i) state[i] *= state[(i + 37) % 96] | 1U;
    for (const std::uint32_t each : state) value += each;
  };
  queue.parallel_for(sycl::nd_range<1>(1024, 1024),
                     [=, data = values.data()](sycl::nd_item<1> here) { item(data[here.get_global_id(0)]); });
  std::uint32_t wanted = 1;
  item(wanted);
  EXPECT_EQ(values.read(), words(1024, wanted));
}

} // namespace
} // namespace falx::test
