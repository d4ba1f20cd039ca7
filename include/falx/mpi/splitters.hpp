// Finds where to cut each rank's sorted segment so that every rank ends with exactly as many elements as it has now.
//
// Equal keys are ordered by rank and then by index, so all elements differ, and any number of repeats splits evenly.
// Each rank has a window of its segment for each boundary between two ranks. In a round, the weighted median of the
// windows' middles becomes the boundary's pivot, and all count the elements below it. That drops at least a quarter of
// what is in the windows, and usually half.
#pragma once

#include <falx/mpi/layout.hpp>
#include <falx/mpi/usm_array.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace falx::detail::mpi {

template <class T> struct candidate {
  T key;
  std::uint64_t rank;
  std::uint64_t index;
  std::uint64_t weight; ///< the size of its window; 0 if there is no key
};

/// Boundary b is the start of rank b's segment, and that rank chooses its pivots. The arrays are pinned host memory
/// that both kernels and MPI use: `Less` may be callable only on the device.
template <class T, class Less> class splitter_search {
public:
  splitter_search(const layout& cut, std::span<const T> sorted, Less less)
      : m_cut(cut), m_ranks(static_cast<std::size_t>(cut.ranks().size())), m_sorted(sorted), m_less(less),
        m_candidates(allocate_array<candidate<T>>(queue(), sycl::usm::alloc::host, (3 * m_ranks) + 1)),
        m_numbers(allocate_array<std::uint64_t>(queue(), sycl::usm::alloc::host, 3 * m_ranks)), m_sums(m_ranks + 1) {
    for (std::size_t b = 0; b < m_ranks; ++b) {
      const std::size_t wanted = cut.offset(static_cast<int>(b));
      low()[b] = wanted == cut.size() ? sorted.size() : 0;
      high()[b] = wanted == 0 ? 0 : sorted.size();
    }
  }

  /// Collective. Rank r is to get the local elements [result[r], result[r + 1]).
  std::vector<std::size_t> run(agreement& all) {
    constexpr int bytes = sizeof(candidate<T>);
    for (;;) {
      on_queue(all, m_cut.ranks(), [&] { propose(); });
      MPI_Alltoall(proposed(), bytes, MPI_BYTE, received(), bytes, MPI_BYTE, all.comm());
      on_queue(all, m_cut.ranks(), [&] { choose(); });
      MPI_Allgather(chosen(), bytes, MPI_BYTE, pivots(), bytes, MPI_BYTE, all.comm());
      on_queue(all, m_cut.ranks(), [&] { count_below(); });
      std::copy_n(below(), m_ranks, m_sums.begin());
      m_sums.back() = all.has_failed() ? 1 : 0;
      MPI_Allreduce(MPI_IN_PLACE, m_sums.data(), static_cast<int>(m_sums.size()), MPI_UINT64_T, MPI_SUM, all.comm());
      if (m_sums.back() != 0) all.settle();
      if (!narrow()) break;
    }
    std::vector<std::size_t> cuts(low(), low() + m_ranks);
    cuts.push_back(m_sorted.size());
    return cuts;
  }

private:
  sycl::queue& queue() const { return m_cut.ranks().queue(); }
  std::uint64_t me() const { return static_cast<std::uint64_t>(m_cut.ranks().rank()); }

  candidate<T>* proposed() const { return m_candidates.get(); }
  candidate<T>* received() const { return proposed() + m_ranks; }
  candidate<T>* pivots() const { return received() + m_ranks; }
  candidate<T>* chosen() const { return pivots() + m_ranks; }
  std::uint64_t* low() const { return m_numbers.get(); }
  std::uint64_t* high() const { return low() + m_ranks; }
  std::uint64_t* below() const { return high() + m_ranks; }

  void propose() const {
    queue().parallel_for(
        m_ranks, [keys = m_sorted.data(), out = proposed(), low = low(), high = high(), rank = me()](std::size_t b) {
          const std::uint64_t middle = low[b] + ((high[b] - low[b]) / 2);
          if (low[b] < high[b])
            out[b] = {keys[middle], rank, middle, high[b] - low[b]};
          else
            out[b].weight = 0;
        });
  }

  void choose() const {
    // One with a key stays even if `Less` is no ordering and no median is found, so that the search still ends.
    *chosen() = *std::max_element(received(), received() + m_ranks,
                                  [](const auto& a, const auto& b) { return a.weight < b.weight; });
    std::fill_n(below(), m_ranks, 0);
    queue()
        .parallel_for(m_ranks,
                      [all = received(), count = m_ranks, is_median = below(), less = m_less](std::size_t r) {
                        const candidate<T> own = all[r];
                        if (own.weight == 0) return;
                        std::uint64_t before = 0;
                        std::uint64_t total = 0;
                        for (std::size_t other = 0; other < count; ++other) {
                          const candidate<T> theirs = all[other];
                          total += theirs.weight;
                          if (theirs.weight != 0 && other != r &&
                              (other < r ? !less(own.key, theirs.key) : less(theirs.key, own.key)))
                            before += theirs.weight;
                        }
                        is_median[r] = before <= total / 2 && total / 2 < before + own.weight ? 1 : 0;
                      })
        .wait();
    for (std::size_t r = 0; r < m_ranks; ++r)
      if (below()[r] != 0) *chosen() = received()[r];
  }

  void count_below() const {
    queue().parallel_for(m_ranks, [keys = m_sorted.data(), all = pivots(), low = low(), high = high(), out = below(),
                                   rank = me(), less = m_less](std::size_t b) {
      const candidate<T> pivot = all[b];
      const auto is_below = [&](const T& key) {
        return rank < pivot.rank ? !less(pivot.key, key) : less(key, pivot.key);
      };
      if (pivot.weight != 0 && pivot.rank == rank)
        out[b] = pivot.index;
      else
        out[b] = static_cast<std::uint64_t>(std::partition_point(keys + low[b], keys + high[b], is_below) - keys);
    });
  }

  /// False when every window on every rank is closed.
  bool narrow() const {
    bool is_open = false;
    for (std::size_t b = 0; b < m_ranks; ++b) {
      const candidate<T>& pivot = pivots()[b];
      if (pivot.weight == 0) continue;
      const std::size_t wanted = m_cut.offset(static_cast<int>(b));
      if (m_sums[b] >= wanted) high()[b] = below()[b];
      if (m_sums[b] <= wanted) low()[b] = below()[b] + (m_sums[b] < wanted && pivot.rank == me() ? 1 : 0);
      is_open = is_open || m_sums[b] != wanted;
    }
    return is_open;
  }

  const layout& m_cut;
  std::size_t m_ranks;
  std::span<const T> m_sorted;
  Less m_less;
  usm_array<candidate<T>> m_candidates;
  usm_array<std::uint64_t> m_numbers;
  std::vector<std::uint64_t> m_sums; ///< of below() over all ranks, and then the number of ranks that have failed
};

} // namespace falx::detail::mpi
