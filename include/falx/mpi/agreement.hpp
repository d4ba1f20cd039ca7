// Turns an error on one rank into an exception on all.
#pragma once

#include <falx/core/exception.hpp>

#include <mpi.h>

#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <exception>
#include <new>
#include <optional>
#include <type_traits>
#include <vector>

namespace falx::detail::mpi {

inline int rank_in(MPI_Comm comm) {
  int rank = 0;
  MPI_Comm_rank(comm, &rank);
  return rank;
}

inline int size_of(MPI_Comm comm) {
  int size = 0;
  MPI_Comm_size(comm, &size);
  return size;
}

/// One collective call. Local steps go through attempt(), which holds an error back, so that this rank still takes
/// part in the messages that the others expect. The next gather() or settle() then throws it on every rank.
class agreement {
public:
  agreement(MPI_Comm comm, const char* call) : m_comm(comm), m_call(call) {}

  MPI_Comm comm() const { return m_comm; }
  bool has_failed() const { return m_failed; }

  /// Does nothing after an error.
  template <std::invocable Step> void attempt(Step&& step) noexcept {
    if (m_failed) return;
    try {
      step();
    } catch (const sycl::exception& error) {
      record(error.category() == sycl::sycl_category() ? static_cast<sycl::errc>(error.code().value())
                                                       : sycl::errc::runtime,
             error.what());
    } catch (const std::bad_alloc&) {
      record(sycl::errc::memory_allocation, "out of host memory");
    } catch (const std::exception& error) {
      record(sycl::errc::runtime, error.what());
    } catch (...) {
      record(sycl::errc::runtime, "an exception of an unknown type");
    }
  }

  /// A number that all ranks must have alike, such as the size of the vector that they work on.
  void expect_alike(std::uint64_t number, const char* what) {
    m_alike = number;
    m_alike_name = what;
  }

  /// Collective: every rank's `mine`, in rank order. One MPI_Allgather, unless it throws.
  template <class T>
    requires std::is_trivially_copyable_v<T>
  std::vector<T> gather(const T& mine) {
    struct entry {
      std::uint64_t alike;
      bool failed;
      T value;
    };
    const entry own{m_alike, m_failed, mine};
    std::vector<entry> all(static_cast<std::size_t>(size_of(m_comm)), own);
    MPI_Allgather(&own, sizeof own, MPI_BYTE, all.data(), sizeof own, MPI_BYTE, m_comm);
    std::vector<T> values;
    for (std::size_t rank = 0; rank < all.size(); ++rank)
      if (all[rank].failed) throw_error_of(static_cast<int>(rank));
    for (std::size_t rank = 0; rank < all.size(); ++rank) {
      if (all[rank].alike != all[0].alike)
        fail(sycl::errc::invalid,
             "falx::mpi::%s: %s is %lu on rank 0 and %lu on rank %zu. All ranks must make the same call.", m_call,
             m_alike_name, all[0].alike, all[rank].alike, rank);
      values.push_back(all[rank].value);
    }
    return values;
  }

  /// Collective: returns only if no rank has had an error.
  void settle() { gather(std::byte{}); }

  /// Collective, once all know that `rank` has failed.
  [[noreturn]] void throw_error_of(int rank) {
    MPI_Bcast(&m_error, sizeof m_error, MPI_BYTE, rank, m_comm);
    fail(m_error.code, "falx::mpi::%s, on rank %d: %s", m_call, rank, m_error.text.data());
  }

private:
  void record(sycl::errc code, const char* text) {
    m_failed = true;
    m_error.code = code;
    static_cast<void>(std::snprintf(m_error.text.data(), m_error.text.size(), "%s", text));
  }

  MPI_Comm m_comm;
  const char* m_call;
  std::uint64_t m_alike = 0;
  const char* m_alike_name = "";
  bool m_failed = false;
  struct {
    sycl::errc code = sycl::errc::success;
    std::array<char, 1020> text{};
  } m_error;
};

} // namespace falx::detail::mpi
