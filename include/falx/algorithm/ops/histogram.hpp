// dpl::histogram
#pragma once

#include <falx/algorithm/run.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace falx::detail::algo {

/// Equal parts of [low, high). `Number` is a 128-bit integer if the values and the limits are integers, else double.
template <class Number> class even_bins {
public:
  even_bins(std::size_t bins, Number low, Number high)
      : m_bins(bins), m_low(low), m_high(high), m_scale(static_cast<double>(bins) / static_cast<double>(high - low)) {}

  /// The number of bins for a value that is in none.
  std::size_t operator()(Number x) const {
    if (!(x >= m_low && x < m_high)) return m_bins;
    // Through 64 bits, since a GPU converts wider integers slowly. Two values within the limits differ by less.
    using difference = std::conditional_t<std::is_same_v<Number, double>, double, std::uint64_t>;
    const auto offset = static_cast<double>(static_cast<difference>(x - m_low));
    // The estimate is off by at most one, and only beside an edge.
    const double estimate = offset * m_scale;
    std::size_t bin = std::min(static_cast<std::size_t>(estimate), m_bins - 1);
    if (std::fabs(estimate - static_cast<double>(bin) - 0.5) < 0.499) return bin;
    while (bin + 1 < m_bins && reaches(x, bin + 1)) ++bin;
    while (bin > 0 && !reaches(x, bin)) --bin;
    return bin;
  }

private:
  /// x * bins >= low * (bins - edge) + high * edge
  bool reaches(Number x, std::size_t edge) const {
    const auto all = static_cast<Number>(m_bins);
    const auto below = static_cast<Number>(edge);
    const Number above = all - below;
    const Number scaled = x * all;
    const Number from_low = m_low * above;
    const Number from_high = m_high * below;
    const Number sum = from_low + from_high;
    if constexpr (std::is_same_v<Number, double>) { // with what each of those four operations rounded away
      const double high_part = sum - from_low;
      const double lost_in_sum = (from_low - (sum - high_part)) + (from_high - high_part);
      const double lost = std::fma(m_low, above, -from_low) + std::fma(m_high, below, -from_high) + lost_in_sum;
      return scaled - sum >= lost - std::fma(x, all, -scaled);
    } else {
      return scaled >= sum;
    }
  }

  std::size_t m_bins;
  Number m_low;
  Number m_high;
  double m_scale;
};

template <class Side, class In, class BinOf, class Out>
Out count_bins(run<Side>& r, In first, In last, std::size_t bins, const BinOf& bin_of, Out result) {
  if (bins == 0) return result;
  const std::size_t n = r.length(first, last);
  const auto in = r.read(first, n);
  const auto out = r.write(result, bins);
  auto* const counts = r.template temporary<std::uint64_t>(bins);
  r.assign(bins, [](std::size_t) { return std::uint64_t{0}; }, counts);
  r.histogram(n, algo::mapped(bin_of, in), bins, counts);
  r.assign(bins, counts, out);
  return algo::advanced(result, bins);
}

__extension__ using wide_integer = __int128;

} // namespace falx::detail::algo

namespace oneapi::dpl {

/// Counts the elements in each of `bins` equal parts of [low, high), whose edges are not rounded.
template <class Side, class In, class Size, class Limit, class Out>
  requires std::is_arithmetic_v<Limit>
Out histogram(const falx_detail::policy<Side>& exec, In first, In last, Size bins, Limit low, Limit high, Out result) {
  using number = std::conditional_t<std::is_integral_v<Limit> && std::is_integral_v<falx_detail::value_of<In>>,
                                    falx_detail::wide_integer, double>;
  falx_detail::run r(exec);
  const std::size_t count = falx_detail::clamped(bins);
  const double reach = std::fabs(static_cast<double>(low)) + std::fabs(static_cast<double>(high));
  if (!(low < high && reach * static_cast<double>(count) < 0x1p1023))
    r.refuse("[%g, %g) cannot be cut into %zu bins. Give finite limits, the lower one first.", static_cast<double>(low),
             static_cast<double>(high), count);
  const falx_detail::even_bins<number> bin_of(count, static_cast<number>(low), static_cast<number>(high));
  return falx_detail::count_bins(r, first, last, count, bin_of, result);
}

/// Counts the elements in each [edges[j], edges[j + 1]).
template <class Side, class In, class Edges, class Out>
Out histogram(const falx_detail::policy<Side>& exec, In first, In last, Edges edges_first, Edges edges_last,
              Out result) {
  falx_detail::run r(exec);
  const std::size_t count = r.length(edges_first, edges_last);
  const auto bin_of = [count, edges = r.read(edges_first, count)](const falx_detail::value_of<In>& x) {
    const std::size_t passed =
        falx_detail::bisect(0, count, [&](std::size_t j) { return std::less_equal<>{}(falx_detail::at(edges, j), x); });
    return passed == 0 ? count : passed - 1;
  };
  return falx_detail::count_bins(r, first, last, count == 0 ? 0 : count - 1, bin_of, result);
}

} // namespace oneapi::dpl
