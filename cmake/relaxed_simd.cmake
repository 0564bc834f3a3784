# Compiles the integer kernels again with relaxed SIMD, and puts the module's bytes into the library.
# core/trellis/neural/kernels/relaxed_tiles.hpp says why.
if(CMAKE_SCRIPT_MODE_FILE)
  file(READ ${MODULE} digits HEX)
  string(REGEX REPLACE ".." "0x\\0," bytes ${digits})
  file(WRITE ${OUTPUT} "${bytes}\n")
  return()
endif()

add_executable(relaxed_tiles neural/kernels/integer_tiles.simd.cpp)
set_target_properties(relaxed_tiles PROPERTIES SUFFIX .wasm)
target_include_directories(relaxed_tiles PRIVATE ${PROJECT_SOURCE_DIR}/core)
target_link_libraries(relaxed_tiles PRIVATE headers::highway)
# A side module imports all that it uses. This one is given only the memory, so it must be optimised
# until it needs no stack.
target_compile_options(relaxed_tiles PRIVATE -mrelaxed-simd -fPIC -fvisibility=hidden -O3 -g0)
target_link_options(relaxed_tiles PRIVATE -sSIDE_MODULE=2 -O3 -g0 -Wno-version-check)

set(relaxed_bytes ${CMAKE_CURRENT_BINARY_DIR}/generated/relaxed_tiles.inc)
add_custom_command(OUTPUT ${relaxed_bytes} DEPENDS relaxed_tiles VERBATIM
  COMMAND ${CMAKE_COMMAND} -DMODULE=$<TARGET_FILE:relaxed_tiles> -DOUTPUT=${relaxed_bytes}
          -P ${CMAKE_CURRENT_LIST_FILE})
target_sources(trellis_core PRIVATE ${relaxed_bytes})
set_source_files_properties(neural/kernels/relaxed_tiles.cpp PROPERTIES
  COMPILE_OPTIONS -Oz SKIP_UNITY_BUILD_INCLUSION ON)
target_link_options(trellis_core INTERFACE -sALLOW_TABLE_GROWTH)
