# Lets the tools that read falx++'s command lines as clang's find Falx's headers.

# CMake looks beside the compiler for a scanner of modules, first by this name, which Debian's does not have.
if(FALX_CLANG)
  falx_add_link(bin/clang-scan-deps-22.1 falx++)
endif()

# clangd and clang-tidy read this file from the folder of the compiler that a command names. Where that folder is the
# system's, or holds a clang, they find the headers without it, and it would also act on that compiler's commands.
file(CONFIGURE OUTPUT "${FALX_PREFIX}/bin/clang++.cfg" CONTENT "-std=gnu++20\n-isystem <CFGDIR>/../include\n-idirafter <CFGDIR>/../lib/falx/dpcpp\n")
install(CODE "
  if(NOT CMAKE_INSTALL_PREFIX MATCHES \"^/usr(/local)?/?$\" AND NOT EXISTS \"\${CMAKE_INSTALL_PREFIX}/bin/clang++\")
    file(INSTALL \"${FALX_PREFIX}/bin/clang++.cfg\" DESTINATION \"\${CMAKE_INSTALL_PREFIX}/bin\")
  endif()" COMPONENT falx)
