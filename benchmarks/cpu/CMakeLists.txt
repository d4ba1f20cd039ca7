falx_add_benchmark(bench_cpu SOURCES independent_items.cpp work_groups.cpp)
