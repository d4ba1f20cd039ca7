// What the benchmarks of the CPU passes share.
#pragma once

#include "../support/bench.hpp"

#include <algorithm>
#include <cmath>

namespace falx::bench {

/// Times `run`, and compares about a thousand of the `count` results with `expected(index)`.
template <class T, class Run, class Expected>
void time_against_dpcpp(contest& c, const T* results, std::size_t count, double tolerance, Run run, Expected expected) {
  const auto check = [&] {
    const std::vector<T> got = c.read(results, count);
    for (std::size_t i = 0; i < count; i += (count / 1000) | 1U) {
      const auto want = static_cast<double>(expected(i));
      if (!(std::abs(static_cast<double>(got[i]) - want) <= tolerance * std::max(1.0, std::abs(want)))) return false;
    }
    return true;
  };
  c.time({{"falx", run, check}});
  c.target("falx", "DPC++", 1.5);
}

/// A second sequence like unit().
inline float other_unit(std::size_t i) { return unit(~i); }

} // namespace falx::bench
