# Finds a library of headers, or downloads it. The downloads are conda-forge's package files, which
# never change and which CMake can unpack by itself. Those for Linux serve every platform.

# scripts/lib/paths.js names the same folder.
if(NOT "$ENV{XDG_CACHE_HOME}" STREQUAL "")
  set(trellis_cache "$ENV{XDG_CACHE_HOME}/trellis")
elseif(CMAKE_HOST_WIN32)
  set(trellis_cache "$ENV{LOCALAPPDATA}/trellis")
else()
  set(trellis_cache "$ENV{HOME}/.cache/trellis")
endif()
file(TO_CMAKE_PATH "${trellis_cache}" trellis_cache)
set(TRELLIS_LIBRARIES "${trellis_cache}/libraries" CACHE PATH
    "Where libraries are downloaded. Those in its folder `include` are used first")

set(trellis_channel "https://conda.anaconda.org/conda-forge")
if(NOT "$ENV{TRELLIS_CONDA_FORGE}" STREQUAL "")
  set(trellis_channel "$ENV{TRELLIS_CONDA_FORGE}")
endif()

# Sets `result` to whether `header` is there, and states a version of at least `least`: either as
# one number in `macro`, or in the macros whose names add _MAJOR, _MINOR and so on to that.
function(trellis_is_new_enough result header macro least)
  set(${result} FALSE PARENT_SCOPE)
  if(NOT EXISTS "${header}")
    return()
  endif()
  if(macro)
    set(definition "^#define ${macro}(_MAJOR|_MINOR|_PATCH|_RELEASE)? +([0-9]+)")
    file(STRINGS "${header}" numbers REGEX "${definition}")
    list(TRANSFORM numbers REPLACE "${definition}.*" "\\2")
    list(JOIN numbers "." version)
    if(NOT "${version}" VERSION_GREATER_EQUAL "${least}")
      message(STATUS "Passing over ${header}: its version is ${version}, and Trellis needs ${least}")
      return()
    endif()
  endif()
  set(${result} TRUE PARENT_SCOPE)
endfunction()

# Makes the folder ${TRELLIS_LIBRARIES}/`package`, with those of the package's headers that match
# the patterns in ARGN. The folder appears whole or not at all. If not, `failure` says why.
function(trellis_download failure package sha256)
  set(folder "${TRELLIS_LIBRARIES}/${package}")
  set(work "${folder}.partial")
  set(address "${trellis_channel}/linux-64/${package}.conda")
  file(LOCK "${TRELLIS_LIBRARIES}/download.lock" GUARD FUNCTION)
  if(EXISTS "${folder}")
    return()  # Another build has just downloaded it.
  endif()

  message(STATUS "Downloading ${address}")
  file(REMOVE_RECURSE "${work}")
  file(DOWNLOAD "${address}" "${work}/package.zip" STATUS status INACTIVITY_TIMEOUT 60)
  list(POP_FRONT status code)
  if(NOT code EQUAL 0)
    set(${failure} "${address} could not be downloaded: ${status}" PARENT_SCOPE)
  else()
    file(SHA256 "${work}/package.zip" actual)
    if(NOT actual STREQUAL sha256)
      set(${failure} "${address} has the SHA-256 checksum ${actual}, and not ${sha256}" PARENT_SCOPE)
    else()
      list(TRANSFORM ARGN PREPEND include/ OUTPUT_VARIABLE patterns)
      file(ARCHIVE_EXTRACT INPUT "${work}/package.zip" DESTINATION "${work}")
      file(ARCHIVE_EXTRACT INPUT "${work}/pkg-${package}.tar.zst" DESTINATION "${work}/files"
           PATTERNS ${patterns})
      file(RENAME "${work}/files" "${folder}")
    endif()
  endif()
  file(REMOVE_RECURSE "${work}")
endfunction()

# Defines the target headers::`name`, from the first of these that suits:
#   1. a copy in ${TRELLIS_LIBRARIES}/include
#   2. `package`, which is downloaded once
#   3. the system's copy, so that a machine with no network can still build
#
# package   the name of a conda-forge package file, which includes the version
# SHA256    that file's checksum
# HEADER    a header by which a copy is found
# MACRO     the macro in that header which gives the copy's version
# AT_LEAST  the package's version as the macro writes it, if that is not with dots
# ONLY      the headers to unpack, if not all
function(trellis_library name package)
  cmake_parse_arguments(PARSE_ARGV 2 "" "" "SHA256;HEADER;MACRO;AT_LEAST" "ONLY")
  string(REGEX REPLACE ".*-([^-]+)-[^-]+$" "\\1" version ${package})
  if(NOT _AT_LEAST)
    set(_AT_LEAST ${version})
  endif()
  if(NOT _ONLY)
    set(_ONLY *)
  endif()

  set(include "${TRELLIS_LIBRARIES}/include")
  trellis_is_new_enough(suits "${include}/${_HEADER}" "${_MACRO}" ${_AT_LEAST})
  if(NOT suits)
    set(include "${TRELLIS_LIBRARIES}/${package}/include")
    set(failure "")
    if(NOT EXISTS "${include}")
      trellis_download(failure ${package} ${_SHA256} ${_ONLY})
    endif()
    if(failure)
      find_path(trellis_system_include ${_HEADER} NO_CACHE)
      string(REGEX REPLACE "/$" "" include "${trellis_system_include}")
      trellis_is_new_enough(suits "${include}/${_HEADER}" "${_MACRO}" ${_AT_LEAST})
      if(NOT suits)
        message(FATAL_ERROR "Trellis needs the headers of ${name} ${version}, but ${failure}. "
          "Try again, or set the environment variable TRELLIS_CONDA_FORGE to a mirror of "
          "conda-forge, or put the headers in ${TRELLIS_LIBRARIES}/include.")
      endif()
      message(STATUS "Using the ${name} in ${include}, since ${failure}")
    else()
      # Ahead of any folder that serves another library, and holds an older copy of this one.
      include_directories(BEFORE SYSTEM "${include}")
    endif()
  endif()
  add_library(headers::${name} INTERFACE IMPORTED GLOBAL)
  target_include_directories(headers::${name} SYSTEM INTERFACE "${include}")
endfunction()
