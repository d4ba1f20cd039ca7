// Copies of the elements on either side of a rank's segment, and their exchange.
#pragma once

#include <falx/mpi/layout.hpp>
#include <falx/mpi/transport.hpp>
#include <falx/mpi/usm_array.hpp>

#include <algorithm>
#include <cstddef>
#include <memory>
#include <utility>
#include <vector>

namespace falx::mpi {

/// How many elements before and after its segment a rank keeps copies of. Beyond the ends of a vector that is not
/// periodic, an exchange leaves them as they are, so they can hold boundary values.
struct halo {
  std::size_t left = 0;
  std::size_t right = 0;
  bool periodic = false;

  friend bool operator==(const halo&, const halo&) = default;
};

} // namespace falx::mpi

namespace falx::detail::mpi {

/// The messages that fill one vector's halos. A halo may reach over several short or empty segments.
class halo_plan {
public:
  halo_plan(const layout& cut, falx::mpi::halo widths, std::byte* segment, std::size_t element_bytes)
      : m_ranks(cut.ranks()), m_all(state_of(m_ranks).comm, "exchange_halo") {
    const int me = m_ranks.rank();
    const auto add = [&](std::vector<message>& list, int peer, std::ptrdiff_t first, std::ptrdiff_t count) {
      std::byte* memory = segment + ((first - static_cast<std::ptrdiff_t>(cut.offset(me))) *
                                     static_cast<std::ptrdiff_t>(element_bytes));
      for (std::size_t done = 0, bytes = static_cast<std::size_t>(count) * element_bytes; done < bytes;
           done += message_limit)
        list.push_back({peer, memory + done, memory + done, std::min(bytes - done, message_limit)});
    };
    for (int peer = 0; peer < m_ranks.size(); ++peer) {
      for_each_overlap(cut, widths, me, peer,
                       [&](auto first, auto count, auto) { add(m_receives, peer, first, count); });
      for_each_overlap(cut, widths, peer, me,
                       [&](auto first, auto count, auto turn) { add(m_sends, peer, first - turn, count); });
    }
    if (cut.local_size() + widths.left + widths.right > 0 && needs_staging(segment - (widths.left * element_bytes)))
      stage();
  }

  /// Waits for the queue, so that the segment is final, and starts the messages.
  void begin() {
    if (!m_requests.empty())
      fail(sycl::errc::invalid,
           "falx::mpi::begin_halo_exchange: the last one is still open. Call finish() on it first.");
    m_all = agreement(m_all.comm(), "exchange_halo");
    on_queue(m_all, m_ranks, [&] { copy_staged(m_sends, &message::wire, &message::memory); });
    for (const message& each : m_receives)
      MPI_Irecv(each.wire, static_cast<int>(each.bytes), MPI_BYTE, each.peer, halo_tag, m_all.comm(),
                &m_requests.emplace_back());
    for (const message& each : m_sends)
      MPI_Isend(each.wire, static_cast<int>(each.bytes), MPI_BYTE, each.peer, halo_tag, m_all.comm(),
                &m_requests.emplace_back());
    m_first_failed = m_all.has_failed() ? m_ranks.rank() : m_ranks.size();
    MPI_Iallreduce(MPI_IN_PLACE, &m_first_failed, 1, MPI_INT, MPI_MIN, m_all.comm(), &m_requests.emplace_back());
  }

  /// Work that is submitted to the queue after this sees the new halos.
  void finish() {
    if (m_requests.empty()) return;
    MPI_Waitall(static_cast<int>(m_requests.size()), m_requests.data(), MPI_STATUSES_IGNORE);
    m_requests.clear();
    if (m_first_failed < m_ranks.size()) m_all.throw_error_of(m_first_failed);
    // Only a lost device refuses these copies, and the next collective call reports that on every rank.
    m_all.attempt([&] { copy_staged(m_receives, &message::memory, &message::wire); });
  }

private:
  struct message {
    int peer;
    std::byte* memory;
    std::byte* wire; ///< what MPI is given: `memory`, or its place in pinned memory
    std::size_t bytes;
  };

  /// Calls `visit(first, count, turn)` for each part of the halos of `receiver` that `owner` has. Indices are global,
  /// and run past the ends of the vector by `turn`.
  template <class Visit>
  static void for_each_overlap(const layout& cut, falx::mpi::halo widths, int receiver, int owner, Visit visit) {
    const auto at = [&](int rank) { return static_cast<std::ptrdiff_t>(cut.offset(rank)); };
    const auto size = static_cast<std::ptrdiff_t>(cut.size());
    const std::pair left{at(receiver) - static_cast<std::ptrdiff_t>(widths.left), at(receiver)};
    const std::pair right{at(receiver + 1), at(receiver + 1) + static_cast<std::ptrdiff_t>(widths.right)};
    for (const auto& [begin, end] : {left, right}) {
      for (const std::ptrdiff_t turn : {-size, std::ptrdiff_t{0}, size}) {
        const std::ptrdiff_t first = std::max(begin, at(owner) + turn);
        const std::ptrdiff_t last = std::min(end, at(owner + 1) + turn);
        if (first < last && (turn == 0 || widths.periodic)) visit(first, last - first, turn);
      }
    }
  }

  void stage() {
    std::size_t total = 0;
    for (const auto* list : {&m_sends, &m_receives})
      for (const message& each : *list) total += each.bytes;
    m_pinned = allocate_array<std::byte>(m_ranks.queue(), sycl::usm::alloc::host, total);
    std::byte* next = m_pinned.get();
    for (auto* list : {&m_sends, &m_receives})
      for (message& each : *list) each.wire = std::exchange(next, next + each.bytes);
  }

  void copy_staged(const std::vector<message>& list, std::byte* message::* to, std::byte* message::* from) const {
    if (!m_pinned) return;
    for (const message& each : list) m_ranks.queue().memcpy(each.*to, each.*from, each.bytes);
  }

  falx::mpi::communicator m_ranks;
  agreement m_all;
  std::vector<message> m_sends;
  std::vector<message> m_receives;
  usm_array<std::byte> m_pinned;
  std::vector<MPI_Request> m_requests;
  int m_first_failed = 0;
};

} // namespace falx::detail::mpi

namespace falx::mpi {

/// An exchange of halos that is under way. Until it is finished, kernels may read the segment, and write other vectors;
/// they may not touch the halos. It must end before its vector does.
class [[nodiscard]] halo_exchange {
public:
  explicit halo_exchange(detail::mpi::halo_plan& plan) : m_plan(plan) { plan.begin(); }
  halo_exchange(const halo_exchange&) = delete;
  halo_exchange& operator=(const halo_exchange&) = delete;

  ~halo_exchange() noexcept(false) {
    try {
      finish();
    } catch (...) {
      if (std::uncaught_exceptions() == m_exceptions_before) throw;
    }
  }

  /// Collective. Work that is submitted to the queue after this sees the new halos.
  void finish() {
    if (std::exchange(m_is_open, false)) m_plan.finish();
  }

private:
  detail::mpi::halo_plan& m_plan;
  bool m_is_open = true;
  int m_exceptions_before = std::uncaught_exceptions();
};

} // namespace falx::mpi
