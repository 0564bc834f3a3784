file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(trellis_core STATIC ${sources})
trellis_join_by_folder(trellis_core)
add_library(Trellis::trellis ALIAS trellis_core)
set_target_properties(trellis_core PROPERTIES OUTPUT_NAME trellis EXPORT_NAME trellis)
target_compile_features(trellis_core PUBLIC cxx_std_20)
target_include_directories(trellis_core PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/core>)
# For `#pragma omp simd`, which lets one loop reorder its sums. It needs no library.
target_compile_options(trellis_core PRIVATE -fopenmp-simd $<$<CXX_COMPILER_ID:Clang,AppleClang>:-Wno-pass-failed>)
foreach(library highway json utf8 xxhash fast_float fmt boost)
  target_link_libraries(trellis_core PRIVATE $<BUILD_INTERFACE:headers::${library}>)
endforeach()
set_source_files_properties(base/format.cpp base/system.cpp text/regex.cpp
  PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

# The shipped patterns are compiled in, a line to each string, so that no program has a file to find.
set(shipped_patterns ${PROJECT_SOURCE_DIR}/models/en-values.jsonl)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${shipped_patterns})
file(READ ${shipped_patterns} lines)
string(REPLACE "\n" ")line\",\nR\"line(" lines "${lines}")
file(CONFIGURE OUTPUT generated/en_values.inc CONTENT "R\"line(@lines@)line\"\n" @ONLY)
target_include_directories(trellis_core PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)

# A file of kernels includes itself, once for each instruction set: see base/dispatch.hpp.
list(FILTER sources INCLUDE REGEX "simd[.]cpp$")
set_source_files_properties(${sources} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
# These must round alike on every processor: the first of them says why.
set_source_files_properties(neural/layers/recurrent_cells.simd.cpp
  neural/kernels/integer_product.simd.cpp PROPERTIES COMPILE_OPTIONS -ffp-contract=off)

if(EMSCRIPTEN)
  # Where xxHash sees WASM SIMD, it includes a header that does not compile there. Its scalar code
  # gives the same values, and words are too short for the vector code anyway.
  set_source_files_properties(base/hash.cpp PROPERTIES
    COMPILE_OPTIONS -U__wasm_simd128__ SKIP_UNITY_BUILD_INCLUSION ON)
  # The page's first screen downloads these, and they run once for a model or a call.
  set(small api/decoding.cpp base/error.cpp base/options.cpp
    base/lines.cpp base/names.cpp lattice/search_error.cpp encoders/recurrent/recurrent_encoder.cpp
    encoders/sparse/pruning.cpp encoders/sparse/sparse_encoder.cpp
    features/feature_set.cpp features/feature_storage.cpp features/template.cpp
    model/catalog.cpp model/container.cpp model/model_file.cpp
    storage/archive.cpp storage/safetensors.cpp)
  set_source_files_properties(${small} PROPERTIES COMPILE_OPTIONS -Oz SKIP_UNITY_BUILD_INCLUSION ON)
  set_source_files_properties(text/regex.cpp lattice/nbest.cpp labels/labels.cpp model/tagger.cpp
    base/string_list.cpp encoders/encoder.cpp encoders/hmm/emission_encoder.cpp
    encoders/transitions/transition_encoder.cpp features/extractor.cpp features/row_sums.simd.cpp
    lattice/beam.cpp lattice/beam_shortlist.cpp lattice/greedy.cpp lattice/log_forward_backward.cpp
    lattice/pair_summary.cpp lattice/reachability.cpp lattice/row_search.simd.cpp lattice/viterbi.cpp
    text/line_breaks.cpp text/patterns.cpp text/sentence_scanner.cpp
    PROPERTIES COMPILE_OPTIONS -Os SKIP_UNITY_BUILD_INCLUSION ON)
  # These are mostly text, and take a millisecond at any speed.
  file(GLOB exercises exercises/*.cpp)
  set_source_files_properties(${exercises} PROPERTIES COMPILE_OPTIONS -Oz)
  list(JOIN small "|" pattern)
  set(trellis_small_sources ${pattern} PARENT_SCOPE)
else()
  # So that it can go into a shared library, as the Python module does, and be no slower there.
  set_target_properties(trellis_core PROPERTIES POSITION_INDEPENDENT_CODE ON)
  target_compile_options(trellis_core PRIVATE $<$<PLATFORM_ID:Linux>:-fno-semantic-interposition>)
  find_package(Threads REQUIRED)
  target_link_libraries(trellis_core PUBLIC Threads::Threads ${CMAKE_DL_LIBS})
  include(${PROJECT_SOURCE_DIR}/cmake/highs.cmake)
endif()
