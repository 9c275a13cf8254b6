# cmake --install, the package that find_package(mrmpi) finds, and the .deb.

include(CMakePackageConfigHelpers)

# The public headers are those that the top-level ones and the built-in jobs include, at any depth.
file(GLOB public_headers RELATIVE ${PROJECT_SOURCE_DIR}/src src/mrmpi/*.hpp)
list(TRANSFORM public_headers PREPEND src/ OUTPUT_VARIABLE unread)
list(APPEND unread ${job_sources})
while(unread)
  list(POP_FRONT unread source)
  file(STRINGS ${source} included REGEX "^#include [\"<]mrmpi/")
  list(TRANSFORM included REPLACE "^#include .([^\">]+).*" "\\1")
  list(REMOVE_ITEM included ${public_headers})
  list(APPEND public_headers ${included})
  list(TRANSFORM included PREPEND src/)
  list(APPEND unread ${included})
endwhile()
foreach(header IN LISTS public_headers)
  cmake_path(GET header PARENT_PATH folder)
  install(FILES src/${header} DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/${folder})
endforeach()

install(TARGETS mrmpi)
install(TARGETS mrmpi_engine mrmpi_main EXPORT mrmpi-targets)
install(DIRECTORY slurm DESTINATION ${CMAKE_INSTALL_DATADIR}/mrmpi USE_SOURCE_PERMISSIONS)
install(DIRECTORY docs TYPE DOC)
install(FILES README.md TYPE DOC)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/mrmpi)
write_basic_package_version_file(mrmpi-config-version.cmake COMPATIBILITY SameMinorVersion)
install(EXPORT mrmpi-targets NAMESPACE mrmpi:: DESTINATION ${package_folder})
install(FILES src/cmake/mrmpi-config.cmake ${PROJECT_BINARY_DIR}/mrmpi-config-version.cmake
  DESTINATION ${package_folder})

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The mrmpi developers")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
  "Builds inverted indexes and runs MapReduce jobs on a laptop or a cluster.")
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "openmpi-bin, procps")
# These are for building one's own jobs.
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "cmake, g++, libboost-dev")
include(CPack)
