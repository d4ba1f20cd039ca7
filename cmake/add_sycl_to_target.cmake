# add_sycl_to_target(TARGET target [SOURCES file...] [OPTIONS flag...])
# add_sycl_to_target(target)
#
# Compiles and links `target` with falx++, whichever compiler the project has.
# OPTIONS are for falx++ alone, such as --falx-targets=cpu. SOURCES is accepted as other SYCL implementations have it:
# falx++ itself finds which files need GPU code.
function(add_sycl_to_target)
  cmake_parse_arguments(PARSE_ARGV 0 arg "" "TARGET" "SOURCES;OPTIONS")
  if(ARGC EQUAL 1)
    cmake_parse_arguments(arg "" "TARGET" "" TARGET ${ARGV0})
  endif()
  if(NOT TARGET "${arg_TARGET}" OR arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "add_sycl_to_target(${ARGV}): expected TARGET and the name of an existing target")
  endif()
  get_property(prefix GLOBAL PROPERTY FALX_PREFIX)
  # What another package's name stands for.
  get_property(options GLOBAL PROPERTY FALX_PACKAGE_OPTIONS)
  list(PREPEND arg_OPTIONS ${options})
  foreach(step COMPILER LINKER)
    set_property(TARGET ${arg_TARGET} PROPERTY CXX_${step}_LAUNCHER "${prefix}/bin/falx++" ${arg_OPTIONS} --falx-launch)
  endforeach()
  # A precompiled header would be made for one pass of one compiler.
  set_property(TARGET ${arg_TARGET} PROPERTY DISABLE_PRECOMPILE_HEADERS ON)
  set_property(TARGET ${arg_TARGET} PROPERTY CXX_SCAN_FOR_MODULES OFF)
  # target_link_libraries would tie the caller to its keyword or its plain form.
  set_property(TARGET ${arg_TARGET} APPEND PROPERTY LINK_LIBRARIES Falx::falx)
  set_property(TARGET ${arg_TARGET} APPEND PROPERTY INTERFACE_LINK_LIBRARIES Falx::falx)
  if(TARGET falx_toolchain)
    add_dependencies(${arg_TARGET} falx_toolchain)
  endif()
endfunction()
