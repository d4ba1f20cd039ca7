# rattler-build build --recipe packaging/conda --output-dir CHANNEL
context:
  version: 0.2.0
  # The oldest C library that the package runs on. From 2.35 on, more math functions of CPU kernels are vectorised.
  glibc: ${{ env.get("FALX_GLIBC", default="2.28") }}

package:
  name: falx
  version: ${{ version }}

source:
  path: ../..

build:
  script:
    - >-
      cmake -S . -B out -G Ninja -DCMAKE_INSTALL_PREFIX="$PREFIX" -DCMAKE_PREFIX_PATH="$PREFIX" -DFALX_BUILD_TESTS=OFF
      -DFALX_LLVM_CONFIG="$PREFIX/bin/llvm-config" -DFALX_INSTALLED_CLANG=bin/clang++
    - cmake --build out --parallel "$CPU_COUNT"
    - cmake --install out --strip
  prefix_detection:
    ignore_binary_files: true # falx++ finds its prefix from its own place

requirements:
  build:
    - gxx_linux-64 14.*
    - sysroot_linux-64 ${{ glibc }}.*
    - cmake
    - ninja
  host:
    - clangdev 22.*
    - llvmdev 22.*
    - sysroot_linux-64 ${{ glibc }}.*
    - gxx_impl_linux-64 14.* # for its headers and start files, which clang uses
    - tbb-devel
    - libboost-devel
    - libhwy
    - opencl-headers
  run:
    # The plugins use clang's C++ interface, which holds for one release.
    - ${{ pin_compatible("clangxx", lower_bound="x.x.x", upper_bound="x.x.x") }}
    - sysroot_linux-64 ${{ glibc }}.*
    - gxx_impl_linux-64 14.*
    - binutils
    - llvm-openmp
    - cuda-nvvm-impl
    - cuda-nvcc-tools
    # The ptxas of CUDA 13 makes code that needs a driver as new.
    - cuda-version >=12.4,<13

tests:
  - files:
      source:
        - examples/heat.cpp
        - packaging/conda/math.cpp
    script:
      - falx++ -O3 --falx-targets=cpu,cuda examples/heat.cpp -o heat
      - ./heat
      - falx++ -O3 --falx-targets=cpu packaging/conda/math.cpp -o math
      - ./math

about:
  summary: SYCL 2020 for stock compilers, on CPUs and NVIDIA GPUs
