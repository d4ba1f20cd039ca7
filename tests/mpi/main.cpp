#include <falx/mpi/communicator.hpp>

#include <gtest/gtest.h>
#include <mpi.h>

#include <cstdio>

namespace {

/// Sets `is_freed` when Falx frees its duplicate of MPI_COMM_WORLD.
void watch_the_duplicate(bool& is_freed) {
  const auto note = [](MPI_Comm, int, void* flag, void*) {
    *static_cast<bool*>(flag) = true;
    return MPI_SUCCESS;
  };
  int key = 0;
  MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, note, &key, nullptr);
  MPI_Comm_set_attr(falx::detail::mpi::default_state(MPI_COMM_WORLD)->comm, key, &is_freed);
  MPI_Comm_free_keyval(&key);
}

} // namespace

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  GTEST_FLAG_SET(brief, true);
  testing::InitGoogleTest(&argc, argv);
  const int result = RUN_ALL_TESTS();
  bool is_freed = false;
  watch_the_duplicate(is_freed);
  MPI_Finalize();
  if (!is_freed) std::fputs("MPI_Finalize has left Falx's duplicate of MPI_COMM_WORLD\n", stderr);
  return is_freed ? result : 1;
}
