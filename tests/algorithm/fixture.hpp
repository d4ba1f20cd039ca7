// Runs a property with a device policy on ints, and with a host policy on elements that own memory.
#pragma once

#include <oneapi/dpl/algorithm>
#include <oneapi/dpl/execution>
#include <oneapi/dpl/memory>
#include <oneapi/dpl/numeric>

#include <support/support.hpp>

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <memory>
#include <numeric>
#include <random>
#include <set>
#include <span>
#include <vector>

namespace falx::test {

using ints = std::vector<int>;

inline const dpl::execution::device_policy<>& on_device() {
  static const dpl::execution::device_policy<> policy(make_queue());
  return policy;
}

/// An int that is counted, and that ends the program if it is read when it is dead or has been moved from.
class tracked {
public:
  tracked(int value = 0) : m_value(value) { ++alive; }
  tracked(const tracked& other) : tracked(static_cast<int>(other)) {}
  tracked(tracked&& other) noexcept : m_value(other.m_value), m_state(other.give_up()) { ++alive; }
  tracked& operator=(const tracked& other) { return *this = tracked(other); }
  tracked& operator=(tracked&& other) noexcept {
    require(m_state == full || m_state == empty);
    m_value = other.m_value;
    m_state = this == &other ? empty : other.give_up();
    return *this;
  }
  ~tracked() {
    require(m_state == full || m_state == empty);
    m_state = 0;
    --alive;
  }

  operator int() const {
    require(m_state == full);
    return m_value;
  }

  static inline std::atomic<long> alive = 0;

private:
  static constexpr int full = 0x600D;
  static constexpr int empty = 0xE117;

  static void require(bool holds) {
    if (!holds) std::abort();
  }
  int give_up() {
    const int before = m_state;
    require(before == full || before == empty);
    m_state = empty;
    return before;
  }

  int m_value;
  volatile int m_state = full;
};

/// 0, 1, and each side of every boundary at which a pattern on ints changes its way of working.
inline const std::set<std::size_t>& sizes() {
  using tuning = detail::gpu::tuning<0>;
  static const auto all = [] {
    std::set<std::size_t> result{0, 50021};
    for (const std::size_t edge : std::initializer_list<std::size_t>{
             2, detail::cpu::largest_network, 64, detail::gpu::loop_threads, 1024, 2048, 4096,
             detail::cpu::compact_block, 2 * detail::cpu::compact_block, tuning::scan(4).size(), tuning::scan(8).size(),
             tuning::scan(16).size(), tuning::compact(4).size(), tuning::merge(4).size(), tuning::tile_sort(4).size(),
             tuning::short_radix_pass(4).size()})
      result.insert({edge - 1, edge, edge + 1});
    return result;
  }();
  return all;
}

/// Numbers with the same quotient by 16 are equivalent, so their order shows whether an algorithm is stable.
struct coarse_less {
  bool operator()(int a, int b) const { return a / 16 < b / 16; }
};

struct coarse_equal {
  bool operator()(int a, int b) const { return a / 16 == b / 16; }
};

struct below {
  int limit;
  bool operator()(int x) const { return x < limit; }
};

struct tripled {
  int operator()(int x) const { return 3 * x; }
};

struct device_case {
  using element = int;
  static const auto& policy(std::size_t) { return on_device(); }
};

struct host_case {
  using element = tracked;
  static const detail::algo::policy<detail::algo::host_side>& policy(std::size_t n) {
    if (n % 5 == 2) return dpl::execution::seq;
    return dpl::execution::par_unseq;
  }
};

template <class Case> class algorithms : public ::testing::Test {
protected:
  using elements = std::vector<typename Case::element>;

  ~algorithms() override { EXPECT_EQ(tracked::alive, 0); }

  /// Calls `property(policy, values)` for each of sizes(), until one fails.
  template <class Property> void for_each_size(Property property) {
    for (const std::size_t n : sizes()) {
      SCOPED_TRACE(n);
      property(Case::policy(n), random(n));
      if (HasFailure()) return;
    }
  }

  /// Their range is small, about `n` or large.
  ints random(std::size_t n) {
    const std::size_t range[] = {40, n + 1, 10000};
    const std::size_t limit = std::min<std::size_t>(range[up_to(2)], 10000);
    ints values(n);
    for (int& value : values) value = static_cast<int>(up_to(limit));
    return values;
  }

  std::size_t up_to(std::size_t most) { return m_random() % (most + 1); }
  std::ptrdiff_t place_in(const ints& values) { return static_cast<std::ptrdiff_t>(up_to(values.size())); }
  int one_of(const ints& values) { return values.empty() ? 0 : values[up_to(values.size() - 1)]; }

  static elements make(const ints& values) { return {values.begin(), values.end()}; }

private:
  std::minstd_rand m_random{20240607};
};

using policy_cases = ::testing::Types<device_case, host_case>;
TYPED_TEST_SUITE(algorithms, policy_cases, );

template <class It> ints as_ints(It first, It last) { return {first, last}; }
template <class T> ints as_ints(const std::vector<T>& values) { return {values.begin(), values.end()}; }

/// What `algorithm(output)` writes, given an inserter.
template <class Algorithm> ints output_of(Algorithm algorithm) {
  ints result;
  algorithm(std::back_inserter(result));
  return result;
}

/// Keeps the test's code small, which the compilers' time follows.
[[gnu::noinline]] inline void expect_same(const ints& got, const ints& want, int line = __builtin_LINE(),
                                          const char* file = __builtin_FILE()) {
  const auto [g, w] = std::mismatch(got.begin(), got.end(), want.begin(), want.end());
  if (g == got.end() && w == want.end()) return;
  ADD_FAILURE_AT(file, line) << "got " << got.size() << " elements and wanted " << want.size()
                             << "; the first difference is at " << g - got.begin();
}

[[gnu::noinline]] inline void expect_same(long long got, long long want, int line = __builtin_LINE(),
                                          const char* file = __builtin_FILE()) {
  if (got != want) ADD_FAILURE_AT(file, line) << "got " << got << " and wanted " << want;
}

} // namespace falx::test
