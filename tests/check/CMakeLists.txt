falx_add_test(kernel_errors SOURCES kernel_errors.cpp)
falx_add_test(checked_mode SOURCES bounds.cpp groups.cpp memory.cpp order.cpp races.cpp OPTIONS --falx-check)

if(NOT FALX_SANITIZER)
  falx_add_program(checked_with_asan SOURCES address_sanitizer.cpp
    OPTIONS -O1 --falx-targets=cpu --falx-check -fsanitize=address)
  add_test(NAME checked_with_asan COMMAND "${FALX_PROGRAMS}/checked_with_asan")
  set_tests_properties(checked_with_asan PROPERTIES ENVIRONMENT FALX_DEVICE=cpu
    PASS_REGULAR_EXPRESSION "^[^A]*fibers are clean.*heap-buffer-overflow.*WRITE of size 4")

  falx_add_program(with_tsan SOURCES thread_sanitizer.cpp OPTIONS -O1 --falx-targets=cpu -fsanitize=thread)
  add_test(NAME with_tsan COMMAND "${FALX_PROGRAMS}/with_tsan")
  set_tests_properties(with_tsan PROPERTIES ENVIRONMENT FALX_DEVICE=cpu
    PASS_REGULAR_EXPRESSION "^the graph is clean.*data race")
endif()
