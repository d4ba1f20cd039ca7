// How a range is cut into segments, and what makes a distributed range.
#pragma once

#include <falx/mpi/agreement.hpp>
#include <falx/mpi/communicator.hpp>

#include <concepts>
#include <cstddef>
#include <numeric>
#include <vector>

namespace falx::mpi {

/// Rank r holds the elements [offset(r), offset(r + 1)). Every rank knows the whole layout.
class layout {
public:
  layout(communicator ranks, const std::vector<std::size_t>& sizes)
      : m_ranks(std::move(ranks)), m_offsets(sizes.size() + 1) {
    std::partial_sum(sizes.begin(), sizes.end(), m_offsets.begin() + 1);
  }

  const communicator& ranks() const { return m_ranks; }
  std::size_t size() const { return m_offsets.back(); }
  std::size_t offset(int rank) const { return m_offsets[static_cast<std::size_t>(rank)]; }
  std::size_t size(int rank) const { return offset(rank + 1) - offset(rank); }

  std::size_t local_offset() const { return offset(m_ranks.rank()); }
  std::size_t local_size() const { return size(m_ranks.rank()); }

  friend bool operator==(const layout&, const layout&) = default;

private:
  communicator m_ranks;
  std::vector<std::size_t> m_offsets;
};

/// `local()` is this rank's segment, as a range that kernels and algorithms take. It throws if the range is a zip of
/// ranges that do not line up.
template <class Range>
concept DistributedRange = requires(Range& range) {
  { range.get_layout() } -> std::same_as<const layout&>;
  range.local();
};

} // namespace falx::mpi

namespace falx::detail::mpi {

using falx::mpi::DistributedRange;
using falx::mpi::layout;

inline void require_lined_up(const layout& one, const layout& other) {
  if (one == other) return;
  if (one.ranks() != other.ranks())
    fail(sycl::errc::invalid,
         "the ranges do not line up: they are on different communicators. Make them on the same one.");
  int rank = 0;
  while (one.size(rank) == other.size(rank)) ++rank;
  fail(sycl::errc::invalid,
       "the ranges do not line up: one has %zu elements and the other %zu, of which %zu and %zu are on rank %d. Make "
       "them with the same layout.",
       one.size(), other.size(), one.size(rank), other.size(rank), rank);
}

/// The start of a collective call on a range with `cut`.
inline agreement begin_call(const char* name, const layout& cut) {
  agreement all(state_of(cut.ranks()).comm, name);
  all.expect_alike(cut.size(), "the size of the range");
  return all;
}

/// A local step that runs on the queue. It is complete on return, and an error in one of its kernels counts as its own.
template <std::invocable Step> void on_queue(agreement& all, const falx::mpi::communicator& ranks, Step&& step) {
  all.attempt([&] {
    step();
    ranks.queue().wait_and_throw();
  });
}

} // namespace falx::detail::mpi
