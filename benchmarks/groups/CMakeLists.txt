falx_add_benchmark(bench_groups SOURCES groups.cpp CUDA_SOURCES peers.cu)
