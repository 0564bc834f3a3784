# Compiler flags for every target in the project.
include(CheckCXXCompilerFlag)

add_compile_options(-Wall -Wextra -Wshadow -Wno-missing-field-initializers -fno-math-errno)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
  # GCC 12 warns, wrongly, about its own AVX-512 headers and about joining strings.
  add_compile_options(-Wno-uninitialized -Wno-maybe-uninitialized -Wno-restrict)
endif()

if(EMSCRIPTEN)
  add_compile_options(-msimd128 -fwasm-exceptions)
  add_link_options(-fwasm-exceptions)
elseif(NOT TRELLIS_ARCH STREQUAL "baseline")  # That is whatever the compiler assumes by itself.
  check_cxx_compiler_flag(-march=${TRELLIS_ARCH} trellis_has_arch_${TRELLIS_ARCH})
  if(trellis_has_arch_${TRELLIS_ARCH})
    add_compile_options(-march=${TRELLIS_ARCH})
  elseif(NOT TRELLIS_ARCH STREQUAL "native")
    message(FATAL_ERROR "The compiler does not know TRELLIS_ARCH=${TRELLIS_ARCH}")
  endif()
endif()

if(MINGW)
  # The programs then need no DLL but those of Windows itself.
  add_link_options(-static)
  if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    # A folder's sources, joined into one unit, have more sections than a plain object file holds.
    add_compile_options(-Wa,-mbig-obj)
    # GCC stores AVX registers on the stack as if it were aligned to 32 bytes, which it is not on
    # Windows (GCC bug 54412). This has the assembler use the moves that take any address.
    add_compile_options(-Wa,-muse-unaligned-vector-move)
    # GCC counts on a template's code leaving some registers alone, though on Windows the linker may
    # take another unit's copy of it, which does not.
    add_compile_options(-fno-ipa-ra)
  endif()
endif()

if(TRELLIS_FUZZ)
  add_compile_options(-fsanitize=fuzzer-no-link)
endif()
if(TRELLIS_SANITIZE OR TRELLIS_FUZZ)
  # Unlike a release, this build keeps every assertion: ours, and the standard library's.
  add_compile_options(-O1 -g1 -fsanitize=address,undefined -fno-sanitize-recover=all
                      -UNDEBUG -D_GLIBCXX_ASSERTIONS)
  add_link_options(-fsanitize=address,undefined)
endif()
