# HiGHS is optional, and never linked: graph/highs.cpp loads it when the decoder `ilp` is first used.
option(TRELLIS_HIGHS "Offer the decoder ilp, if HiGHS is found" ON)
set(trellis_highs_source ${PROJECT_SOURCE_DIR}/core/trellis/graph/highs.cpp)
set_source_files_properties(${trellis_highs_source} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
if(TRELLIS_HIGHS)
  # On Windows, conda installs under Library.
  set(trellis_highs_hints "${trellis_cache}/highs" "${trellis_cache}/highs/Library")
  find_path(TRELLIS_HIGHS_INCLUDE interfaces/highs_c_api.h
            HINTS ${trellis_highs_hints} PATH_SUFFIXES include/highs highs)
  if(WIN32)
    find_file(TRELLIS_HIGHS_LIBRARY NAMES highs.dll libhighs.dll
              HINTS ${trellis_highs_hints} PATH_SUFFIXES bin)
  else()
    find_library(TRELLIS_HIGHS_LIBRARY NAMES libhighs.so.1 libhighs.1.dylib
                 HINTS "${trellis_cache}/highs/lib")
  endif()
endif()

if(TRELLIS_HIGHS AND TRELLIS_HIGHS_INCLUDE AND TRELLIS_HIGHS_LIBRARY)
  set_source_files_properties(${trellis_highs_source} PROPERTIES
    COMPILE_OPTIONS "-isystem;${TRELLIS_HIGHS_INCLUDE}"
    COMPILE_DEFINITIONS TRELLIS_HIGHS_LIBRARY="${TRELLIS_HIGHS_LIBRARY}")
else()
  message(STATUS "Building without HiGHS, and so without the decoder ilp")
endif()
