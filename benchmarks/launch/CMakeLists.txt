falx_add_benchmark(bench_launch SOURCES kernels.cpp submission.cpp scheduling.cpp
                   CUDA_SOURCES peers.cu scheduling.cu OPENMP_SOURCES peers_openmp.cpp)
