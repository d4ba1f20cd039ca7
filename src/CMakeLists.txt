find_package(TBB REQUIRED)
find_package(Boost REQUIRED CONFIG COMPONENTS context)
find_package(hwy REQUIRED)
find_path(FALX_OPENCL_HEADERS CL/cl_ext.h REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS runtime/*.cpp backends/*.cpp api/*.cpp algorithm/*.cpp check/*.cpp)
add_library(falx SHARED ${sources})
add_library(Falx::falx ALIAS falx)
# Parsing the headers is most of the time of these folders, so each is one unit.
set_target_properties(falx PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
file(GLOB offload_backends backends/*)
list(FILTER offload_backends EXCLUDE REGEX "/cpu$") # some of its files need flags of their own
foreach(folder api runtime ${offload_backends})
  file(GLOB_RECURSE members "${folder}/*.cpp")
  cmake_path(GET folder FILENAME group)
  set_source_files_properties(${members} PROPERTIES UNITY_GROUP ${group})
endforeach()
target_include_directories(falx PRIVATE . PUBLIC "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>"
                                                 $<INSTALL_INTERFACE:include>)
target_include_directories(falx SYSTEM PRIVATE "${FALX_OPENCL_HEADERS}")
target_compile_features(falx PUBLIC cxx_std_20)
target_compile_options(falx PRIVATE -fno-semantic-interposition -ftls-model=initial-exec)
if(FALX_BUILD_TESTS)
  target_compile_options(falx PRIVATE -UNDEBUG)
endif()
target_link_libraries(falx PRIVATE TBB::tbb Boost::context hwy::hwy_contrib hwy::hwy ${CMAKE_DL_LIBS}
                           INTERFACE $<$<STREQUAL:${CMAKE_SYSTEM_PROCESSOR},x86_64>:mvec> m -pthread)

# libbacktrace comes with GCC's run-time libraries, which clang uses too. Debian has it as a library of its own.
# Elsewhere it is a part of GCC 14's libstdc++exp, with a prefix to its names.
execute_process(COMMAND "${CMAKE_CXX_COMPILER}" -print-file-name=libbacktrace.a OUTPUT_VARIABLE backtrace
                OUTPUT_STRIP_TRAILING_WHITESPACE)
if(NOT IS_ABSOLUTE "${backtrace}")
  set(backtrace stdc++exp)
  set_source_files_properties(check/source_lines.cpp PROPERTIES COMPILE_DEFINITIONS FALX_BACKTRACE_PREFIX="__glibcxx_")
endif()
target_link_libraries(falx PRIVATE "${backtrace}")
target_link_options(falx PRIVATE LINKER:--exclude-libs,libbacktrace.a:libstdc++exp.a LINKER:-z,nodelete
                                 LINKER:-Bsymbolic-functions
                         INTERFACE LINKER:--wrap=__assert_fail)

# The headers inline much of the runtime, so each minor release has a binary interface of its own.
set_target_properties(falx PROPERTIES CXX_VISIBILITY_PRESET default VERSION ${PROJECT_VERSION}
                                      SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
if(FALX_SANITIZER)
  target_compile_options(falx PRIVATE -fsanitize=${FALX_SANITIZER} -g -fno-omit-frame-pointer)
  target_link_options(falx INTERFACE -fsanitize=${FALX_SANITIZER})
  # TBB's templates synchronise inside its library, where ThreadSanitizer does not see it.
  set_source_files_properties(backends/cpu/parallel.cpp PROPERTIES COMPILE_OPTIONS -fno-sanitize=thread)
endif()
falx_add_to_toolchain(falx lib EXPORT Falx)

add_subdirectory(compiler/driver)
add_subdirectory(info)
if(FALX_CLANG)
  foreach(part check cpu frontend link shifts tangle)
    add_subdirectory(compiler/${part})
  endforeach()
endif()
