# One program holds the native tests, and CTest runs it once for each layer's folder.
set(sources main.cpp)
foreach(layer base text lattice labels storage corpus features patterns graph neural encoders model eval
              train parser exercises api)
  file(GLOB_RECURSE files CONFIGURE_DEPENDS ${layer}/*.cpp)
  if(files)
    list(APPEND sources ${files})
    add_test(NAME ${layer} COMMAND trellis_tests --source-file=*tests/${layer}/*
             --test-suite-exclude=*/*
             WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  endif()
endforeach()

# The kernels again, for each lesser set of vector instructions that this processor has.
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  foreach(set sse2 avx2 avx-vnni avx512)
    add_test(NAME kernels-${set} COMMAND trellis_tests --test-suite-exclude=*/*
             --source-file=*tests/base/simd*,*tests/lattice/*,*tests/neural/kernels/*,*tests/neural/layers/*
             WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
    set_tests_properties(kernels-${set} PROPERTIES ENVIRONMENT TRELLIS_SIMD=${set})
  endforeach()
endif()

add_executable(trellis_tests ${sources})
trellis_join_by_folder(trellis_tests)
target_include_directories(trellis_tests PRIVATE .)
target_compile_definitions(trellis_tests PRIVATE DOCTEST_CONFIG_SUPER_FAST_ASSERTS)
# Under Clang 22 doctest names tests by their lines, which clash when files are joined into one unit.
target_compile_definitions(trellis_tests PRIVATE DOCTEST_COUNTER=__COUNTER__)
target_compile_options(trellis_tests PRIVATE -O0 -fopenmp-simd)
target_link_libraries(trellis_tests PRIVATE trellis_core headers::doctest headers::json headers::fmt)

# A test that needs a corpus or a solver is in a suite of that name, such as conll2000/train.txt.
# CTest asks the program for those suites when it starts, and runs or skips each on its own.
file(GENERATE OUTPUT optional_tests.cmake CONTENT "
  set(program ${CMAKE_CROSSCOMPILING_EMULATOR} [[$<TARGET_FILE:trellis_tests>]])
  set(folder [[${PROJECT_SOURCE_DIR}]])
  include([[${PROJECT_SOURCE_DIR}/cmake/optional_tests.cmake]])
")
set_property(DIRECTORY PROPERTY TEST_INCLUDE_FILES ${CMAKE_CURRENT_BINARY_DIR}/optional_tests.cmake)

# For tests/ports.
file(GENERATE OUTPUT ${PROJECT_BINARY_DIR}/emulator.txt CONTENT "${CMAKE_CROSSCOMPILING_EMULATOR}")

add_executable(bert_probe peers/bert_probe.cpp)
target_compile_options(bert_probe PRIVATE -O0)
target_link_libraries(bert_probe PRIVATE trellis_core headers::json)

foreach(timer library_timer decoder_timer)
  add_executable(${timer} EXCLUDE_FROM_ALL bench/${timer}.cpp)
  target_link_libraries(${timer} PRIVATE trellis_core)
endforeach()

if(CMAKE_SYSTEM_NAME STREQUAL Linux AND CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  add_library(hide_avx512 MODULE EXCLUDE_FROM_ALL bench/hide_avx512.cpp)
endif()

# The manual's example must leave fewer than 30 pixels wrong.
add_executable(noisy_image ${PROJECT_SOURCE_DIR}/docs/examples/noisy_image.cpp)
target_link_libraries(noisy_image PRIVATE trellis_core)
add_dependencies(trellis_tests noisy_image)
add_test(NAME noisy_image COMMAND noisy_image)
set_tests_properties(noisy_image PROPERTIES PASS_REGULAR_EXPRESSION " [12]?[0-9] after. Converged")
