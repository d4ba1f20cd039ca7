falx_add_benchmark(bench_algorithms_cpu SOURCES algorithms_cpu.cpp OPENMP_SOURCES peers_cpu.cpp
  OPTIONS -Wno-deprecated-declarations # std::stable_sort of libstdc++ 12 calls what that library deprecates
  LIBRARIES tbb hwy_contrib hwy)
