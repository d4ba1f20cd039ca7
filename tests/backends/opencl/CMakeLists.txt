if(FALX_HAS_OPENCL_TESTS)
  # The loader's own link for linkers is in a package that nothing else needs.
  falx_add_test(opencl_backend NO_DEVICE SOURCES devices.cpp translation.cpp rounds.cpp OPTIONS -O0 -w ${falx_spirv_flag}
                LIBRARIES -l:libOpenCL.so.1)
  falx_use_opencl(opencl_backend)
endif()
