# What programs that were written for another implementation do.
falx_add_test(test_everyday_code SOURCES everyday_code.cpp)

add_test(NAME porting_macro_names
  COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/macro_names" "${FALX_PREFIX}/include" ${FALX_COMMAND})
set_tests_properties(porting_macro_names PROPERTIES LABELS toolchain)

if(NOT FALX_SANITIZER)
  configure_file(packages/project.cmake packages/CMakeLists.txt COPYONLY)
  configure_file(packages/program.cpp packages/ COPYONLY)
  foreach(package IntelSYCL AdaptiveCpp)
    add_test(NAME porting_find_${package}
      COMMAND "${CMAKE_CTEST_COMMAND}" --build-and-test packages ${package} --build-generator "${CMAKE_GENERATOR}"
              --build-options -DPACKAGE=${package} -DACPP_TARGETS=omp "-DCMAKE_PREFIX_PATH=${FALX_PREFIX}"
              --test-command program)
    set_tests_properties(porting_find_${package} PROPERTIES LABELS toolchain)
  endforeach()
endif()
