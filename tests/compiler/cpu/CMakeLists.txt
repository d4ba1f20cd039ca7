if(FALX_CLANG AND NOT FALX_TEST_CXX)
  find_program(FALX_FILECHECK FileCheck PATHS "${llvm_bindir}" NO_DEFAULT_PATH REQUIRED)
  file(GLOB cases CONFIGURE_DEPENDS *.ll)
  foreach(case IN LISTS cases)
    cmake_path(GET case STEM name)
    add_test(NAME cpu_passes.${name}
      COMMAND sh -c [["$1" -load-pass-plugin "$2" -passes=falx-cpu,globaldce -S "$4" 2>&1 | "$3" "$4"]] sh
              "${llvm_bindir}/opt" $<TARGET_FILE:falx_pass_cpu> "${FALX_FILECHECK}" "${case}")
    set_tests_properties(cpu_passes.${name} PROPERTIES ENVIRONMENT FALX_DETAIL_REPORT=1)
  endforeach()
endif()
