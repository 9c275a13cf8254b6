# libFuzzer programs, one for each *_fuzz.cpp. They need Clang:
#   CXX=clang++ cmake -B build-fuzz -DMRMPI_FUZZ=ON -DMRMPI_SANITIZE=ON
#   cmake --build build-fuzz --target input_fuzz
#   build-fuzz/bin/input_fuzz -max_total_time=120

foreach(layer base files text documents search sources)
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
  add_dependencies(parquet_fuzz mrmpi_parquet)
endif()
