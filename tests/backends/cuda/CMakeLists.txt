# A program that is linked with this library gets it when libfalx opens libcuda.so.1, even where there is a GPU.
file(GLOB sources CONFIGURE_DEPENDS fake_driver/*.cpp)
add_library(fake_cuda_driver SHARED ${sources})
set_target_properties(fake_cuda_driver PROPERTIES OUTPUT_NAME cuda SOVERSION 1 CXX_VISIBILITY_PRESET default
                                                  LIBRARY_OUTPUT_DIRECTORY "${FALX_PROGRAMS}/fake_driver")
target_compile_options(fake_cuda_driver PRIVATE -O1)
if(FALX_SANITIZER)
  target_compile_options(fake_cuda_driver PRIVATE -fsanitize=${FALX_SANITIZER} -g)
endif()

falx_add_test(cuda_backend NO_DEVICE SOURCES devices.cpp extensions.cpp memory.cpp streams.cpp process.cpp
              LIBRARIES fake_cuda_driver "-Wl,-rpath,${FALX_PROGRAMS}/fake_driver")
falx_add_test(cuda_images NO_DEVICE SOURCES images.cpp
              OPTIONS --falx-dpcpp --offload-arch=sm_80 --offload-arch=sm_90 -Wno-char-subscripts
              LIBRARIES fake_cuda_driver "-Wl,-rpath,${FALX_PROGRAMS}/fake_driver")
