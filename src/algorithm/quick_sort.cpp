// The parts of a parallel quicksort that do not depend on the type of the elements.
#include <falx/algorithm/cpu/quick_sort.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <random>
#include <vector>

namespace falx::detail::cpu {
namespace {

/// Fewer elements than this are not worth a second thread.
constexpr std::size_t least_share = 8192;

struct interval {
  std::size_t begin;
  std::size_t end;

  [[nodiscard]] std::size_t size() const { return end - begin; }
};

class partitioner {
public:
  partitioner(workers team, const sort_steps& steps) : m_team(team), m_steps(steps) {}

  /// Cuts `whole` near `fraction` of its length. What lies between the two results is in its final place.
  std::array<interval, 2> cut(interval whole, double fraction) {
    const bool repeated = choose_pivot(whole, fraction);
    const std::size_t pivot = whole.begin + partition({whole.begin + 1, whole.end}, whole.begin, false);
    if (pivot != whole.begin) m_steps.swap(whole.begin, pivot, 1);
    const std::size_t equal = repeated ? partition({pivot + 1, whole.end}, pivot, true) : 0;
    return {{{whole.begin, pivot}, {pivot + 1 + equal, whole.end}}};
  }

private:
  /// Moves the pivot to the front, and says whether the sample had others like it.
  bool choose_pivot(interval whole, double fraction) {
    std::vector<std::size_t> sample(std::min<std::size_t>(whole.size() / 64, 4096));
    const std::size_t stride = whole.size() / sample.size();
    for (std::size_t i = 0; i < sample.size(); ++i) sample[i] = whole.begin + i * stride + m_random() % stride;
    // Unlike std::nth_element, a heap stays within its array when `less` is no order.
    const auto chosen = sample.begin() + static_cast<std::ptrdiff_t>(fraction * static_cast<double>(sample.size()));
    std::partial_sort(sample.begin(), chosen + 2, sample.end(), m_steps.less);
    const bool repeated = !m_steps.less(chosen[0], chosen[1]);
    if (*chosen != whole.begin) m_steps.swap(whole.begin, *chosen, 1);
    return repeated;
  }

  /// Each worker partitions a share. Then what is on the wrong side of the overall boundary changes places.
  std::size_t partition(interval whole, std::size_t pivot, bool or_equal) const {
    const blocks shares{whole.size(), std::max(whole.size() / m_team.size() + 1, least_share)};
    std::vector<std::size_t> lows(shares.number());
    m_team.each(lows.size(), [&](std::size_t share) {
      lows[share] =
          m_steps.partition(whole.begin + shares.begin(share), whole.begin + shares.end(share), pivot, or_equal);
    });
    std::size_t boundary = 0;
    for (const std::size_t low : lows) boundary += low;

    std::vector<interval> early_highs;
    std::vector<interval> late_lows;
    for (std::size_t share = 0; share < lows.size(); ++share) {
      const std::size_t middle = shares.begin(share) + lows[share];
      if (middle < std::min(shares.end(share), boundary))
        early_highs.push_back({whole.begin + middle, whole.begin + std::min(shares.end(share), boundary)});
      if (std::max(shares.begin(share), boundary) < middle)
        late_lows.push_back({whole.begin + std::max(shares.begin(share), boundary), whole.begin + middle});
    }
    exchange(std::move(early_highs), std::move(late_lows));
    return boundary;
  }

  /// Swaps two lists of intervals, which have the same number of elements.
  void exchange(std::vector<interval> these, std::vector<interval> those) const {
    std::vector<std::array<std::size_t, 3>> swaps;
    while (!these.empty()) {
      const std::size_t count = std::min({these.back().size(), those.back().size(), 8 * least_share});
      swaps.push_back({these.back().end -= count, those.back().end -= count, count});
      if (these.back().size() == 0) these.pop_back();
      if (those.back().size() == 0) those.pop_back();
    }
    m_team.each(swaps.size(), [&](std::size_t i) { m_steps.swap(swaps[i][0], swaps[i][1], swaps[i][2]); });
  }

  workers m_team;
  const sort_steps& m_steps;
  std::minstd_rand m_random;
};

using network = std::vector<std::pair<std::uint8_t, std::uint8_t>>;

/// Batcher's merge exchange: Knuth, The Art of Computer Programming, 5.2.2, algorithm M.
network make_network(std::size_t count) {
  network pairs;
  const std::size_t top = std::bit_ceil(count) / 2;
  for (std::size_t bit = top; bit > 0; bit /= 2) {
    std::size_t distance = bit;
    std::size_t wanted = 0;
    for (std::size_t reach = top; reach >= bit; distance = reach - bit, reach /= 2, wanted = bit)
      for (std::size_t i = 0; i + distance < count; ++i)
        if ((i & bit) == wanted) pairs.emplace_back(i, i + distance);
  }
  return pairs;
}

} // namespace

void sort_in_parts(workers team, std::size_t count, sort_focus focus, std::size_t parts_per_worker,
                   const sort_steps& steps) {
  const std::size_t wanted = std::min(count, focus.end) - focus.begin;
  const std::size_t share = team.size() == 1 ? count : wanted / (team.size() * parts_per_worker);
  const auto part_size = static_cast<double>(std::max(share, least_share));

  partitioner cutter(team, steps);
  std::vector<interval> parts;
  std::vector<interval> open{{0, count}};
  // The budget matters only if the pivots keep failing, as when `less` is no order.
  for (std::size_t budget = 64 + 4 * team.size() * parts_per_worker; !open.empty();) {
    const interval next = open.back();
    open.pop_back();
    if (next.size() < 2 || next.end <= focus.begin || next.begin >= focus.end) continue;
    const auto pieces = static_cast<std::size_t>(std::lround(static_cast<double>(next.size()) / part_size));
    const bool overhangs = (next.begin < focus.begin || next.end > focus.end) && next.size() > least_share;
    if ((pieces < 2 && !overhangs) || budget == 0) {
      parts.push_back(next);
      continue;
    }
    --budget;
    const std::size_t left_pieces = pieces / 2;
    const double fraction = pieces < 2 ? 0.5 : static_cast<double>(left_pieces) / static_cast<double>(pieces);
    for (const interval side : cutter.cut(next, fraction)) open.push_back(side);
  }
  std::sort(parts.begin(), parts.end(), [](interval a, interval b) { return a.size() > b.size(); });
  team.each(parts.size(), [&](std::size_t i) { steps.sort(parts[i].begin, parts[i].end); });
}

std::span<const std::pair<std::uint8_t, std::uint8_t>> sorting_network(std::size_t count) {
  static const auto& networks = *[] { // outlives the program's static objects
    auto* all = new std::array<network, largest_network + 1>;
    for (std::size_t size = 0; size < all->size(); ++size) (*all)[size] = make_network(size);
    return all;
  }();
  return networks[count];
}

} // namespace falx::detail::cpu
