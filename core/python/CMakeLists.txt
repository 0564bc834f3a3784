# The extension module trellis_tagger._core. pip builds it through pyproject.toml.
find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module
             OPTIONAL_COMPONENTS Development.SABIModule)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir OUTPUT_VARIABLE nanobind_ROOT
                OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
find_package(nanobind CONFIG REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
nanobind_add_module(trellis_python STABLE_ABI NOMINSIZE NB_SUPPRESS_WARNINGS ${sources})
trellis_join_by_folder(trellis_python)
set_target_properties(trellis_python PROPERTIES OUTPUT_NAME _core)
target_compile_options(trellis_python PRIVATE -O2)
target_compile_definitions(trellis_python PRIVATE TRELLIS_VERSION="${PROJECT_VERSION}")
target_link_libraries(trellis_python PRIVATE trellis_core headers::fmt)
foreach(library nanobind-static nanobind-static-abi3)
  if(TARGET ${library})
    target_compile_options(${library} PRIVATE -w)
  endif()
endforeach()
if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  # The library's symbols stay inside the module, where they cannot meet another module's.
  target_link_options(trellis_python PRIVATE -Wl,--exclude-libs,ALL)
endif()

if(SKBUILD)
  # The command finds its models and the site in ../share/trellis, as after `cmake --install`.
  set(share trellis_tagger/share/trellis)
  install(TARGETS trellis_python DESTINATION trellis_tagger COMPONENT python)
  install(TARGETS trellis DESTINATION trellis_tagger/bin COMPONENT python)
  install(FILES _trellis_command.py DESTINATION . COMPONENT python)
  install(DIRECTORY ${PROJECT_SOURCE_DIR}/models DESTINATION ${share} COMPONENT python
          PATTERN recipes EXCLUDE)
  # Building the site takes Node and Emscripten, which pip has not. So this copy is committed.
  set(site ${CMAKE_CURRENT_BINARY_DIR}/site)
  file(REMOVE_RECURSE ${site})
  file(ARCHIVE_EXTRACT INPUT ${CMAKE_CURRENT_SOURCE_DIR}/site.tar.xz DESTINATION ${site} TOUCH)
  install(DIRECTORY ${site} DESTINATION ${share}/dist COMPONENT python)
else()
  # In a clone the package is imported where it lies.
  set_target_properties(trellis_python PROPERTIES
    LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/trellis_tagger)
endif()
