cmake_minimum_required(VERSION 3.25)
project(Packages CXX)

find_package(${PACKAGE} 2024.1 REQUIRED)
find_package(oneDPL REQUIRED)
add_executable(program program.cpp)
target_compile_definitions(program PRIVATE ${PACKAGE})
add_sycl_to_target(TARGET program SOURCES program.cpp)
target_link_libraries(program PRIVATE oneDPL)
