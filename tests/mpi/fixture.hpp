// Every rank runs every test with the same seeds, so each can work out the whole serial answer.
#pragma once

#include "support/support.hpp"

#include <falx/mpi.hpp>

#include <random>
#include <span>
#include <vector>

namespace falx::test {

inline mpi::communicator world() { return MPI_COMM_WORLD; }

/// A random size for this rank's segment. A third of the segments are empty.
inline mpi::local_size random_share(std::mt19937& random, std::size_t most) {
  std::size_t mine = 0;
  for (int rank = 0; rank < world().size(); ++rank) {
    const std::size_t count = random() % 3 == 0 ? 0 : 1 + (random() % most);
    if (rank == world().rank()) mine = count;
  }
  return {mine};
}

template <class T> std::vector<T> download(std::span<T> memory) {
  std::vector<T> values(memory.size());
  world().queue().copy(memory.data(), values.data(), values.size()).wait();
  return values;
}

/// Gives element i of the whole vector the value `value_at(i)`, called for every i in order. Returns all the values.
template <class T, class ValueAt> std::vector<T> assign(mpi::distributed_vector<T>& vector, ValueAt value_at) {
  std::vector<T> whole;
  for (std::size_t i = 0; i < vector.size(); ++i) whole.push_back(value_at(i));
  vector.queue().copy(whole.data() + vector.local_offset(), vector.local().data(), vector.local().size()).wait();
  return whole;
}

/// Whether this rank's segment is its part of `whole`.
template <class T> bool holds(mpi::distributed_vector<T>& vector, const std::vector<T>& whole) {
  return std::ranges::equal(download(vector.local()),
                            std::span(whole).subspan(vector.local_offset(), vector.local().size()));
}

} // namespace falx::test
