# Defines mrmpi_dependencies: what the library uses inside, and its installed headers don't.

# With a conda environment's compiler, never mix its libraries with the system's headers.
set(conda_prefix "$ENV{CONDA_PREFIX}")
cmake_path(IS_PREFIX conda_prefix "${CMAKE_CXX_COMPILER}" conda_compiler)
if(conda_prefix AND conda_compiler)
  list(APPEND CMAKE_PREFIX_PATH ${conda_prefix})
  set(CMAKE_FIND_USE_CMAKE_SYSTEM_PATH OFF)
endif()

set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI REQUIRED COMPONENTS CXX)
find_package(Boost 1.74 CONFIG REQUIRED COMPONENTS mpi serialization)
find_package(BZip2 REQUIRED)
find_package(CLI11 2.1 REQUIRED)
find_package(fmt 9 REQUIRED)
find_package(hwy REQUIRED)
find_package(ICU REQUIRED COMPONENTS uc i18n data)
find_package(LibArchive REQUIRED)
find_package(LibLZMA REQUIRED)
find_package(nlohmann_json 3.10 REQUIRED)
find_package(simdjson REQUIRED)
find_package(Threads REQUIRED)

# Defines the target external::NAME for a library that has no CMake package on some systems.
# Further arguments, such as REQUIRED, go to find_path and find_library.
function(find_plain_library name header)
  find_path(${name}_INCLUDE_DIR ${header} ${ARGN})
  find_library(${name}_LIBRARY ${name} ${ARGN})
  if(${name}_INCLUDE_DIR AND ${name}_LIBRARY)
    add_library(external::${name} UNKNOWN IMPORTED)
    set_target_properties(external::${name} PROPERTIES
      IMPORTED_LOCATION ${${name}_LIBRARY}
      INTERFACE_INCLUDE_DIRECTORIES ${${name}_INCLUDE_DIR})
  endif()
endfunction()

find_plain_library(isal isa-l/igzip_lib.h REQUIRED)
find_plain_library(xxhash xxhash.h REQUIRED)
find_plain_library(zstd zstd.h REQUIRED)
find_plain_library(stemmer libstemmer.h)
if(MRMPI_WITH_HDF5)
  find_package(HDF5 1.10.7 COMPONENTS C)
endif()

if(MRMPI_WITH_ARROW)
  find_package(Parquet CONFIG QUIET)
endif()

add_library(mrmpi_dependencies INTERFACE)
target_compile_definitions(mrmpi_dependencies INTERFACE MRMPI_VERSION="${PROJECT_VERSION}")
target_link_libraries(mrmpi_dependencies INTERFACE
  Boost::serialization hwy::hwy hwy::hwy_contrib external::xxhash
  ICU::uc ICU::i18n ICU::data
  external::isal BZip2::BZip2 LibLZMA::LibLZMA external::zstd LibArchive::LibArchive
  CLI11::CLI11 fmt::fmt simdjson::simdjson nlohmann_json::nlohmann_json
  $<TARGET_NAME_IF_EXISTS:external::stemmer> Threads::Threads ${CMAKE_DL_LIBS})

# Defines MACRO as 1 if TARGET was found; otherwise defines it as 0 and says so.
function(note_if_found target macro feature)
  if(TARGET ${target})
    target_compile_definitions(mrmpi_dependencies INTERFACE ${macro}=1)
  else()
    message(STATUS "Building without ${feature}")
    target_compile_definitions(mrmpi_dependencies INTERFACE ${macro}=0)
  endif()
endfunction()

note_if_found(external::stemmer MRMPI_HAVE_STEMMER "--stem, which needs libstemmer")
note_if_found(HDF5::HDF5 MRMPI_HAVE_HDF5 "--format hdf5, which needs HDF5")
note_if_found(Parquet::parquet_shared MRMPI_HAVE_ARROW "Parquet, which needs Apache Arrow")
