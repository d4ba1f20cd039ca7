// A user's program that needs MPI's header and library.
#include <mpi.h>

int main() {
  int version = 0;
  int subversion = 0;
  MPI_Get_version(&version, &subversion);
  return version == MPI_VERSION ? 0 : 1;
}
