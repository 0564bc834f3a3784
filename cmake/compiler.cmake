# Refuses a compiler that cannot build Trellis, before it prints pages of errors.

if(MSVC OR CMAKE_CXX_SIMULATE_ID STREQUAL "MSVC")
  message(FATAL_ERROR "Trellis cannot be built with Visual Studio's compilers and library, since it "
    "uses GCC's extensions to C++. Put MinGW-w64's g++ on your PATH, delete the build folder, and "
    "give CMake `-G Ninja`. docs/platforms.md has the steps.")
endif()

set(trellis_least_GNU 11)
set(trellis_least_Clang 16)
set(trellis_least_AppleClang 15)
if(CMAKE_CXX_COMPILER_VERSION VERSION_LESS "${trellis_least_${CMAKE_CXX_COMPILER_ID}}")
  message(FATAL_ERROR "Trellis needs GCC ${trellis_least_GNU}, Clang ${trellis_least_Clang} or "
    "Xcode ${trellis_least_AppleClang}, or a later one, but ${CMAKE_CXX_COMPILER} is version "
    "${CMAKE_CXX_COMPILER_VERSION}. Name another in the environment variable CXX, and delete the "
    "build folder.")
endif()

if(WIN32 AND NOT CMAKE_SIZEOF_VOID_P EQUAL 8)
  message(FATAL_ERROR "${CMAKE_CXX_COMPILER} makes 32-bit programs, and Trellis needs a 64-bit "
    "MinGW-w64. docs/platforms.md has the steps.")
endif()

if(APPLE AND CMAKE_OSX_DEPLOYMENT_TARGET AND CMAKE_OSX_DEPLOYMENT_TARGET VERSION_LESS 13.3)
  # Before that, the system's C++ library had no std::to_chars for floating-point numbers.
  message(FATAL_ERROR "Trellis needs macOS 13.3 or later, but this build is for "
    "${CMAKE_OSX_DEPLOYMENT_TARGET}. Set the environment variable MACOSX_DEPLOYMENT_TARGET to 14.0.")
endif()
