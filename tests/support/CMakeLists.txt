list(JOIN mpirun_flags "\", \"" quoted_mpirun_flags)
list(JOIN mpi_environment "\", \"" quoted_mpi_environment)
configure_file(build_settings.hpp.in include/support/build_settings.hpp)

file(GLOB support_sources CONFIGURE_DEPENDS *.cpp)
list(FILTER support_sources EXCLUDE REGEX "main\\.cpp$")
add_library(test_support STATIC ${support_sources})
target_include_directories(test_support PUBLIC .. ${CMAKE_CURRENT_BINARY_DIR}/include)
target_compile_definitions(test_support PUBLIC MRMPI_CATCH_MAJOR=${Catch2_VERSION_MAJOR})
target_compile_options(test_support PRIVATE ${quick_compile_options})
# Many tests would spend most of their time in the model.
set_source_files_properties(model.cpp PROPERTIES COMPILE_OPTIONS -O2)
target_link_libraries(test_support PUBLIC mrmpi_internals Catch2::Catch2)

foreach(main main mpi_main)
  add_library(test_${main} STATIC ${main}.cpp)
  target_link_libraries(test_${main} PUBLIC test_support)
endforeach()
