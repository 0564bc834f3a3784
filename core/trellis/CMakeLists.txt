file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(trellis_core STATIC ${sources})
trellis_join_by_folder(trellis_core)
add_library(Trellis::trellis ALIAS trellis_core)
set_target_properties(trellis_core PROPERTIES OUTPUT_NAME trellis)
target_compile_features(trellis_core PUBLIC cxx_std_20)
target_include_directories(trellis_core PUBLIC ${PROJECT_SOURCE_DIR}/core)
target_link_libraries(trellis_core PRIVATE
  headers::eigen headers::json headers::utf8 headers::xxhash headers::fast_float)

if(NOT EMSCRIPTEN)
  find_package(Threads REQUIRED)
  target_link_libraries(trellis_core PUBLIC Threads::Threads)
endif()
