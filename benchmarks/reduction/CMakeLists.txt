falx_add_benchmark(bench_reduction SOURCES reductions.cpp CUDA_SOURCES peers.cu OPENMP_SOURCES peers_openmp.cpp)
