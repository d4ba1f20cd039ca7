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

/// More than one, so that a worker that starts late leaves some to the others.
constexpr std::size_t shares_per_worker = 4;

struct interval {
  std::size_t begin;
  std::size_t end;

  [[nodiscard]] std::size_t size() const { return end - begin; }
};

/// An interval that is being cut in two. Its pivot lies at its front.
struct cut {
  interval whole;
  double fraction;          ///< of the elements that should come before the pivot
  bool repeats = false;     ///< whether the sample had others like the pivot
  std::size_t boundary = 0; ///< where the elements that go last begin
};

/// A piece of a cut that one worker partitions.
struct share {
  cut* of;
  interval place;
  std::size_t lows = 0;
};

struct block_swap {
  std::size_t first;
  std::size_t second;
  std::size_t count;
};

/// Cuts all intervals of a round at once, so that the number of serial steps grows only with the depth.
class partitioner {
public:
  partitioner(workers team, const sort_steps& steps) : m_team(team), m_steps(steps) {}

  /// The two sides of each cut. What lies between them is in its final place.
  std::vector<interval> run(std::vector<cut> cuts) const {
    m_team.each(cuts.size(), [&](std::size_t i) { choose_pivot(cuts[i]); });
    partition(cuts, false);
    std::vector<interval> sides;
    std::vector<cut> with_repeats;
    for (const cut& each : cuts) {
      const std::size_t pivot = each.boundary - 1;
      if (pivot != each.whole.begin) m_steps.swap(each.whole.begin, pivot, 1);
      sides.push_back({each.whole.begin, pivot});
      if (each.repeats)
        with_repeats.push_back({{pivot, each.whole.end}, 0});
      else
        sides.push_back({pivot + 1, each.whole.end});
    }
    partition(with_repeats, true);
    for (const cut& each : with_repeats) sides.push_back({each.boundary, each.whole.end});
    return sides;
  }

private:
  void choose_pivot(cut& wanted) const {
    const interval whole = wanted.whole;
    std::minstd_rand random(whole.begin + whole.end);
    std::vector<std::size_t> sample(std::min<std::size_t>(whole.size() / 64, 2048));
    const std::size_t stride = whole.size() / sample.size();
    for (std::size_t i = 0; i < sample.size(); ++i) sample[i] = whole.begin + i * stride + random() % stride;

    // Quickselect. Unlike std::nth_element, it stays within its array when `less` is no order.
    const auto chosen =
        sample.begin() + static_cast<std::ptrdiff_t>(wanted.fraction * static_cast<double>(sample.size()));
    for (auto first = sample.begin(), last = sample.end();;) {
      const std::size_t guess = *chosen;
      const auto equal =
          std::partition(first, last, [&](std::size_t i) { return i != guess && m_steps.less(i, guess); });
      const auto greater =
          std::partition(equal, last, [&](std::size_t i) { return i == guess || !m_steps.less(guess, i); });
      wanted.repeats = greater - equal > 1;
      if (chosen < equal)
        last = equal;
      else if (chosen >= greater)
        first = greater;
      else
        break;
    }
    if (*chosen != whole.begin) m_steps.swap(whole.begin, *chosen, 1);
  }

  /// Workers partition shares. Then what is on the wrong side of its cut's boundary changes places.
  void partition(std::span<cut> cuts, bool or_equal) const {
    std::size_t total = 0;
    for (const cut& each : cuts) total += each.whole.size();
    // A cut of one share needs no exchange.
    const std::size_t share_size =
        cuts.size() >= m_team.size() ? total : std::max(total / (shares_per_worker * m_team.size()) + 1, least_share);
    std::vector<share> shares;
    for (cut& each : cuts) {
      each.boundary = each.whole.begin + 1;
      const blocks parts{each.whole.size() - 1, share_size};
      for (std::size_t part = 0; part < parts.number(); ++part)
        shares.push_back({&each, {each.boundary + parts.begin(part), each.boundary + parts.end(part)}});
    }
    m_team.split(shares.size(), 1, [&](std::size_t first, std::size_t last) {
      for (share& each : std::span(shares).subspan(first, last - first))
        each.lows = m_steps.partition(each.place.begin, each.place.end, each.of->whole.begin, or_equal);
    });
    for (const share& each : shares) each.of->boundary += each.lows;

    // Each cut adds as many elements to one list as to the other, so no swap crosses from one cut to another.
    std::vector<interval> early_highs;
    std::vector<interval> late_lows;
    for (const auto& [of, place, lows] : shares) {
      const std::size_t middle = place.begin + lows;
      if (middle < std::min(place.end, of->boundary))
        early_highs.push_back({middle, std::min(place.end, of->boundary)});
      if (std::max(place.begin, of->boundary) < middle)
        late_lows.push_back({std::max(place.begin, of->boundary), middle});
    }
    exchange(std::move(early_highs), std::move(late_lows));
  }

  /// Swaps two lists of intervals, which have the same number of elements.
  void exchange(std::vector<interval> these, std::vector<interval> those) const {
    std::vector<block_swap> swaps;
    while (!these.empty()) {
      const std::size_t count = std::min({these.back().size(), those.back().size(), 4 * least_share});
      swaps.push_back({these.back().end -= count, those.back().end -= count, count});
      if (these.back().size() == 0) these.pop_back();
      if (those.back().size() == 0) those.pop_back();
    }
    m_team.each(swaps.size(), [&](std::size_t i) { m_steps.swap(swaps[i].first, swaps[i].second, swaps[i].count); });
  }

  workers m_team;
  const sort_steps& m_steps;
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
  const std::size_t portion = team.size() == 1 ? count : wanted / (team.size() * parts_per_worker);
  const auto part_size = static_cast<double>(std::max(portion, least_share));

  const partitioner cutter(team, steps);
  std::vector<interval> parts;
  std::vector<interval> open{{0, count}};
  // The limit on rounds matters only if the pivots keep failing, as when `less` is no order.
  for (unsigned round = 0; !open.empty(); ++round) {
    std::vector<cut> cuts;
    for (const interval next : open) {
      if (next.size() < 2 || next.end <= focus.begin || next.begin >= focus.end) continue;
      const auto pieces = static_cast<std::size_t>(std::lround(static_cast<double>(next.size()) / part_size));
      const bool overhangs = (next.begin < focus.begin || next.end > focus.end) && next.size() > least_share;
      const std::size_t left_pieces = pieces / 2;
      if ((pieces < 2 && !overhangs) || round == 64)
        parts.push_back(next);
      else
        cuts.push_back({next, pieces < 2 ? 0.5 : static_cast<double>(left_pieces) / static_cast<double>(pieces)});
    }
    open = cutter.run(std::move(cuts));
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
