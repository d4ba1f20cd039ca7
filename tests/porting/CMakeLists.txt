# What programs that were written for another implementation do.
falx_add_test(test_everyday_code SOURCES everyday_code.cpp)

add_test(NAME porting_macro_names
  COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/macro_names" "${FALX_PREFIX}/include" ${FALX_COMMAND})
set_tests_properties(porting_macro_names PROPERTIES LABELS toolchain)
