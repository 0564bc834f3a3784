# The integer kernels again, with relaxed SIMD: link.cpp says why. A side module imports all that it
# uses. This one is given only the memory, so it must be optimised until it needs no stack.
add_executable(relaxed_tiles ${PROJECT_SOURCE_DIR}/core/trellis/neural/kernels/integer_tiles.simd.cpp)
set_target_properties(relaxed_tiles PROPERTIES SUFFIX .wasm)
target_include_directories(relaxed_tiles PRIVATE ${PROJECT_SOURCE_DIR}/core)
target_link_libraries(relaxed_tiles PRIVATE headers::highway)
target_compile_options(relaxed_tiles PRIVATE -mrelaxed-simd -fPIC -fvisibility=hidden -O3 -g0)
target_link_options(relaxed_tiles PRIVATE -sSIDE_MODULE=2 -O3 -g0 -Wno-version-check)

set(script ${CMAKE_CURRENT_SOURCE_DIR}/embed.cmake)
add_custom_command(OUTPUT bytes.cpp DEPENDS relaxed_tiles ${script} VERBATIM
  COMMAND ${CMAKE_COMMAND} -DMODULE=$<TARGET_FILE:relaxed_tiles> -P ${script})

add_library(relaxed OBJECT link.cpp bytes.cpp)
target_link_libraries(relaxed PRIVATE trellis_core)
target_compile_options(relaxed PRIVATE -Oz)
target_link_options(relaxed INTERFACE -sALLOW_TABLE_GROWTH)
