// A tangle holds exactly the items that came by the same control flow.
//
// Each program calls `probe(place)` in its branches, where `place` names the call and the round of each loop around it.
// Run on the host one item at a time, that gives the items that belong together; on the device each probe entangles.
#include <kernel/groups/per_item.hpp>
#include <kernel/groups/scene.hpp>

#include <array>
#include <map>

std::uint32_t tangle_size(sycl::sub_group lanes);
std::uint32_t tangle_size_in_its_own_file();

namespace falx::test::groups {
namespace {

using trace = std::array<std::uint32_t, 40>;

/// Makes no use of `place`, so an optimiser finds the calls of two branches alike.
struct device_probe {
  sycl::sub_group lanes;
  std::uint32_t* next;

  void operator()(std::uint32_t) {
    *next++ = sycl::reduce_over_group(ex::entangle(lanes), 1U << lanes.get_local_linear_id(), sycl::bit_or<>{});
  }
};

struct host_probe {
  std::vector<std::uint32_t> places;

  void operator()(std::uint32_t place) { places.push_back(place); }
};

void compare(const scene& shape, const std::vector<trace>& got, const std::vector<host_probe>& model) {
  std::map<std::pair<std::size_t, std::uint32_t>, std::uint32_t> masks;
  for (std::size_t i = 0; i < shape.width; ++i)
    for (const std::uint32_t place : model[i].places) masks[{i / 32, place}] |= 1U << (i % 32);
  for (std::size_t i = 0; i < shape.width; ++i) {
    trace expected{};
    for (std::size_t call = 0; call < model[i].places.size(); ++call)
      expected.at(call) = masks[{i / 32, model[i].places[call]}];
    ASSERT_EQ(got[i], expected) << "item " << i << " of " << shape.width;
  }
}

void check_program(auto program) {
  if (!has_tangles()) GTEST_SKIP() << "this compiler has no tangles";
  std::mt19937 random(7);
  for (const scene& shape : random_scenes(random, 1)) {
    const device_array<std::uint32_t> labels(make_queue(), shape.labels);
    const auto got = per_item(shape.width, [program, label = labels.data()](sycl::nd_item<1> item) {
      trace masks{};
      device_probe probe{item.get_sub_group(), masks.data()};
      program(label[item.get_local_id(0)], probe);
      return masks;
    });
    std::vector<host_probe> model(shape.width);
    for (std::size_t i = 0; i < shape.width; ++i) program(shape.labels[i], model[i]);
    compare(shape, got, model);
  }
}

TEST(Tangle, BothArmsOfAnIf) {
  check_program([](std::uint32_t x, auto& probe) {
    probe(0);
    if (x % 2 == 0)
      probe(1);
    else
      probe(2);
    probe(3);
  });
}

TEST(Tangle, EachRoundOfLoops) {
  check_program([](std::uint32_t x, auto& probe) {
    for (std::uint32_t i = 0; i < x % 4; ++i) {
      if ((x + i) % 3 == 0) continue;
      std::uint32_t j = 0;
      do {
        probe(100 + (10 * i) + j);
      } while (++j < x % 5);
      probe(10 + i);
    }
    probe(0);
  });
}

TEST(Tangle, WaysOutOfALoopStayInTheirRound) {
  check_program([](std::uint32_t x, auto& probe) {
    for (std::uint32_t i = 0;; ++i) {
      if (i == x % 5) {
        probe(10 + i);
        break;
      }
      if (i == x % 7) {
        probe(20 + i);
        return;
      }
    }
    std::uint32_t tries = 0;
    while (++tries < 4) {
      const std::uint32_t remainder = (x + tries) % 4;
      if (remainder != 0) continue;
      probe(30 + tries);
      break;
    }
    probe(0);
  });
}

TEST(Tangle, ItemsMeetAgainAfterOthersReturn) {
  check_program([](std::uint32_t x, auto& probe) {
    if (x % 2 == 0) {
      if (x % 3 == 0) return;
      probe(1);
    }
    switch (x % 5) {
    case 0: probe(2); [[fallthrough]];
    case 1: probe(3); break;
    case 2: return;
    default: probe(4);
    }
    probe(0);
  });
}

template <class Probe> [[gnu::noinline]] bool probe_if(bool wanted, std::uint32_t place, Probe& probe) {
  if (wanted) probe(place);
  return wanted;
}

TEST(Tangle, AFunctionCalledFromSeveralPlaces) {
  check_program([](std::uint32_t x, auto& probe) {
    const bool first = x % 2 == 0 ? probe_if(x % 3 != 0, 1, probe) : probe_if(x % 3 != 0, 2, probe);
    if (first || probe_if(x % 5 < 3, 3, probe)) probe(4);
  });
}

template <class Probe> void descend(std::uint32_t bits, std::uint32_t path, Probe& probe) {
  if (path >= 8) return;
  if (bits % 2 == 0)
    descend(bits / 2, 2 * path, probe);
  else
    descend(bits / 2, (2 * path) + 1, probe);
  probe(path);
}

TEST(Tangle, Recursion) {
  check_program([](std::uint32_t x, auto& probe) { descend(x, 1, probe); });
}

TEST(Tangle, ABarrierDoesNotWaitForItemsThatReturned) {
  if (!has_tangles()) GTEST_SKIP() << "this compiler has no tangles";
  if (detail::checked) GTEST_SKIP() << "checked mode reports this barrier";
  const auto sizes = per_item(64, [](sycl::nd_item<1> item) {
    if (item.get_local_id(0) >= 40) return 0U;
    sycl::group_barrier(item.get_group());
    return ex::entangle(item.get_sub_group()).get_local_linear_range();
  });
  for (std::size_t i = 0; i < 64; ++i) EXPECT_EQ(sizes[i], i < 32 ? 32U : (i < 40 ? 8U : 0U));
}

TEST(Tangle, IsRefusedWhereTheAspectIsAbsent) {
  if (has_tangles()) GTEST_SKIP() << "this compiler has tangles";
  EXPECT_TRUE(throws(sycl::errc::kernel_not_supported, {"entangle", "binary_partition"}, [] {
    per_item(4, [](sycl::nd_item<1> item) { return ex::entangle(item.get_sub_group()).get_local_linear_id(); });
  }));
}

#ifdef WITH_OTHER_FILE
TEST(Tangle, IsRefusedInAnotherFileThanItsKernel) {
  EXPECT_EQ(tangle_size_in_its_own_file(), 4U);
  EXPECT_TRUE(throws(sycl::errc::kernel_not_supported, {"another file", "header"},
                     [] { per_item(4, [](sycl::nd_item<1> item) { return tangle_size(item.get_sub_group()); }); }));
}
#endif

} // namespace
} // namespace falx::test::groups
