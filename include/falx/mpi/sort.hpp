// falx::mpi::sort: sort each segment, find exact splitters, trade the pieces, and merge them.
#pragma once

#include <falx/algorithm/ops/merge.hpp>
#include <falx/algorithm/ops/sort.hpp>
#include <falx/mpi/distributed_vector.hpp>
#include <falx/mpi/elementwise.hpp>
#include <falx/mpi/splitters.hpp>
#include <falx/mpi/transport.hpp>

#include <algorithm>
#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

namespace falx::detail::mpi {

/// Merges the sorted runs of `from` that `bounds` marks, two at a time, back and forth, and ends in `to`.
template <class T, class Less>
void merge_runs(const layout& cut, T* from, T* to, std::vector<std::size_t> bounds, const Less& less) {
  T* const destination = to;
  bounds.erase(std::unique(bounds.begin(), bounds.end()), bounds.end());
  for (std::size_t runs = bounds.size() - 1, width = 1; width < runs; width *= 2, std::swap(from, to)) {
    const auto at = [&](std::size_t run) { return bounds[std::min(run, runs)]; };
    for (std::size_t run = 0; run < runs; run += 2 * width)
      oneapi::dpl::merge(policy_of(cut), from + at(run), from + at(run + width), from + at(run + width),
                         from + at(run + (2 * width)), to + at(run), less);
  }
  if (from != destination) cut.ranks().queue().copy(from, destination, bounds.back());
}

/// Collective: tells each rank how much this one has for it. Gives the bounds of the runs that this one will get.
inline std::vector<std::size_t> incoming_bounds(agreement& all, const layout& cut,
                                                const std::vector<std::size_t>& cuts) {
  const std::size_t ranks = cuts.size() - 1;
  std::vector<std::uint64_t> sizes(ranks);
  for (std::size_t rank = 0; rank < ranks; ++rank) sizes[rank] = cuts[rank + 1] - cuts[rank];
  MPI_Alltoall(MPI_IN_PLACE, 1, MPI_UINT64_T, sizes.data(), 1, MPI_UINT64_T, all.comm());
  std::vector<std::size_t> bounds(ranks + 1);
  std::partial_sum(sizes.begin(), sizes.end(), bounds.begin() + 1);
  all.attempt([&] {
    if (!std::ranges::is_sorted(cuts) || bounds.back() != cut.local_size())
      fail(sycl::errc::invalid,
           "the comparison is not a strict weak ordering of these keys. Look for NaNs, or for <= in place of <.");
  });
  return bounds;
}

} // namespace falx::detail::mpi

namespace falx::mpi {

/// Collective. The layout stays as it is. Not stable. With several ranks it needs room for a second copy of the
/// segment.
template <class T, class Less = std::less<>> void sort(distributed_vector<T>& vector, Less less = {}) {
  namespace steps = detail::mpi;
  const layout& cut = vector.get_layout();
  const std::span<T> own = vector.local();
  const auto ranks = static_cast<std::size_t>(cut.ranks().size());
  steps::agreement all = steps::begin_call("sort", cut);

  std::shared_ptr<std::byte> spare;
  std::optional<steps::splitter_search<T, Less>> search;
  steps::on_queue(all, cut.ranks(), [&] {
    oneapi::dpl::sort(steps::policy_of(cut), own.data(), own.data() + own.size(), less);
    if (ranks == 1) return;
    spare = detail::allocate_temporary(detail::device_of(vector.queue()), own.size_bytes());
    search.emplace(cut, own, less);
  });
  all.settle();
  if (ranks == 1) return;

  const std::vector<std::size_t> cuts = search->run(all);
  const std::vector<std::size_t> bounds = steps::incoming_bounds(all, cut, cuts);
  const std::span<T> received(reinterpret_cast<T*>(spare.get()), own.size());
  std::vector<steps::parcel> parcels(ranks);
  for (std::size_t rank = 0; rank < ranks && !all.has_failed(); ++rank)
    parcels[rank] = {std::as_bytes(own.subspan(cuts[rank], cuts[rank + 1] - cuts[rank])),
                     std::as_writable_bytes(received.subspan(bounds[rank], bounds[rank + 1] - bounds[rank]))};
  steps::trade(all, cut.ranks(), parcels);
  steps::on_queue(all, cut.ranks(), [&] { steps::merge_runs(cut, received.data(), own.data(), bounds, less); });
  all.settle();
}

} // namespace falx::mpi
