// Moves blocks of device or host memory between ranks.
#pragma once

#include <falx/ext/cuda/mpi.hpp>
#include <falx/mpi/layout.hpp>
#include <falx/runtime/memory.hpp>

#include <mpi.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdlib>
#include <span>
#include <string_view>
#include <vector>

namespace falx::detail::mpi {

/// No message is longer. So its count fits in an int, and a fixed amount of pinned memory serves any size.
inline constexpr std::size_t message_limit = std::size_t{16} << 20U;

enum message_tag : int { bulk_tag, halo_tag };

/// Whether `memory` must go through pinned memory on its way to or from MPI.
inline bool needs_staging(const void* memory) {
  const auto known = find_allocation(memory);
  if (!known || known->kind == sycl::usm::alloc::host) return false;
  const char* forced = std::getenv("FALX_MPI_STAGING");
  return (forced != nullptr && std::string_view(forced) == "1") ||
         !(known->owner->shares_host_memory || library_reaches(*known->owner));
}

/// What this rank sends to one other, and receives from it.
struct parcel {
  std::span<const std::byte> out;
  std::span<std::byte> in;
};

/// Collective: `parcels[r]` is traded with rank r, whose own sizes must match. The queue must be idle. It first makes
/// sure that no rank has failed, so nothing is overwritten after an error; a later error is left in `all`.
inline void trade(agreement& all, const falx::mpi::communicator& ranks, const std::vector<parcel>& parcels) {
  communicator_state& state = state_of(ranks);
  const auto is_staged = [](const parcel& each) {
    return needs_staging(each.out.data()) || needs_staging(each.in.data());
  };
  const int me = ranks.rank();
  const int count = ranks.size();
  all.attempt([&] {
    if (count > 1 && !state.staging && std::ranges::any_of(parcels, is_staged))
      state.staging = allocate_array<std::byte>(ranks.queue(), sycl::usm::alloc::host, 2 * message_limit);
  });
  all.settle();

  const auto copy = [&](void* to, const void* from, std::size_t bytes) {
    on_queue(all, ranks, [&] { ranks.queue().memcpy(to, from, bytes); });
  };
  copy(parcels[me].in.data(), parcels[me].out.data(), parcels[me].out.size());

  for (int distance = 1; distance < count; ++distance) {
    const int to = (me + distance) % count;
    const int from = (me + count - distance) % count;
    std::span<const std::byte> out = parcels[to].out;
    std::span<std::byte> in = parcels[from].in;
    std::byte* const out_stage = !out.empty() && needs_staging(out.data()) ? state.staging.get() : nullptr;
    std::byte* const in_stage = !in.empty() && needs_staging(in.data()) ? state.staging.get() + message_limit : nullptr;
    while (!out.empty() || !in.empty()) {
      const std::size_t out_bytes = std::min(out.size(), message_limit);
      const std::size_t in_bytes = std::min(in.size(), message_limit);
      std::array requests{MPI_REQUEST_NULL, MPI_REQUEST_NULL};
      if (in_bytes > 0)
        MPI_Irecv(in_stage != nullptr ? in_stage : in.data(), static_cast<int>(in_bytes), MPI_BYTE, from, bulk_tag,
                  state.comm, &requests[0]);
      if (out_bytes > 0) {
        if (out_stage != nullptr) copy(out_stage, out.data(), out_bytes);
        MPI_Isend(out_stage != nullptr ? out_stage : out.data(), static_cast<int>(out_bytes), MPI_BYTE, to, bulk_tag,
                  state.comm, &requests[1]);
      }
      MPI_Waitall(2, requests.data(), MPI_STATUSES_IGNORE);
      if (in_stage != nullptr) copy(in.data(), in_stage, in_bytes);
      out = out.subspan(out_bytes);
      in = in.subspan(in_bytes);
    }
  }
}

} // namespace falx::detail::mpi
