# Every library is used as headers alone, so that one copy serves the native and the WASM build.
# Each is looked for in Trellis's cache folder and then on the system, and fetched if in neither.
include(FetchContent)

if(DEFINED ENV{XDG_CACHE_HOME})
  set(trellis_cache "$ENV{XDG_CACHE_HOME}/trellis")
else()
  set(trellis_cache "$ENV{HOME}/.cache/trellis")
endif()
set(TRELLIS_LIBRARIES "${trellis_cache}/libraries" CACHE PATH "A prefix that holds the libraries")

# Defines the target headers::NAME. `folder` is where `header` lies in the source archive.
function(trellis_library name header folder archive)
  find_path(TRELLIS_${name}_INCLUDE ${header} HINTS "${TRELLIS_LIBRARIES}/include"
            PATH_SUFFIXES eigen3 utf8cpp NO_CMAKE_FIND_ROOT_PATH)
  set(include "${TRELLIS_${name}_INCLUDE}")
  if(NOT include)
    message(STATUS "Fetching ${name} from ${archive}")
    FetchContent_Declare(trellis_${name} URL ${archive} SOURCE_SUBDIR headers-only
                         DOWNLOAD_EXTRACT_TIMESTAMP ON)
    FetchContent_MakeAvailable(trellis_${name})
    set(include "${trellis_${name}_SOURCE_DIR}/${folder}")
  endif()
  add_library(headers::${name} INTERFACE IMPORTED GLOBAL)
  target_include_directories(headers::${name} SYSTEM INTERFACE "${include}")
endfunction()

trellis_library(eigen Eigen/Core .
  https://gitlab.com/libeigen/eigen/-/archive/5.0.1/eigen-5.0.1.tar.gz)
trellis_library(highway hwy/highway.h .
  https://github.com/google/highway/archive/refs/tags/1.4.0.tar.gz)
trellis_library(json nlohmann/json.hpp single_include
  https://github.com/nlohmann/json/archive/refs/tags/v3.12.0.tar.gz)
trellis_library(utf8 utf8/unchecked.h source
  https://github.com/nemtrif/utfcpp/archive/refs/tags/v4.0.9.tar.gz)
trellis_library(xxhash xxhash.h .
  https://github.com/Cyan4973/xxHash/archive/refs/tags/v0.8.3.tar.gz)
trellis_library(fast_float fast_float/fast_float.h include
  https://github.com/fastfloat/fast_float/archive/refs/tags/v8.1.0.tar.gz)
trellis_library(fmt fmt/format-inl.h include
  https://github.com/fmtlib/fmt/archive/refs/tags/12.2.0.tar.gz)
trellis_library(boost boost/property_tree/detail/rapidxml.hpp .
  https://archives.boost.io/release/1.91.0/source/boost_1_91_0.tar.gz)
trellis_library(cli11 CLI/impl/App_inl.hpp include
  https://github.com/CLIUtils/CLI11/archive/refs/tags/v2.7.2.tar.gz)
if(TRELLIS_TESTS AND NOT EMSCRIPTEN)
  trellis_library(doctest doctest/doctest.h .
    https://github.com/doctest/doctest/archive/refs/tags/v2.5.2.tar.gz)
endif()
