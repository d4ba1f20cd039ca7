falx_add_test(runtime SOURCES device_filter.cpp graph.cpp memory.cpp placer.cpp threads.cpp transfer.cpp
              OPTIONS "-I${PROJECT_SOURCE_DIR}/src")

add_test(NAME runtime.trace COMMAND python3 "${CMAKE_CURRENT_SOURCE_DIR}/trace_test.py" "${FALX_PROGRAMS}/runtime")
