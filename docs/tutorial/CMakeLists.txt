cmake_minimum_required(VERSION 3.22)
project(temperatures CXX)

find_package(mrmpi REQUIRED)
add_executable(temperatures temperatures.cpp)
target_link_libraries(temperatures PRIVATE mrmpi::main)
