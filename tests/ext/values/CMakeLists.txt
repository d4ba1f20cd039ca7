falx_add_test(complex_test SOURCES complex_test.cpp complex_math_test.cpp)
