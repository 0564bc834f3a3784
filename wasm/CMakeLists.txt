add_subdirectory(relaxed)
target_link_libraries(trellis PRIVATE relaxed)

# Two modules, each with the bindings in this folder and those in its own. The linker leaves out
# whatever of the library a module's bindings do not reach.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(shared_bindings OBJECT ${sources})
target_link_libraries(shared_bindings PUBLIC trellis_core headers::fmt)
target_compile_options(shared_bindings PRIVATE -Os)
trellis_join_by_folder(shared_bindings)
# These run once for a call, and not for each token.
set_source_files_properties(declared_options.cpp PROPERTIES COMPILE_OPTIONS -Oz SKIP_UNITY_BUILD_INCLUSION ON)

foreach(module tag lab)
  file(GLOB sources CONFIGURE_DEPENDS ${module}/*.cpp)
  add_executable(${module} ${sources})
  trellis_join_by_folder(${module})
  target_compile_options(${module} PRIVATE -Os)
  target_link_libraries(${module} PRIVATE shared_bindings relaxed embind)
  set_target_properties(${module} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/modules)
  target_link_options(${module} PRIVATE
    -sEXPORT_ES6 -sMODULARIZE -sEXPORTED_RUNTIME_METHODS=stackSave,stackRestore
    # No eval(), which a Content Security Policy would forbid.
    -sDYNAMIC_EXECUTION=0 -sEMBIND_AOT
    # web/api reads the .wasm itself, in Node too, so no import of Node's is left for a bundler.
    # The checks of -sASSERTIONS would refuse Node, unless it were added here.
    -sENVIRONMENT=web,worker -sINCOMING_MODULE_JS_API=instantiateWasm -sFILESYSTEM=0
    -sALLOW_MEMORY_GROWTH -sMAXIMUM_MEMORY=4GB
    # Above the static data, an overflow of the stack would spoil that in silence. Below, it traps.
    # At this size the data still lies in the first megabyte, where addresses are shorter.
    -Wl,--stack-first -sSTACK_SIZE=768KB
    # conda-forge's Binaryen is a little older than the one that Emscripten names.
    -Wno-version-check)
endforeach()

# Of a template's many copies the linker keeps the first, so those compiled for size go first.
target_sources(tag PRIVATE "$<FILTER:$<TARGET_OBJECTS:trellis_core>,INCLUDE,${trellis_small_sources}>")
# A tagger allocates little once it is warm, so the smaller allocator will do.
target_link_options(tag PRIVATE -sMALLOC=emmalloc)

# For the benchmark suite `decoders`, which runs it in Node.
add_executable(decoder_timer EXCLUDE_FROM_ALL ${PROJECT_SOURCE_DIR}/tests/bench/decoder_timer.cpp)
set_target_properties(decoder_timer PROPERTIES SUFFIX .cjs)
target_link_libraries(decoder_timer PRIVATE trellis_core)
target_link_options(decoder_timer PRIVATE
  -sNODERAWFS -sALLOW_MEMORY_GROWTH -sSTACK_SIZE=1MB -Wno-version-check)
