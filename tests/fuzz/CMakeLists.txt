# libFuzzer programs, one for each *_fuzz.cpp. They need Clang:
#   CXX=clang++ cmake -B build-fuzz -DMRMPI_FUZZ=ON -DMRMPI_SANITIZE=ON
#   cmake --build build-fuzz --target input_fuzz
#   build-fuzz/bin/input_fuzz -max_total_time=120
# For conda's Arrow, add -DParquet_DIR=$CONDA_PREFIX/lib/cmake/Parquet and the like for Arrow_DIR,
# and run parquet_fuzz with LD_PRELOAD=$CONDA_PREFIX/lib/libstdc++.so.6. Conda's fmt would hide
# the system's, so build with CPATH set to a folder that has a link to /usr/include/fmt.

foreach(layer base files text documents compact search sources)
  target_compile_options(layer_${layer} PRIVATE -fsanitize=fuzzer-no-link)
endforeach()

file(GLOB fuzzer_sources CONFIGURE_DEPENDS *_fuzz.cpp)
foreach(source IN LISTS fuzzer_sources)
  get_filename_component(fuzzer ${source} NAME_WE)
  add_executable(${fuzzer} ${source} ../support/temp_dir.cpp)
  target_include_directories(${fuzzer} PRIVATE ..)
  target_compile_options(${fuzzer} PRIVATE -fsanitize=fuzzer)
  target_link_options(${fuzzer} PRIVATE -fsanitize=fuzzer)
  target_link_libraries(${fuzzer} PRIVATE mrmpi_internals)
endforeach()
if(TARGET mrmpi_parquet)
  target_compile_options(layer_parquet PRIVATE -fsanitize=fuzzer-no-link)
  add_dependencies(parquet_fuzz mrmpi_parquet)
endif()
