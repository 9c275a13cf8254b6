# cmake --install, the package that find_package(mrmpi) finds, and the .deb.

include(CMakePackageConfigHelpers)

# The program writes its own man page and completion.
add_custom_command(OUTPUT mrmpi.1 mrmpi.bash
  COMMAND mrmpi --man > mrmpi.1
  COMMAND mrmpi --bash-completion > mrmpi.bash
  DEPENDS mrmpi mrmpi_common mrmpi_engine)
add_custom_target(program ALL DEPENDS mrmpi.1 mrmpi.bash)
install(FILES ${PROJECT_BINARY_DIR}/mrmpi.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${PROJECT_BINARY_DIR}/mrmpi.bash RENAME mrmpi
  DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)

install(DIRECTORY src/include/mrmpi TYPE INCLUDE)
install(TARGETS mrmpi)
install(TARGETS mrmpi_common mrmpi_main EXPORT mrmpi-targets)
install(DIRECTORY slurm DESTINATION ${CMAKE_INSTALL_DATADIR}/mrmpi USE_SOURCE_PERMISSIONS)
install(DIRECTORY docs data TYPE DOC USE_SOURCE_PERMISSIONS)
install(FILES README.md CHANGELOG.md TYPE DOC)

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
set(CPACK_DEBIAN_PACKAGE_DEPENDS openmpi-bin)
# These are for building one's own jobs.
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "cmake, g++, libboost-dev")
include(CPack)
