falx_add_benchmark(bench_growth SOURCES growth.cpp CUDA_SOURCES gpu_memory.cu)
