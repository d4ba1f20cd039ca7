# find_package(oneDPL), answered by Falx. It gives the library oneDPL.
include(CMakeFindDependencyMacro)
find_dependency(Falx CONFIG PATHS "${CMAKE_CURRENT_LIST_DIR}/../Falx" NO_DEFAULT_PATH)

if(NOT TARGET oneDPL)
  add_library(oneDPL INTERFACE IMPORTED)
  target_link_libraries(oneDPL INTERFACE Falx::falx)
endif()
