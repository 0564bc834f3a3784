file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_executable(trellis ${sources})
trellis_join_by_folder(trellis)
set_source_files_properties(cli11.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
set_target_properties(trellis PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
# CLI11_COMPILE builds CLI11 once, in cli11.cpp, and not in every command. Nothing here is hot.
target_compile_definitions(trellis PRIVATE CLI11_COMPILE TRELLIS_VERSION="${PROJECT_VERSION}")
target_compile_options(trellis PRIVATE -O1)
target_link_libraries(trellis PRIVATE trellis_core headers::cli11 headers::json headers::fmt)
# A wheel's program is far from where it was built, and must look for nothing there.
if(NOT SKBUILD)
  set_source_files_properties(files/home.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON COMPILE_DEFINITIONS
    "TRELLIS_SOURCE=\"${PROJECT_SOURCE_DIR}\";TRELLIS_PREFIX=\"${CMAKE_INSTALL_PREFIX}\"")
endif()

if(WIN32)
  # <windows.h> defines macros that other files must not meet.
  set_source_files_properties(files/system_windows.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
  target_sources(trellis PRIVATE files/windows.rc)
elseif(APPLE)
  target_link_libraries(trellis PRIVATE iconv)
elseif(EMSCRIPTEN)
  # The npm package's command, which web/api/cli.ts starts on Node's own file system.
  set_target_properties(trellis PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/modules)
  target_link_options(trellis PRIVATE -O1
    -sEXPORT_ES6 -sMODULARIZE -sENVIRONMENT=node -sNODERAWFS -sEXIT_RUNTIME
    -sEXPORTED_RUNTIME_METHODS=ENV,FS -sALLOW_MEMORY_GROWTH -sMAXIMUM_MEMORY=4GB -sSTACK_SIZE=1MB
    -Wl,--stack-first -Wno-version-check)
endif()
