falx_add_test(atomics_test SOURCES atomics_test.cpp)
