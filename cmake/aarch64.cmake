# A toolchain file for AArch64 Linux, with Debian's cross compiler and the libraries that `scripts/setup arm` unpacks.
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR aarch64)
set(CMAKE_CXX_COMPILER aarch64-linux-gnu-g++)

set(cache_home "$ENV{XDG_CACHE_HOME}")
if(NOT cache_home)
  set(cache_home "$ENV{HOME}/.cache")
endif()
set(CMAKE_FIND_ROOT_PATH "${cache_home}/falx/arm64")
set(CMAKE_FIND_ROOT_PATH_MODE_LIBRARY ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_PACKAGE ONLY)
set(FALX_CROSS_LIBRARIES "${CMAKE_FIND_ROOT_PATH}/usr/lib/aarch64-linux-gnu")
set(CMAKE_EXE_LINKER_FLAGS_INIT "-Wl,-rpath-link,${FALX_CROSS_LIBRARIES}")
set(CMAKE_CROSSCOMPILING_EMULATOR env "QEMU_SET_ENV=LD_LIBRARY_PATH=${FALX_CROSS_LIBRARIES}"
                                  "${CMAKE_CURRENT_LIST_DIR}/run-aarch64")
