falx_add_test(group_algorithms SOURCES algorithms.cpp by_shuffles.cpp cases.cpp sizes.cpp)
