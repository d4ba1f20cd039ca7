if(FALX_MPICXX)
  falx_add_benchmark(bench_mpi SOURCES one_rank.cpp OPTIONS --falx-mpi)
endif()
