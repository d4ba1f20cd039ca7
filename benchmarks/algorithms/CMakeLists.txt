if(FALX_CUDART)
  falx_add_benchmark(bench_algorithms SOURCES gpu.cpp CUDA_SOURCES peers.cu)
endif()
