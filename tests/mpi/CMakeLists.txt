if(NOT FALX_MPICXX)
  return()
endif()
find_program(FALX_MPIRUN mpirun REQUIRED)

falx_add_test(mpi SOURCES main.cpp algorithms.cpp errors.cpp halo.cpp traffic.cpp OPTIONS --falx-mpi)
falx_excuse_mpi_leaks(mpi.cpu)

# falx_add_mpi_run(name ranks command...): all ranks stay on this machine and talk over shared memory.
function(falx_add_mpi_run name ranks)
  add_test(NAME ${name} COMMAND "${FALX_MPIRUN}" --allow-run-as-root --oversubscribe --bind-to none --mca btl self,vader
                                --mca mpi_yield_when_idle 1 -n ${ranks} ${ARGN})
  # Open MPI 5 refuses this setting as a flag.
  set_tests_properties(${name} PROPERTIES TIMEOUT 600 LABELS mpi ENVIRONMENT OMPI_MCA_oob_tcp_if_include=lo)
  falx_excuse_mpi_leaks(${name})
endfunction()

foreach(ranks 1 2 3 4)
  falx_add_mpi_run(mpi.ranks_${ranks} ${ranks} "${FALX_PROGRAMS}/mpi")
  falx_add_mpi_run(mpi.sort_example_${ranks} ${ranks} "${FALX_PROGRAMS}/example_distributed_sort" 100003)
  set_tests_properties(mpi.sort_example_${ranks} PROPERTIES PASS_REGULAR_EXPRESSION "checksum 445835b7608385b0\n$")
endforeach()

# The path that a GPU's memory takes where MPI is not CUDA-aware.
falx_add_mpi_run(mpi.staged 3 -x FALX_MPI_STAGING=1 "${FALX_PROGRAMS}/mpi")
