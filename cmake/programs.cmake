# Tests, examples and benchmarks, which the falx++ of this build compiles.
#
# All functions take SOURCES, OPTIONS (flags for falx++) and LIBRARIES (CMake targets, paths, or names for -l).
# The target <name> builds the file programs/<name> of the build folder.

set(FALX_TEST_CXX "" CACHE STRING "The host compiler of tests, examples and benchmarks; empty for falx++'s default")
set(FALX_TEST_FLAGS "" CACHE STRING "More falx++ flags for tests and examples, such as --falx-check")
set(FALX_TEST_CPU "" CACHE STRING "-march for tests, examples and benchmarks; empty for this machine's level")
set(FALX_TEST_ARCHITECTURE 90 CACHE STRING "The GPU of tests and benchmarks: 90 is sm_90")
set(FALX_TEST_OPENCL "" CACHE STRING "A pattern for the tests that also run on OpenCL; empty for all")
set(cache_home "$ENV{XDG_CACHE_HOME}")
if(NOT cache_home)
  set(cache_home "$ENV{HOME}/.cache")
endif()
set(FALX_OPENCL_RUNTIME "${cache_home}/falx/opencl" CACHE PATH "The prefix of the tests' OpenCL driver")

find_package(GTest REQUIRED)
find_package(benchmark QUIET)
find_program(FALX_NVCC nvcc PATHS /usr/local/cuda/bin)
if(FALX_NVCC)
  # The benchmarks' peers need it, and conda's nvcc comes without it.
  find_library(FALX_CUDART cudart_static HINTS "${FALX_NVCC}/../../lib64")
endif()
find_program(FALX_MPICXX mpicxx)
find_library(FALX_OPENMP_LIBRARY omp PATHS "${llvm_bindir}/../lib" NO_DEFAULT_PATH)

set(FALX_PROGRAMS "${PROJECT_BINARY_DIR}/programs")
# The lists that scripts/bundle packs.
file(WRITE "${FALX_PROGRAMS}/tests.txt" "")
file(WRITE "${FALX_PROGRAMS}/benchmarks.txt" "")
set(FALX_COMMAND "${FALX_PREFIX}/bin/falx++" --offload-arch=sm_${FALX_TEST_ARCHITECTURE})
if(CMAKE_CROSSCOMPILING)
  # See scripts/test-arm. The compiler and its passes are those of a build for this machine.
  set(FALX_COMMAND "${FALX_NATIVE_PREFIX}/bin/falx++" --offload-arch=sm_${FALX_TEST_ARCHITECTURE}
                   --target=${CMAKE_LIBRARY_ARCHITECTURE} "-L${FALX_PREFIX}/lib" "-Wl,-rpath,${FALX_PREFIX}/lib"
                   "-L${FALX_CROSS_LIBRARIES}" "-Wl,-rpath-link,${FALX_CROSS_LIBRARIES}")
  set(FALX_MPICXX "")
endif()
if(FALX_TEST_CXX)
  list(APPEND FALX_COMMAND "--falx-cxx=${FALX_TEST_CXX}")
endif()
if(FALX_TEST_CPU)
  list(APPEND FALX_COMMAND "-march=${FALX_TEST_CPU}")
endif()
separate_arguments(falx_test_flags UNIX_COMMAND "-O2 -Wall -Wextra -Werror ${FALX_TEST_FLAGS}")
# falx++ takes its own headers as system headers. Here their warnings matter.
list(APPEND falx_test_flags "-I${PROJECT_SOURCE_DIR}/include")
if(FALX_SANITIZER)
  list(APPEND falx_test_flags -fsanitize=${FALX_SANITIZER} -g)
endif()

set(FALX_HAS_OPENCL_TESTS OFF)
if(FALX_CLANG AND EXISTS "${FALX_OPENCL_RUNTIME}/etc/OpenCL/vendors" AND NOT FALX_TEST_CXX AND NOT FALX_TEST_FLAGS
   AND NOT FALX_SANITIZER)
  set(FALX_HAS_OPENCL_TESTS ON)
endif()
set(falx_spirv_flag -fsycl-targets=spir64) # which leaves the other targets as they are

# Appends that flag to the list that `flag_list` names, if the program `name` is to run on OpenCL.
function(falx_add_spirv name flag_list)
  if(FALX_HAS_OPENCL_TESTS AND (NOT FALX_TEST_OPENCL OR name MATCHES "^(${FALX_TEST_OPENCL})$")
     AND NOT "--falx-targets=cpu" IN_LIST ${flag_list})
    set(${flag_list} ${${flag_list}} ${falx_spirv_flag} PARENT_SCOPE)
  endif()
