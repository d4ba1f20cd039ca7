falx_add_benchmark(bench_launch SOURCES kernels.cpp submission.cpp CUDA_SOURCES peers.cu OPENMP_SOURCES peers_openmp.cpp)
