# find_package(mrmpi) defines two targets:
#   mrmpi::main    link job files with this to get a program that works like mrmpi itself
#   mrmpi::mrmpi   the library alone, for a program with its own main()

include(CMakeFindDependencyMacro)
find_dependency(Boost 1.74 CONFIG)
include(${CMAKE_CURRENT_LIST_DIR}/mrmpi-targets.cmake)