endfunction()

# The driver needs its own oneTBB, which is later than Debian's.
function(falx_use_opencl test)
  set_tests_properties(${test} PROPERTIES LABELS opencl TIMEOUT 900 ENVIRONMENT
    "FALX_DEVICE=opencl;OCL_ICD_VENDORS=${FALX_OPENCL_RUNTIME}/etc/OpenCL/vendors;LD_LIBRARY_PATH=${FALX_OPENCL_RUNTIME}/lib")
endfunction()

# Compiles each source with `COMMAND`, and appends the objects to the list `objects`.
function(falx_compile name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;COMMAND;DEPENDS")
  foreach(source IN LISTS arg_SOURCES)
    cmake_path(ABSOLUTE_PATH source)
    cmake_path(GET source FILENAME file)
    set(object "${CMAKE_CURRENT_BINARY_DIR}/${name}.${file}.o")
    add_custom_command(OUTPUT "${object}"
      COMMAND ${arg_COMMAND} -MD -MF "${object}.d" -c "${source}" -o "${object}"
      DEPENDS "${source}" ${arg_DEPENDS} DEPFILE "${object}.d" COMMENT "Compiling ${file} for ${name}" VERBATIM)
    list(APPEND objects "${object}")
  endforeach()
  set(objects "${objects}" PARENT_SCOPE)
endfunction()

# Lists sources in compile_commands.json, for clang-tidy and editors, through a target that is never built.
# Falx's headers count as system headers there: scripts/lint checks them once.
function(falx_describe name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;OPTIONS")
  add_library(${name}_described OBJECT EXCLUDE_FROM_ALL ${arg_SOURCES})
  if("--falx-check" IN_LIST arg_OPTIONS)
    list(APPEND arg_OPTIONS -DFALX_DETAIL_CHECKED=1)
  endif()
  if("--falx-mpi" IN_LIST arg_OPTIONS)
    execute_process(COMMAND "${FALX_MPICXX}" --showme:incdirs OUTPUT_VARIABLE folders)
    separate_arguments(folders UNIX_COMMAND "${folders}")
    list(APPEND arg_OPTIONS -DOMPI_SKIP_MPICXX)
  endif()
  list(FILTER arg_OPTIONS INCLUDE REGEX "^-[DIW]|^-fopenmp")
  target_compile_options(${name}_described PRIVATE ${arg_OPTIONS})
  target_include_directories(${name}_described SYSTEM PRIVATE "${PROJECT_SOURCE_DIR}/include" ${folders})
endfunction()

# Compiles each source with falx++, and appends the objects to the list `objects`.
function(falx_compile_sycl name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;OPTIONS")
  get_property(compiler GLOBAL PROPERTY FALX_COMPILER_PARTS)
  falx_compile(${name} SOURCES ${arg_SOURCES} COMMAND ${FALX_COMMAND} ${arg_OPTIONS} DEPENDS ${compiler})
  falx_describe(${name} ${ARGN})
  set(objects "${objects}" PARENT_SCOPE)
endfunction()

# falx_add_library(name SOURCES file... [OPTIONS flag...])
#
# A static library, built for the programs that list it.
function(falx_add_library name)
  set(objects "")
  falx_compile_sycl(${name} ${ARGN})
  add_library(${name} STATIC EXCLUDE_FROM_ALL ${objects})
  set_target_properties(${name} PROPERTIES LINKER_LANGUAGE CXX)
endfunction()

# falx_add_program(name SOURCES file... [OPTIONS flag...] [LIBRARIES library...] [OBJECTS file...] [EXCLUDE_FROM_ALL])
function(falx_add_program name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "EXCLUDE_FROM_ALL" "" "SOURCES;OPTIONS;LIBRARIES;OBJECTS")
  set(objects ${arg_OBJECTS})
  if(arg_SOURCES)
    falx_compile_sycl(${name} SOURCES ${arg_SOURCES} OPTIONS ${arg_OPTIONS})
  endif()

  set(prerequisites falx)
  set(libraries "")
  foreach(library IN LISTS arg_LIBRARIES)
    if(TARGET "${library}")
      list(APPEND libraries "$<TARGET_LINKER_FILE:${library}>")
      list(APPEND prerequisites "$<TARGET_LINKER_FILE:${library}>")
    elseif(library MATCHES "^[-/]")
      list(APPEND libraries "${library}")
    else()
      list(APPEND libraries "-l${library}")
    endif()
  endforeach()

  set(program "${FALX_PROGRAMS}/${name}")
  add_custom_command(OUTPUT "${program}"
    COMMAND ${FALX_COMMAND} ${arg_OPTIONS} ${objects} ${libraries} -o "${program}"
    DEPENDS ${objects} ${prerequisites} COMMENT "Linking ${name}" VERBATIM)
  if(arg_EXCLUDE_FROM_ALL)
    add_custom_target(${name} DEPENDS "${program}")
  else()
    add_custom_target(${name} ALL DEPENDS "${program}")
  endif()
  add_dependencies(${name} falx_toolchain)
endfunction()

# Open MPI leaks what it allocates at its start and end. The slow unwinder tells that from a leak of Falx's.
function(falx_excuse_mpi_leaks test)
  set_property(TEST ${test} APPEND PROPERTY ENVIRONMENT ASAN_OPTIONS=fast_unwind_on_malloc=0:malloc_context_size=60
    "LSAN_OPTIONS=print_suppressions=0:suppressions=${PROJECT_SOURCE_DIR}/tests/mpi/open_mpi_leaks.txt")
endfunction()

# falx_run_on_devices(name [its flags...])
#
# Has ctest run a program on the CPU, and on the GPU and on OpenCL if this machine has them and the program has code for them.
function(falx_run_on_devices name)
  file(APPEND "${FALX_PROGRAMS}/tests.txt" "${name}\n")
  set(devices cpu)
  if(EXISTS /dev/nvidiactl AND FALX_CLANG AND FALX_NVCC AND NOT FALX_TEST_CXX)
    list(APPEND devices gpu)
  endif()
  foreach(device IN LISTS devices)
    add_test(NAME ${name}.${device} COMMAND ${CMAKE_CROSSCOMPILING_EMULATOR} "${FALX_PROGRAMS}/${name}")
    set_tests_properties(${name}.${device} PROPERTIES ENVIRONMENT FALX_DEVICE=${device} LABELS ${device} TIMEOUT 600)
  endforeach()
  if(falx_spirv_flag IN_LIST ARGN)
    add_test(NAME ${name}.opencl COMMAND "${FALX_PROGRAMS}/${name}")
    falx_use_opencl(${name}.opencl)
    # These have kernels with so many barriers that a pass of the driver uses freed memory: see docs/opencl.md.
    if(name MATCHES "^(group_algorithms|test_reduction_model)$")
      set_property(TEST ${name}.opencl APPEND PROPERTY ENVIRONMENT
        CL_CONFIG_LLVM_OPTIONS=-sycl-barrier-copy-instruction-threshold=0)
    endif()
  endif()
endfunction()

# falx_add_test(name SOURCES file... [OPTIONS flag...] [LIBRARIES library...] [SEPARATE] [NO_DEVICE])
#
# A GoogleTest program, built at -O2 with warnings as errors, with tests/ on its include path. Its sources are compiled
# as one file, so that the headers are parsed once, unless SEPARATE is given. GoogleTest's main() serves where the
# sources have none. With NO_DEVICE it brings its own devices, so it runs once, and is not packed for other machines.
function(falx_add_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "SEPARATE;NO_DEVICE" "" "SOURCES;OPTIONS;LIBRARIES")
  list(TRANSFORM arg_SOURCES PREPEND "${CMAKE_CURRENT_SOURCE_DIR}/" REGEX "^[^/]")
  if(NOT arg_SEPARATE)
    list(TRANSFORM arg_SOURCES REPLACE "(.+)" "#include \"\\1\"\n")
    string(JOIN "" includes ${arg_SOURCES})
    set(arg_SOURCES "${CMAKE_CURRENT_BINARY_DIR}/${name}_unity.cpp")
    file(CONFIGURE OUTPUT "${arg_SOURCES}" CONTENT "// The sources of a Falx test.\n@includes@" @ONLY)
  endif()
  if(NOT arg_NO_DEVICE)
    falx_add_spirv(${name} arg_OPTIONS)
  endif()
  falx_add_program(${name} SOURCES ${arg_SOURCES}
    OPTIONS ${falx_test_flags} "-I${PROJECT_SOURCE_DIR}/tests" ${arg_OPTIONS}
    LIBRARIES ${arg_LIBRARIES} GTest::gtest_main GTest::gmock GTest::gtest ${CMAKE_DL_LIBS})
  if(arg_NO_DEVICE)
    add_test(NAME ${name} COMMAND "${FALX_PROGRAMS}/${name}")
    set_tests_properties(${name} PROPERTIES TIMEOUT 600)
  else()
    falx_run_on_devices(${name} ${arg_OPTIONS})
  endif()
endfunction()

# falx_add_compile_fail_test(name SOURCE file [DEFINE macro] MESSAGE regex [OPTIONS flag...])
#
# Passes if the host pass rejects the file, with `macro` defined, with a message that matches `regex`.
function(falx_add_compile_fail_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "SOURCE;DEFINE;MESSAGE" "OPTIONS")
  cmake_path(ABSOLUTE_PATH arg_SOURCE)
  list(TRANSFORM arg_DEFINE PREPEND -D)
  add_test(NAME ${name} COMMAND ${FALX_COMMAND} --falx-targets=cpu -fsyntax-only
                                ${arg_DEFINE} ${arg_OPTIONS} "${arg_SOURCE}")
  set_tests_properties(${name} PROPERTIES PASS_REGULAR_EXPRESSION "error.*(${arg_MESSAGE})" LABELS compile_fail)
endfunction()

# An example is a test too: it checks its result and returns 0. One that includes MPI gets MPI's flags.
function(falx_add_example source)
  cmake_path(GET source STEM name)
  set(options ${falx_test_flags})
  file(STRINGS "${source}" uses_mpi REGEX "#include <.*mpi")
  if(uses_mpi AND NOT FALX_MPICXX)
    return()
  elseif(uses_mpi)
    list(APPEND options --falx-mpi)
  endif()
  falx_add_spirv(example_${name} options)
  falx_add_program(example_${name} SOURCES "${source}" OPTIONS ${options})
  falx_run_on_devices(example_${name} ${options})
  if(uses_mpi)
    falx_excuse_mpi_leaks(example_${name}.cpu)
  endif()
endfunction()

# falx_add_benchmark(name SOURCES file... [CUDA_SOURCES file...] [OPENMP_SOURCES file...] [OPTIONS ...] [LIBRARIES ...])
#
# A Google Benchmark program, linked with benchmarks/support/*.cpp and built by the target falx_benchmarks or its own.
# The peers are built by nvcc and by clang -fopenmp. Where these are installed, FALX_BENCH_CUDA and FALX_BENCH_OPENMP
# are defined.
function(falx_add_benchmark name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;CUDA_SOURCES;OPENMP_SOURCES;OPTIONS;LIBRARIES")
  if(NOT benchmark_FOUND)
    return()
  endif()
  set(objects "")
  set(options -O3 "-I${PROJECT_SOURCE_DIR}/benchmarks")
  if(FALX_CUDART AND arg_CUDA_SOURCES)
    list(APPEND options -DFALX_BENCH_CUDA=1)
    falx_compile(${name} SOURCES ${arg_CUDA_SOURCES}
      COMMAND "${FALX_NVCC}" -std=c++20 -arch=sm_${FALX_TEST_ARCHITECTURE} --extended-lambda --expt-relaxed-constexpr
              -Xcompiler -fPIE ${options})
    list(APPEND arg_LIBRARIES "${FALX_CUDART}" dl rt)
  endif()
  if(FALX_CLANG AND FALX_OPENMP_LIBRARY AND arg_OPENMP_SOURCES)
    list(APPEND options -DFALX_BENCH_OPENMP=1)
    falx_compile(${name} SOURCES ${arg_OPENMP_SOURCES}
      COMMAND "${FALX_PREFIX}/bin/falx++" --falx-targets=cpu --falx-passes=off -ffp-contract=on -fopenmp
              ${options} ${arg_OPTIONS}
      DEPENDS falx++)
    list(APPEND arg_LIBRARIES "${FALX_OPENMP_LIBRARY}" "-Wl,-rpath,${llvm_bindir}/../lib")
  endif()
  if(NOT TARGET falx_benchmark_support)
    file(GLOB support CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/benchmarks/support/*.cpp")
    falx_add_library(falx_benchmark_support SOURCES ${support} OPTIONS -O2 -Wall -Wextra)
  endif()
  falx_add_program(${name} EXCLUDE_FROM_ALL SOURCES ${arg_SOURCES} OBJECTS ${objects}
    OPTIONS ${options} -Wall -Wextra ${arg_OPTIONS}
    LIBRARIES -Wl,--whole-archive falx_benchmark_support -Wl,--no-whole-archive ${arg_LIBRARIES} benchmark::benchmark)
  add_dependencies(falx_benchmarks ${name})
  file(APPEND "${FALX_PROGRAMS}/benchmarks.txt" "${name}\n")
endfunction()
