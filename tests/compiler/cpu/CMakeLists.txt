if(FALX_CLANG AND NOT FALX_TEST_CXX)
  find_program(FALX_FILECHECK FileCheck PATHS "${llvm_bindir}" "${llvm_bindir}/../libexec/llvm" NO_DEFAULT_PATH REQUIRED)
  include(CheckCXXSourceCompiles)
  set(CMAKE_REQUIRED_LIBRARIES m)
  check_cxx_source_compiles([[extern "C" void _ZGVdN8v_tanf(); int main() { _ZGVdN8v_tanf(); }]] FALX_HAS_VECTOR_TAN)
  set(prefixes CHECK,$<IF:$<BOOL:${FALX_HAS_VECTOR_TAN}>,VECTOR,SCALAR>-TAN)
  file(GLOB cases CONFIGURE_DEPENDS *.ll)
  foreach(case IN LISTS cases)
    cmake_path(GET case STEM name)
    add_test(NAME cpu_passes.${name}
      COMMAND sh -c [["$1" -load-pass-plugin "$2" -passes=falx-cpu,globaldce -S "$4" 2>&1 |
                      "$3" --allow-unused-prefixes --check-prefixes="$5" "$4"]] sh
              "${llvm_bindir}/opt" $<TARGET_FILE:falx_pass_cpu> "${FALX_FILECHECK}" "${case}" ${prefixes})
    set_tests_properties(cpu_passes.${name} PROPERTIES ENVIRONMENT FALX_DETAIL_REPORT=1)
  endforeach()

  set(falx "${FALX_PREFIX}/bin/falx++")
  add_test(NAME cpu_passes.decisions
    COMMAND sh -c [["$1" --falx-targets=cpu --falx-report -O2 -c "$3" -o /dev/null 2>&1 | "$2" "$3"]] sh
            "${falx}" "${FALX_FILECHECK}" "${CMAKE_CURRENT_SOURCE_DIR}/decisions.cpp")
  if(NOT FALX_SANITIZER)
    add_test(NAME cpu_passes.flags
      COMMAND sh -c [["$1" --falx-targets=cpu -O2 -fveclib=none -fprofile-instr-generate=flags.profraw "$4" -o flags &&
                      ./flags && "$2" show --function=counted_sine flags.profraw | "$3" "$4"]] sh
              "${falx}" "${llvm_bindir}/llvm-profdata" "${FALX_FILECHECK}" "${CMAKE_CURRENT_SOURCE_DIR}/flags.cpp")
  endif()
endif()
