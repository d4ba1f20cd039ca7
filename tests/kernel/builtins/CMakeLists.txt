falx_add_test(builtins_test SOURCES accuracy_test.cpp integer_test.cpp shapes_test.cpp)
