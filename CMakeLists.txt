cmake_minimum_required(VERSION 3.22)
# C is enabled only because FindHDF5 needs it.
project(mrmpi VERSION 0.1.0 DESCRIPTION "Fast MapReduce on MPI" LANGUAGES C CXX)

option(MRMPI_WITH_HDF5 "Offer --format hdf5, if HDF5 is found" ON)
option(MRMPI_TESTS "Build the tests, which need Catch2" OFF)
option(MRMPI_WERROR "Treat compiler warnings as errors" OFF)
option(MRMPI_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(MRMPI_FUZZ "Build the libFuzzer programs, which need Clang" OFF)

include(GNUInstallDirs)
include(src/cmake/compiler.cmake)
include(src/cmake/dependencies.cmake)
include(src/cmake/report_page.cmake)

file(GLOB_RECURSE library_sources CONFIGURE_DEPENDS src/mrmpi/*.cpp)
list(FILTER library_sources EXCLUDE REGEX /src/mrmpi/hdf5/module/)
add_library(mrmpi_engine SHARED ${library_sources})
add_library(mrmpi::mrmpi ALIAS mrmpi_engine)
set_target_properties(mrmpi_engine PROPERTIES
  EXPORT_NAME mrmpi
  OUTPUT_NAME mrmpi-engine
  VERSION ${PROJECT_VERSION}
  SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
target_compile_features(mrmpi_engine PUBLIC cxx_std_20)
target_include_directories(mrmpi_engine PUBLIC
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/src>
  $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_link_libraries(mrmpi_engine
  PUBLIC Boost::headers
  PRIVATE $<BUILD_INTERFACE:mrmpi_dependencies>)
# Calls within the library are direct and can be inlined, as they would be in a static one.
target_compile_options(mrmpi_engine PRIVATE -fno-semantic-interposition)
target_link_options(mrmpi_engine PRIVATE LINKER:-Bsymbolic-functions)

# A program is its jobs' files linked with mrmpi::main.
add_library(mrmpi_main STATIC src/main.cpp)
add_library(mrmpi::main ALIAS mrmpi_main)
set_target_properties(mrmpi_main PROPERTIES
  EXPORT_NAME main
  OUTPUT_NAME mrmpi-main
  POSITION_INDEPENDENT_CODE ON)
target_link_libraries(mrmpi_main PUBLIC mrmpi::mrmpi)
# Much of a job's inner loop is in headers, and CMake doesn't optimise unless given a build type.
target_compile_options(mrmpi_main INTERFACE $<$<CONFIG:>:-O3>)

file(GLOB job_sources CONFIGURE_DEPENDS jobs/*.cpp)
add_executable(mrmpi ${job_sources})
target_link_libraries(mrmpi PRIVATE mrmpi::main)

if(TARGET HDF5::HDF5)
  file(GLOB hdf5_sources CONFIGURE_DEPENDS src/mrmpi/hdf5/module/*.cpp)
  add_library(mrmpi_hdf5 MODULE ${hdf5_sources})
  set_target_properties(mrmpi_hdf5 PROPERTIES OUTPUT_NAME mrmpi-hdf5)
  target_link_libraries(mrmpi_hdf5 PRIVATE mrmpi::mrmpi mrmpi_dependencies HDF5::HDF5)
  add_dependencies(mrmpi_main mrmpi_hdf5)
  install(TARGETS mrmpi_hdf5 DESTINATION ${CMAKE_INSTALL_LIBDIR})
endif()

include(src/cmake/install.cmake)

if(MRMPI_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(MRMPI_FUZZ)
  add_subdirectory(tests/fuzz)
endif()
