falx_add_benchmark(bench_algorithms_cpu SOURCES algorithms_cpu.cpp OPENMP_SOURCES peers_cpu.cpp LIBRARIES tbb hwy_contrib hwy)
