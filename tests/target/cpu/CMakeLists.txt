set(options --falx-targets=cpu)
if(FALX_TEST_CPU)
  list(APPEND options -DFALX_TEST_CHOSE_ITS_CPU)
endif()
set(sources work_groups.cpp communication.cpp floating_point.cpp sizes.cpp)
falx_add_test(cpu_work_groups SOURCES ${sources} rewrites.cpp vector_math.cpp OPTIONS ${options})

if((FALX_CLANG OR CMAKE_CROSSCOMPILING) AND NOT FALX_TEST_CXX)
  falx_add_test(cpu_fibers SOURCES ${sources} OPTIONS -O0 ${options})
  falx_add_test(cpu_strict SOURCES communication.cpp floating_point.cpp OPTIONS -O3 -ftrapping-math ${options})
endif()

if(FALX_CLANG AND NOT FALX_TEST_CXX)
  set(FALX_RANDOM_KERNELS "1;20" CACHE STRING "The first seed and the number of the CPU passes' random kernels")
  add_executable(generate_kernels random/generate.cpp)
  target_compile_options(generate_kernels PRIVATE -O0)
  set(kernels "${CMAKE_CURRENT_BINARY_DIR}/kernels.cpp")
  add_custom_command(OUTPUT "${kernels}" COMMAND generate_kernels "${kernels}" ${FALX_RANDOM_KERNELS}
                     DEPENDS generate_kernels VERBATIM)

  get_property(compiler GLOBAL PROPERTY FALX_COMPILER_PARTS)
  set(compile ${FALX_COMMAND} --falx-targets=cpu -w "-I${PROJECT_SOURCE_DIR}/tests")
  if(FALX_SANITIZER STREQUAL thread) # or it misses the synchronisation in these files' copies of inline functions
    list(APPEND compile -fsanitize=thread)
  endif()
  set(objects "")
  falx_compile(with_passes SOURCES "${kernels}" DEPENDS ${compiler}
               COMMAND ${compile} -O2 -fverify-intermediate-code -DENTRIES=with_passes)
  falx_compile(without_passes SOURCES "${kernels}" DEPENDS ${compiler}
               COMMAND ${compile} -O0 --falx-passes=off -DENTRIES=without_passes)
  falx_add_program(random_kernels SOURCES random/compare.cpp OBJECTS ${objects}
    OPTIONS ${falx_test_flags} -O0 --falx-targets=cpu "-I${PROJECT_SOURCE_DIR}/tests"
    LIBRARIES GTest::gtest_main GTest::gtest)
  add_test(NAME random_kernels COMMAND "${FALX_PROGRAMS}/random_kernels")
  set_tests_properties(random_kernels PROPERTIES LABELS cpu TIMEOUT 600)
endif()
