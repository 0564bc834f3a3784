# The extension module trellis_tagger._core. pip builds it through pyproject.toml.
find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module
             OPTIONAL_COMPONENTS Development.SABIModule)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir OUTPUT_VARIABLE nanobind_ROOT
                OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
find_package(nanobind CONFIG REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
nanobind_add_module(trellis_python STABLE_ABI NOMINSIZE NB_SUPPRESS_WARNINGS ${sources})
set_target_properties(trellis_python PROPERTIES UNITY_BUILD OFF)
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
  install(TARGETS trellis_python DESTINATION trellis_tagger COMPONENT python)
else()
  # In a clone the package is imported where it lies.
  set_target_properties(trellis_python PROPERTIES
    LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/trellis_tagger)
endif()
