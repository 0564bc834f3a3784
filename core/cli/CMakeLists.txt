file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(trellis ${sources})
set_target_properties(trellis PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
# CLI11_COMPILE builds CLI11 once, in cli11.cpp, and not in every command. Nothing here is hot.
target_compile_definitions(trellis PRIVATE CLI11_COMPILE TRELLIS_VERSION="${PROJECT_VERSION}")
target_compile_options(trellis PRIVATE -O1)
target_link_libraries(trellis PRIVATE trellis_core headers::cli11 headers::json)
install(TARGETS trellis)
