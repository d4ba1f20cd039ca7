// Between a distributed vector and one array on one rank.
#pragma once

#include <falx/mpi/distributed_vector.hpp>
#include <falx/mpi/transport.hpp>

#include <span>
#include <type_traits>
#include <vector>

namespace falx::detail::mpi {

/// `segment` goes to its place in `whole` on `root` if `Whole` can be written, and else comes from there.
template <class Segment, class Whole>
void trade_with_root(agreement& all, const layout& cut, std::span<Segment> segment, std::span<Whole> whole, int root) {
  const falx::mpi::communicator& ranks = cut.ranks();
  std::vector<parcel> parcels(static_cast<std::size_t>(ranks.size()));
  const auto put = []<class T>(parcel& into, std::span<T> elements) {
    if constexpr (std::is_const_v<T>)
      into.out = std::as_bytes(elements);
    else
      into.in = std::as_writable_bytes(elements);
  };
  on_queue(all, ranks, [&] {
    if (root < 0 || root >= ranks.size())
      fail(sycl::errc::invalid, "the root is %d. Pass a rank from 0 to %d.", root, ranks.size() - 1);
    put(parcels[root], segment);
    if (ranks.rank() != root) return;
    if (whole.size() != cut.size())
      fail(sycl::errc::invalid, "the root's array has %zu elements and the vector %zu. Make them equal.", whole.size(),
           cut.size());
    for (int rank = 0; rank < ranks.size(); ++rank) put(parcels[rank], whole.subspan(cut.offset(rank), cut.size(rank)));
  });
  all.settle();
  all.expect_alike(static_cast<std::uint64_t>(root), "the root");
  trade(all, ranks, parcels);
  all.settle();
}

} // namespace falx::detail::mpi

namespace falx::mpi {

/// Collective. `whole` is host or device memory, and counts only on `root`.
template <class T>
void scatter(std::type_identity_t<std::span<const T>> whole, distributed_vector<T>& vector, int root = 0) {
  detail::mpi::agreement all = detail::mpi::begin_call("scatter", vector.get_layout());
  detail::mpi::trade_with_root(all, vector.get_layout(), vector.local(), whole, root);
}

template <class T>
void gather(const distributed_vector<T>& vector, std::type_identity_t<std::span<T>> whole, int root = 0) {
  detail::mpi::agreement all = detail::mpi::begin_call("gather", vector.get_layout());
  detail::mpi::trade_with_root(all, vector.get_layout(), vector.local(), whole, root);
}

/// Collective. The whole vector on `root`, and nothing on the other ranks.
template <std::default_initializable T> std::vector<T> gather(const distributed_vector<T>& vector, int root = 0) {
  detail::mpi::agreement all = detail::mpi::begin_call("gather", vector.get_layout());
  std::vector<T> whole;
  all.attempt([&] { whole.resize(vector.get_layout().ranks().rank() == root ? vector.size() : 0); });
  detail::mpi::trade_with_root(all, vector.get_layout(), vector.local(), std::span(whole), root);
  return whole;
}

} // namespace falx::mpi
