# Makes include/ of the build folder, from links to the sources and the generated lists of names, and installs it.

if(IS_SYMLINK "${FALX_PREFIX}/include")
  file(REMOVE "${FALX_PREFIX}/include")
endif()
file(MAKE_DIRECTORY "${FALX_PREFIX}/include")
file(GLOB entries CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}/include" "${PROJECT_SOURCE_DIR}/include/*")
foreach(entry IN LISTS entries)
  file(CREATE_LINK "${PROJECT_SOURCE_DIR}/include/${entry}" "${FALX_PREFIX}/include/${entry}" SYMBOLIC)
endforeach()

set(names "${FALX_PREFIX}/include/falx_names")
file(GLOB_RECURSE headers CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/include/*")
add_custom_command(OUTPUT names.stamp BYPRODUCTS "${names}/hide_macros.inc" "${names}/restore_macros.inc"
  COMMAND "${PROJECT_SOURCE_DIR}/cmake/list-names" "${CMAKE_CXX_COMPILER}" "${PROJECT_SOURCE_DIR}/include" "${names}"
  COMMAND "${CMAKE_COMMAND}" -E touch names.stamp
  DEPENDS "${PROJECT_SOURCE_DIR}/cmake/list-names" ${headers} COMMENT "Listing the names in the headers" VERBATIM)
add_custom_target(falx_names DEPENDS names.stamp)
add_dependencies(falx_toolchain falx_names)
set_property(GLOBAL APPEND PROPERTY FALX_COMPILER_PARTS falx_names)

install(DIRECTORY "${PROJECT_SOURCE_DIR}/include/" "${names}" DESTINATION include COMPONENT falx)
