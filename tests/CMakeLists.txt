# Tests are found by name, so adding one needs no change here:
#   AREA/*_test.cpp       make the Catch2 program test_AREA
#   AREA/*_mpi_test.cpp   make test_AREA_mpi, which runs at 1, 2, 3 and 16 ranks
#   programs/*.cpp        are jobs, and make the program test_jobs
# Cases tagged [.large] run only with `ctest -C large -L large`. Those tagged [unsanitized] measure
# memory or start many jobs, and are left out under the sanitizers.

find_package(Catch2 REQUIRED)

set(mpirun_flags --oversubscribe --bind-to none)
# Shared memory alone: probing for fabrics is most of a small job's time.
set(mpi_environment OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,vader OMPI_MCA_mpi_yield_when_idle=1
  OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1)
if(MRMPI_SANITIZE)
  list(APPEND mpi_environment ASAN_OPTIONS=detect_leaks=0) # Open MPI leaks.
  set(case_filter "~[.]~[unsanitized]")
endif()

# The library and the jobs are what is tested. Optimising or instrumenting the tests' own code would
# only slow the build.
set(quick_compile_options -O0 -fno-sanitize=all)

add_subdirectory(support)
add_subdirectory(bench)

file(GLOB job_sources CONFIGURE_DEPENDS programs/*.cpp)
add_executable(test_jobs ${job_sources})
target_link_libraries(test_jobs PRIVATE mrmpi::main layer_index mrmpi_internals)

# The recipes see only the public API. Their program can be given faults.
set(recipes ${PROJECT_SOURCE_DIR}/docs/recipes)
file(GLOB recipe_sources CONFIGURE_DEPENDS ${recipes}/*.cpp)
list(REMOVE_ITEM recipe_sources ${recipes}/anagrams_check.cpp)
add_library(recipe_jobs OBJECT ${recipe_sources})
target_link_libraries(recipe_jobs PRIVATE mrmpi::main)
add_executable(recipes programs/faults.cpp)
target_link_libraries(recipes PRIVATE recipe_jobs mrmpi::main mrmpi_internals)

add_executable(anagrams_check ${recipes}/anagrams_check.cpp)
target_link_libraries(anagrams_check PRIVATE mrmpi::mrmpi)
add_dependencies(anagrams_check mrmpi_engine)
add_test(NAME anagrams_check COMMAND anagrams_check)

# The tests that CI runs again under the sanitizers have the label `sanitize`. This builds them.
add_custom_target(sanitize_suite)
set(unsanitized_areas commands engine faults package recipes)

function(add_test_program name main)
  add_executable(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE ${main})
  target_compile_options(${name} PRIVATE ${quick_compile_options})
endfunction()

function(sanitize area test program)
  if(NOT area IN_LIST unsanitized_areas)
    set_tests_properties(${test} PROPERTIES LABELS sanitize)
    add_dependencies(sanitize_suite ${program} mrmpi test_jobs)
  endif()
endfunction()

function(add_serial_tests area)
  add_test_program(test_${area} test_main ${ARGN})
  add_test(NAME ${area} COMMAND test_${area} ${case_filter})
  set_tests_properties(${area} PROPERTIES TIMEOUT 1200)
  sanitize(${area} ${area} test_${area})
  foreach(source IN LISTS ARGN)
    file(STRINGS ${source} large_cases REGEX "\\[\\.large\\]")
    if(large_cases)
      add_test(NAME ${area}_large CONFIGURATIONS large COMMAND test_${area} [large])
      set_tests_properties(${area}_large PROPERTIES LABELS large TIMEOUT 3600 RUN_SERIAL ON)
      break()
    endif()
  endforeach()
endfunction()

function(add_mpi_tests area)
  add_test_program(test_${area}_mpi test_mpi_main ${ARGN})
  foreach(ranks 1 2 3 16)
    add_test(NAME ${area}_mpi_${ranks}
      COMMAND ${MPIEXEC_EXECUTABLE} ${mpirun_flags} -np ${ranks} $<TARGET_FILE:test_${area}_mpi>)
    set_tests_properties(${area}_mpi_${ranks} PROPERTIES
      ENVIRONMENT "${mpi_environment}" TIMEOUT 300)
  endforeach()
  sanitize(${area} ${area}_mpi_3 test_${area}_mpi)
endfunction()

file(GLOB test_sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */*_test.cpp)
list(TRANSFORM test_sources REPLACE "/.*" "" OUTPUT_VARIABLE areas)
list(REMOVE_DUPLICATES areas)
foreach(area IN LISTS areas)
  file(GLOB serial_sources ${area}/*_test.cpp)
  file(GLOB mpi_sources ${area}/*_mpi_test.cpp)
  list(REMOVE_ITEM serial_sources ${mpi_sources})
  if(serial_sources)
    add_serial_tests(${area} ${serial_sources})
  endif()
  if(mpi_sources)
    add_mpi_tests(${area} ${mpi_sources})
  endif()
endforeach()

set_tests_properties(harness PROPERTIES ENVIRONMENT "${mpi_environment}")

# The system's or conda's own Python, which has the packages that were installed for the tests.
find_program(test_python python3 HINTS $ENV{CONDA_PREFIX}/bin /usr/bin REQUIRED)
file(GLOB guides CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} ../docs/guides/*.md)
list(REMOVE_ITEM guides docs/guides/slurm.md) # The test `slurm` follows that one.
add_test(NAME manual WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
  COMMAND ${test_python} tests/manual/check_pages.py $<TARGET_FILE:mrmpi> README.md docs/jobs.md ${guides})
set_tests_properties(manual PROPERTIES TIMEOUT 600
  DISABLED $<NOT:$<TARGET_EXISTS:external::stemmer>> # Its commands have --stem.
  ENVIRONMENT "${mpi_environment};OMPI_MCA_rmaps_base_oversubscribe=1;LC_ALL=C.UTF-8")

# These run on four make-believe hosts, and are skipped without root, or without Slurm.
set(cluster ${CMAKE_CURRENT_SOURCE_DIR}/cluster)
add_test(NAME hosts COMMAND ${cluster}/hosts.sh 4 ${cluster}/hosts_test.sh)
add_test(NAME slurm COMMAND ${cluster}/hosts.sh 4 ${cluster}/slurm.sh ${cluster}/slurm_test.sh)
set_tests_properties(hosts slurm PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 600
  ENVIRONMENT "${mpi_environment};MRMPI=$<TARGET_FILE:mrmpi>;TEST_JOBS=$<TARGET_FILE:test_jobs>;RECIPES=$<TARGET_FILE:recipes>")

add_test(NAME array_example COMMAND ${cluster}/array_example_test.sh)
