falx_add_test(tagged_accessor SOURCES host.cpp kernels.cpp rights.cpp)

# Each forbidden use has its own message, and one compilation must give them all.
falx_add_compile_fail_test(tagged_accessor.forbidden SOURCE forbidden.cpp DEFINE FORBIDDEN MESSAGE
  "const object gives only.*const object gives only.*nothing widens.*nothing widens.*would dangle.*with its command group.*falx::access takes.*for global memory.*an access mode is one of")

add_test(NAME tagged_accessor.costs_nothing
  COMMAND bash "${CMAKE_CURRENT_SOURCE_DIR}/same_code.sh" "${CMAKE_CURRENT_SOURCE_DIR}/same_code.cpp" ${FALX_COMMAND})
