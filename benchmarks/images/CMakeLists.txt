falx_add_benchmark(bench_images SOURCES bilinear.cpp CUDA_SOURCES peers.cu)
