falx_add_benchmark(bench_matrix SOURCES gemm.cpp CUDA_SOURCES peers.cu)
