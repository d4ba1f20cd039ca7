// falx::mpi::communicator
#pragma once

#include <falx/api/api.hpp>
#include <falx/mpi/agreement.hpp>
#include <falx/mpi/usm_array.hpp>

#include <mpi.h>

#include <cstddef>
#include <memory>
#include <mutex>
#include <optional>

namespace falx::detail::mpi {

/// Falx's messages go over a duplicate of the user's communicator, so they never meet the user's own.
struct communicator_state {
  explicit communicator_state(MPI_Comm users) {
    MPI_Comm_dup(users, &comm);
    MPI_Comm_set_errhandler(comm, MPI_ERRORS_ARE_FATAL); // ranks cannot agree on an error of the transport itself
  }
  communicator_state(const communicator_state&) = delete;
  communicator_state& operator=(const communicator_state&) = delete;
  ~communicator_state() {
    int is_finalized = 0;
    MPI_Finalized(&is_finalized);
    if (is_finalized == 0) MPI_Comm_free(&comm);
  }

  MPI_Comm comm = MPI_COMM_NULL;
  std::optional<sycl::queue> queue;
  usm_array<std::byte> staging; ///< pinned, made on first use
};

using shared_state = std::shared_ptr<communicator_state>;

inline void require_usable(MPI_Comm comm) {
  int is_initialized = 0;
  int is_finalized = 0;
  MPI_Initialized(&is_initialized);
  MPI_Finalized(&is_finalized);
  if (is_initialized == 0 || is_finalized != 0)
    fail(sycl::errc::invalid, "falx::mpi: MPI is not running. Make vectors between MPI_Init and MPI_Finalize.");
  if (comm == MPI_COMM_NULL)
    fail(sycl::errc::invalid, "falx::mpi: the communicator is MPI_COMM_NULL. Pass one that this rank is in.");
}

/// The default device. Where that is a GPU, the ranks of a machine take its GPUs in turn.
inline sycl::device device_for(int rank_on_machine) {
  const sycl::device best;
  if (!best.is_gpu()) return best;
  const auto gpus = best.get_platform().get_devices(sycl::info::device_type::gpu);
  return gpus[static_cast<std::size_t>(rank_on_machine) % gpus.size()];
}

inline shared_state make_default_state(MPI_Comm users) {
  auto state = std::make_shared<communicator_state>(users);
  MPI_Comm machine = MPI_COMM_NULL;
  MPI_Comm_split_type(state->comm, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
  const int rank_on_machine = rank_in(machine);
  MPI_Comm_free(&machine);

  const auto rethrow = [](const sycl::exception_list& errors) { std::rethrow_exception(*errors.begin()); };
  agreement all(state->comm, "communicator");
  all.attempt([&] { state->queue.emplace(device_for(rank_on_machine), rethrow, sycl::property::queue::in_order{}); });
  all.settle();
  return state;
}

inline int make_key(MPI_Comm_delete_attr_function* on_drop) {
  int key = 0;
  MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, on_drop, &key, nullptr);
  return key;
}

inline shared_state* state_on(MPI_Comm users, int key) {
  shared_state* held = nullptr;
  int is_there = 0;
  MPI_Comm_get_attr(users, key, static_cast<void*>(&held), &is_there);
  return is_there != 0 ? held : nullptr;
}

/// MPI_Finalize drops the attributes of MPI_COMM_WORLD too late to free a communicator, and those of MPI_COMM_SELF in
/// time. This has one of the latter free `key`, and the world's state under it.
inline void free_while_mpi_runs(int& key) {
  int trigger = make_key([](MPI_Comm, int, void* held, void*) {
    int& freed = *static_cast<int*>(held);
    if (state_on(MPI_COMM_WORLD, freed) != nullptr) MPI_Comm_delete_attr(MPI_COMM_WORLD, freed);
    return MPI_Comm_free_keyval(&freed);
  });
  MPI_Comm_set_attr(MPI_COMM_SELF, trigger, &key);
  MPI_Comm_free_keyval(&trigger);
}

inline int state_key() {
  const auto release = [](MPI_Comm, int, void* held, void*) {
    delete static_cast<shared_state*>(held);
    return MPI_SUCCESS;
  };
  static int key = make_key(release);
  static std::once_flag once;
  std::call_once(once, [] { free_while_mpi_runs(key); });
  if (key == MPI_KEYVAL_INVALID) key = make_key(release); // for the program's own callbacks in MPI_Finalize
  return key;
}

/// The state hangs on the user's communicator as an attribute, so that all vectors on that share it.
inline shared_state default_state(MPI_Comm users) {
  require_usable(users);
  const int key = state_key();
  shared_state* held = state_on(users, key);
  if (held == nullptr) MPI_Comm_set_attr(users, key, held = new shared_state(make_default_state(users)));
  return *held;
}

} // namespace falx::detail::mpi

namespace falx::mpi {

/// A group of ranks, each with a queue. Copies are the same communicator. One thread at a time may use it.
class communicator {
public:
  /// Collective the first time for `comm`; later it gives the same communicator. The queue is in order, is on the
  /// default device or this rank's own GPU, and throws its asynchronous errors.
  communicator(MPI_Comm comm) : m_state(detail::mpi::default_state(comm)) {}

  /// Collective. `queue` must be in order. An error in a kernel reaches the other ranks only if its handler throws.
  communicator(MPI_Comm comm, const sycl::queue& queue) {
    detail::mpi::require_usable(comm);
    m_state = std::make_shared<detail::mpi::communicator_state>(comm);
    m_state->queue = queue;
    detail::mpi::agreement all(m_state->comm, "communicator");
    all.attempt([&] {
      if (!queue.is_in_order())
        detail::fail(sycl::errc::invalid, "the queue is out of order. Make it with property::queue::in_order.");
    });
    all.settle();
  }

  int rank() const { return detail::mpi::rank_in(m_state->comm); }
  int size() const { return detail::mpi::size_of(m_state->comm); }

  /// Submit kernels on local segments here, and they are ordered with the algorithms.
  sycl::queue& queue() const { return *m_state->queue; }

  /// This rank's part of `count` things that are dealt evenly.
  std::size_t share_of(std::size_t count) const {
    const auto ranks = static_cast<std::size_t>(size());
    return (count / ranks) + (static_cast<std::size_t>(rank()) < count % ranks ? 1 : 0);
  }

  friend bool operator==(const communicator&, const communicator&) = default;
  friend detail::mpi::communicator_state& state_of(const communicator& ranks) { return *ranks.m_state; }

private:
  detail::mpi::shared_state m_state;
};

} // namespace falx::mpi
