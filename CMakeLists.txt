cmake_minimum_required(VERSION 3.22)
# C is enabled only because FindHDF5 needs it.
project(mrmpi VERSION 0.2.0 DESCRIPTION "Fast MapReduce on MPI" LANGUAGES C CXX)

option(MRMPI_WITH_HDF5 "Offer --format hdf5, if HDF5 is found" ON)
option(MRMPI_WITH_ARROW "Read Parquet, if Apache Arrow is found" ON)
option(MRMPI_TESTS "Build the tests, which need Catch2" OFF)
option(MRMPI_WERROR "Treat compiler warnings as errors" OFF)
option(MRMPI_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(MRMPI_FUZZ "Build the libFuzzer programs, which need Clang" OFF)

include(GNUInstallDirs)
include(src/cmake/compiler.cmake)
include(src/cmake/dependencies.cmake)
include(src/cmake/layers.cmake)
include(src/cmake/report_page.cmake)

# A layer is a folder. It can include the public headers, and only the layers that it is built on.
add_layer(src/base)
add_layer(src/files ON base)
add_layer(src/text ON files)
add_layer(src/documents ON text)
add_layer(src/result ON files)
add_layer(src/compact ON result)
add_layer(src/search ON compact documents)
add_layer(src/tools ON search)
add_layer(src/cli ON tools)
# These are loaded when a job starts, so that tools run without MPI.
add_layer(src/cluster ON base USES MPI::MPI_CXX Boost::mpi)
add_layer(src/runs ON base)
add_layer(src/buffer ON runs)
add_layer(src/report ON base)
add_layer(src/core ON buffer cluster report)
add_layer(src/sources ON core documents)
add_layer(src/sinks ON core compact)
add_layer(src/engine ON sources sinks cli)
# The larger built-in jobs. Like users' own, they know nothing of the engine.
add_layer(jobs/genrecount ON documents)
add_layer(jobs/index ON compact text)
add_layer(jobs/streaming ON text)

link_layers(common SHARED base files text documents result compact search tools cli)
link_layers(engine SHARED cluster runs buffer report core sources sinks engine)
add_library(mrmpi::mrmpi ALIAS mrmpi_common)
set_target_properties(mrmpi_common PROPERTIES
  EXPORT_NAME mrmpi
  VERSION ${PROJECT_VERSION}
  SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
target_compile_features(mrmpi_common PUBLIC cxx_std_20)
target_include_directories(mrmpi_common PUBLIC
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/src/include>
  $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_link_libraries(mrmpi_common PUBLIC Boost::headers)

# A program is its jobs' files linked with mrmpi::main.
add_library(mrmpi_main STATIC src/main.cpp)
add_library(mrmpi::main ALIAS mrmpi_main)
set_target_properties(mrmpi_main PROPERTIES
  EXPORT_NAME main
  OUTPUT_NAME mrmpi-main
  POSITION_INDEPENDENT_CODE ON)
target_link_libraries(mrmpi_main PUBLIC mrmpi::mrmpi)
add_dependencies(mrmpi_main mrmpi_engine)
# Much of a job's inner loop is in headers, and CMake doesn't optimise unless given a build type.
target_compile_options(mrmpi_main INTERFACE $<$<CONFIG:>:-O3>)

# Users add files to jobs/, so each is compiled alone, and its names clash with no other's.
file(GLOB job_sources CONFIGURE_DEPENDS jobs/*.cpp)
set_source_files_properties(${job_sources} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
add_executable(mrmpi ${job_sources} jobs/dedup/dedup.cpp jobs/dedup/minhash.cpp)
target_link_libraries(mrmpi PRIVATE mrmpi::main external::xxhash layer_genrecount layer_index layer_streaming)

if(TARGET HDF5::HDF5)
  add_layer(src/hdf5 ON result USES HDF5::HDF5)
  link_layers(hdf5 MODULE hdf5)
  add_dependencies(mrmpi_main mrmpi_hdf5)
endif()

if(TARGET Parquet::parquet_shared)
  add_layer(src/parquet ON documents USES Parquet::parquet_shared)
  link_layers(parquet MODULE parquet)
  add_dependencies(mrmpi_main mrmpi_parquet)
endif()

include(src/cmake/install.cmake)

# Tests and fuzzers can reach every layer.
get_property(layer_roots GLOBAL PROPERTY layer_roots)
add_library(mrmpi_internals STATIC EXCLUDE_FROM_ALL)
target_include_directories(mrmpi_internals INTERFACE ${layer_roots})
target_link_libraries(mrmpi_internals
  PRIVATE layer_index layer_streaming
  PUBLIC mrmpi_common mrmpi_engine mrmpi_dependencies)

if(MRMPI_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(MRMPI_FUZZ)
  add_subdirectory(tests/fuzz)
endif()
