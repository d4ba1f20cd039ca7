falx_add_test(joint_matrix SOURCES joint_matrix.cpp)

falx_add_compile_fail_test(joint_matrix.misuse SOURCE misuse.cpp DEFINE MISUSE
                           MESSAGE "multiples of 8.*an accumulator has layout::dynamic.*no product has these types")
