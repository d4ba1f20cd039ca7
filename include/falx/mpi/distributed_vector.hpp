// falx::mpi::distributed_vector
#pragma once

#include <falx/core/id.hpp>
#include <falx/mpi/halo.hpp>
#include <falx/mpi/layout.hpp>
#include <falx/mpi/usm_array.hpp>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <type_traits>

namespace falx::mpi {

/// The number of elements that this rank is to hold, where the ranks choose for themselves.
struct local_size {
  std::size_t count;
};

/// One segment of device memory on each rank. Making one is collective; the elements start as zero bytes.
template <class T> class distributed_vector {
  static_assert(std::is_trivially_copyable_v<T>,
                "the elements of a distributed_vector travel as bytes: they must be trivially copyable");

public:
  using value_type = T;

  /// `size` elements in all, dealt evenly.
  distributed_vector(const communicator& ranks, std::size_t size, halo widths = {})
      : distributed_vector(agree_on_layout(ranks, ranks.share_of(size), size), widths) {}

  distributed_vector(const communicator& ranks, mpi::local_size mine, halo widths = {})
      : distributed_vector(agree_on_layout(ranks, mine.count, 0), widths) {}

  /// Lines up with the range that `cut` comes from.
  explicit distributed_vector(const layout& cut, halo widths = {})
      : m_layout(std::make_shared<const layout>(cut)), m_halo(widths) {
    detail::mpi::agreement all = detail::mpi::begin_call("distributed_vector", cut);
    detail::mpi::on_queue(all, cut.ranks(), [&] { allocate(); });
    for (const halo& theirs : all.gather(widths))
      if (theirs != widths)
        detail::fail(sycl::errc::invalid,
                     "falx::mpi::distributed_vector: the ranks ask for different halos. Pass the same on each.");
  }

  const layout& get_layout() const { return *m_layout; }
  sycl::queue& queue() const { return m_layout->ranks().queue(); }

  /// On all ranks together.
  std::size_t size() const { return m_layout->size(); }

  /// The index in the whole vector of `local()[0]`.
  std::size_t local_offset() const { return m_layout->local_offset(); }

  /// This rank's segment, in device memory.
  std::span<T> local() { return m_local; }
  std::span<const T> local() const { return m_local; }

  /// The left halo, the segment and the right halo.
  std::span<T> local_with_halo() { return with_halo(); }
  std::span<const T> local_with_halo() const { return with_halo(); }

  /// Collective. Kernels that are submitted before the result's finish() run while the messages travel.
  halo_exchange begin_halo_exchange() { return halo_exchange(*m_plan); }
  void exchange_halo() { begin_halo_exchange().finish(); }

  /// What views keep of the layout, so that they stay valid when the vector is moved.
  friend const std::shared_ptr<const layout>& shared_layout(const distributed_vector& vector) {
    return vector.m_layout;
  }

private:
  static layout agree_on_layout(const communicator& ranks, std::size_t mine, std::size_t total) {
    detail::mpi::agreement all(state_of(ranks).comm, "distributed_vector");
    all.expect_alike(total, "the size");
    return {ranks, all.gather(mine)};
  }

  void allocate() {
    const std::size_t count = m_layout->local_size();
    if (m_halo.periodic && std::max(m_halo.left, m_halo.right) > size())
      detail::fail(sycl::errc::invalid,
                   "a periodic halo of %zu elements is longer than the vector, which has %zu. Use a shorter one.",
                   std::max(m_halo.left, m_halo.right), size());
    // The segment starts on a boundary of 128 elements, as the algorithms' widest loads want.
    const __uint128_t before = __uint128_t{detail::ceil_div(m_halo.left, 128)} * 128;
    const auto total = static_cast<std::size_t>(std::min<__uint128_t>(before + count + m_halo.right, SIZE_MAX));
    m_memory = detail::mpi::allocate_array<T>(queue(), sycl::usm::alloc::device, total);
    queue().memset(m_memory.get(), 0, total * sizeof(T));
    m_local = {m_memory.get() + static_cast<std::size_t>(before), count};
    m_plan = std::make_unique<detail::mpi::halo_plan>(*m_layout, m_halo, reinterpret_cast<std::byte*>(m_local.data()),
                                                      sizeof(T));
  }

  std::span<T> with_halo() const { return {m_local.data() - m_halo.left, m_halo.left + m_local.size() + m_halo.right}; }

  std::shared_ptr<const layout> m_layout;
  halo m_halo;
  detail::mpi::usm_array<T> m_memory;
  std::span<T> m_local;
  std::unique_ptr<detail::mpi::halo_plan> m_plan;
};

} // namespace falx::mpi
