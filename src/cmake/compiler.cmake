# Settings for every target of this project. None of them reaches a user's own build.

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Debug, Release or RelWithDebInfo" FORCE)
endif()

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

# An installed tree can be moved, and finds libraries from modules or conda without LD_LIBRARY_PATH.
file(RELATIVE_PATH bin_to_lib ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
set(CMAKE_INSTALL_RPATH $ORIGIN/${bin_to_lib})
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)

# mpirun puts the system's libraries in LD_LIBRARY_PATH, where another mrmpi may be installed. An
# RPATH, unlike a RUNPATH, is searched first, so a program always gets the library it was built with.
add_link_options(LINKER:--disable-new-dtags LINKER:--as-needed)
add_compile_options(-Wall -Wextra -Wconversion -Wshadow)
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION MATCHES "^12\\.")
  add_compile_options(-Wno-restrict) # False alarms inside std::string: GCC bug 105329.
elseif(CMAKE_CXX_COMPILER_ID MATCHES Clang)
  add_compile_options(-Wno-sign-conversion) # As GCC's -Wconversion.
endif()
if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  add_compile_options(-mpopcnt) # Every such processor since 2008 has it.
  # Skylake and Cascade Lake decode a jump anew each time if it touches a 32-byte boundary.
  include(CheckCXXCompilerFlag)
  check_cxx_compiler_flag(-Wa,-mbranches-within-32B-boundaries MRMPI_CAN_ALIGN_JUMPS)
  if(MRMPI_CAN_ALIGN_JUMPS)
    add_compile_options("$<$<NOT:$<CONFIG:Debug>>:-Wa,-mbranches-within-32B-boundaries>")
  endif()
endif()
if(MRMPI_WERROR)
  add_compile_options(-Werror)
endif()

# Parsing headers is most of the work, so a target's files are compiled as one.
option(CMAKE_UNITY_BUILD "Compile each folder's files as one" ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)
# Highway has these include themselves, so they can't be joined with others in a unity build.
set_source_files_properties(src/base/partition.cpp src/buffer/key_guesses.cpp src/compact/vector_code.cpp
  src/text/scan.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

if(MRMPI_SANITIZE)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer)
  if(NOT MRMPI_FUZZ)
    # These check every use of a pointer, which slows the build by a fifth. ASan finds most such faults.
    add_compile_options(-fno-sanitize=null,alignment,vptr,pointer-overflow,object-size)
  endif()
  add_compile_definitions(_GLIBCXX_ASSERTIONS)
  add_link_options(-fsanitize=address,undefined)
endif()
