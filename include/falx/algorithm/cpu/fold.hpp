// Reduction on the CPU.
#pragma once

#include <falx/algorithm/cpu/workers.hpp>
#include <falx/algorithm/elements.hpp>

#include <algorithm>
#include <cstddef>
#include <optional>
#include <type_traits>
#include <utility>
#include <vector>

namespace falx::detail::cpu {

/// `op(total, next)` in place of `total`.
template <class T, class Op> FALX_DETAIL_INLINE void accumulate(T& total, const Op& op, T&& next) {
  if constexpr (algo::Plain<T>)
    total = static_cast<T>(op(total, next));
  else
    total = static_cast<T>(op(std::move(total), std::forward<T>(next)));
}

template <class T, class Op> void accumulate(std::optional<T>& total, const Op& op, T&& next) {
  if (total)
    cpu::accumulate<T>(*total, op, std::forward<T>(next));
  else
    total.emplace(std::forward<T>(next));
}

/// The reduction of in[begin, end), which is not empty. If `Commutes`, numbers are summed in many lanes at once.
template <class T, bool Commutes, class In, class Op>
T fold(const In& in, std::size_t begin, std::size_t end, const Op& op) {
  const auto element = [&in](std::size_t i) { return static_cast<T>(algo::get_at(in, i)); };
  T total = element(Commutes && std::is_arithmetic_v<T> ? --end : begin++); // the lanes keep the alignment of `begin`
  if constexpr (Commutes && std::is_arithmetic_v<T>) {
    // A core reads four streams faster than one: 1.4 ms for 64 MiB against 2.1 ms, on two cores of an AMD EPYC (Zen 3).
    constexpr std::size_t streams = 4;
    constexpr std::size_t width = sizeof(T) <= 4 ? 16 : 8;
    if (const std::size_t length = (end - begin) / (streams * width) * width; length != 0) {
      T lanes[streams][width];
      for (std::size_t s = 0; s < streams; ++s)
        for (std::size_t j = 0; j < width; ++j) lanes[s][j] = element(begin + s * length + j);
#ifdef __clang__
// The lanes are the vectors. With AVX-512, clang would vectorise integer sums across steps instead, by slow gathers.
#pragma clang loop vectorize(disable) interleave(disable)
#endif
      for (std::size_t i = begin + width; i < begin + length; i += width)
        for (std::size_t s = 0; s < streams; ++s)
          for (std::size_t j = 0; j < width; ++j) cpu::accumulate<T>(lanes[s][j], op, element(i + s * length + j));
      for (const auto& stream : lanes)
        for (T lane : stream) cpu::accumulate<T>(total, op, std::move(lane));
      begin += streams * length;
    }
  }
  for (; begin < end; ++begin) cpu::accumulate<T>(total, op, element(begin));
  return total;
}

/// The reduction of `total` and in[0, count), of which one is not empty. The order depends on `count` alone.
template <class T, class In, class Op>
T reduce(workers team, std::size_t count, const In& in, const Op& op, std::optional<T> total) {
  const blocks parts{count, 4096 * (count / 4096 / 512 + 1)};
  std::vector<std::optional<T>> sums(parts.number());
  team.split(sums.size(), 1, [&](std::size_t first, std::size_t last) {
    for (std::size_t part = first; part < last; ++part)
      sums[part].emplace(cpu::fold<T, true>(in, parts.begin(part), parts.end(part), op));
  });
  for (std::optional<T>& sum : sums) cpu::accumulate<T>(total, op, std::move(*sum));
  return std::move(*total);
}

} // namespace falx::detail::cpu
