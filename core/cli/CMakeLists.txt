file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(trellis ${sources})
trellis_join_by_folder(trellis)
set_source_files_properties(cli11.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
set_target_properties(trellis PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
# CLI11_COMPILE builds CLI11 once, in cli11.cpp, and not in every command. Nothing here is hot.
target_compile_definitions(trellis PRIVATE CLI11_COMPILE TRELLIS_VERSION="${PROJECT_VERSION}")
target_compile_options(trellis PRIVATE -O1)
target_link_libraries(trellis PRIVATE trellis_core headers::cli11 headers::json)
install(TARGETS trellis)

# `trellis embed` copies the site that `npm run build` makes.
set(built_site ${PROJECT_SOURCE_DIR}/dist/site)
set_property(SOURCE embed.cpp PROPERTY COMPILE_DEFINITIONS
  TRELLIS_BUILT_SITE="${built_site}"
  TRELLIS_INSTALLED_SITE="${CMAKE_INSTALL_PREFIX}/share/trellis/site")
install(DIRECTORY ${built_site} DESTINATION share/trellis OPTIONAL PATTERN "gmb-course.tsv" EXCLUDE)
