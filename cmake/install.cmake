# Installs the CMake package, and describes the .deb and the tarball.
include(CMakePackageConfigHelpers)

write_basic_package_version_file("${PROJECT_BINARY_DIR}/FalxConfigVersion.cmake" COMPATIBILITY SameMinorVersion)
install(EXPORT Falx NAMESPACE Falx:: FILE FalxTargets.cmake DESTINATION lib/cmake/Falx COMPONENT falx)
install(FILES cmake/FalxConfig.cmake cmake/add_sycl_to_target.cmake "${PROJECT_BINARY_DIR}/FalxConfigVersion.cmake"
        DESTINATION lib/cmake/Falx COMPONENT falx)

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR DEB TGZ)
  set(CPACK_PACKAGE_NAME falx)
  set(CPACK_PACKAGE_CONTACT "The Falx project")
  set(CPACK_STRIP_FILES ON)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  if(FALX_CLANG)
    set(CPACK_DEBIAN_PACKAGE_DEPENDS "clang-22, binutils")
  else()
    set(CPACK_DEBIAN_PACKAGE_DEPENDS "g++")
  endif()
  include(CPack)
endif()
