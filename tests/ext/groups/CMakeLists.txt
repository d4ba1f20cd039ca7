falx_add_test(group_extensions SOURCES partitions.cpp tangles.cpp interfaces.cpp)
falx_add_test(group_tools SOURCES load_store.cpp sort.cpp)

falx_add_compile_fail_test(chunk_size SOURCE misuse.cpp DEFINE CHUNK_SIZE MESSAGE "must be 1, 2, 4, 8, 16, 32 or 64")
falx_add_compile_fail_test(chunk_parent SOURCE misuse.cpp DEFINE CHUNK_PARENT MESSAGE "must be a sub_group or a chunk")
falx_add_compile_fail_test(fragment_parent SOURCE misuse.cpp DEFINE WORK_GROUP_PARENT
                           MESSAGE "must be a sub_group, a fragment, a chunk or a tangle")

if(FALX_CLANG AND NOT FALX_TEST_CXX)
  # Without optimisation clang lays out scopes and loops differently.
  falx_add_program(tangles_unoptimised SOURCES tangles.cpp other_file.cpp
    OPTIONS ${falx_test_flags} "-I${PROJECT_SOURCE_DIR}/tests" -O0 -g --falx-targets=cpu -DWITH_OTHER_FILE
    LIBRARIES GTest::gtest_main GTest::gtest)
  add_test(NAME tangles_unoptimised COMMAND "${FALX_PROGRAMS}/tangles_unoptimised")
  set_tests_properties(tangles_unoptimised PROPERTIES ENVIRONMENT FALX_DEVICE=cpu LABELS cpu)

  add_test(NAME indirect_tangle COMMAND ${FALX_COMMAND} --falx-targets=cpu -DINDIRECT_TANGLE -c
                                        "${CMAKE_CURRENT_SOURCE_DIR}/misuse.cpp" -o /dev/null)
  set_tests_properties(indirect_tangle PROPERTIES PASS_REGULAR_EXPRESSION "error.*is_first.*not through a pointer"
                                                  LABELS compile_fail)
endif()
