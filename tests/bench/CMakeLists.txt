# What run.py races against. None of it is part of the normal build.

add_executable(empty_mpi EXCLUDE_FROM_ALL empty_mpi.cpp)
target_link_libraries(empty_mpi PRIVATE MPI::MPI_CXX)

find_plain_library(MapReduceMPI mrmpi/mapreduce.h)
if(TARGET external::MapReduceMPI)
  add_executable(sandia_peer EXCLUDE_FROM_ALL sandia_peer.cpp)
  target_compile_options(sandia_peer PRIVATE -O3 -march=native)
  target_link_libraries(sandia_peer PRIVATE external::MapReduceMPI MPI::MPI_CXX)
endif()
