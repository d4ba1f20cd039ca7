falx_add_test(builtins_test SOURCES accuracy_test.cpp integer_test.cpp shapes_test.cpp)
falx_add_test(builtins_fast_math_test SOURCES fast_math.cpp OPTIONS -ffast-math)
