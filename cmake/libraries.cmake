# Every library is used as headers alone, so that one copy serves every platform, WASM included.
# find_library.cmake says what the fields mean, and where each library is looked for.
include(${CMAKE_CURRENT_LIST_DIR}/find_library.cmake)

trellis_library(highway libhwy-1.4.0-h57c4cff_2
  SHA256 06ab9eb5db305b29f0f671dced4a43eca4b0c1990351bad963d25341057f74d4
  HEADER hwy/base.h MACRO HWY)
trellis_library(json nlohmann_json-3.12.0-h54a6638_2
  SHA256 8f8b554c74b032b3e63a8828fb0ecc7ae4f5c5a6bd0afcf75423d5ff79290cb0
  HEADER nlohmann/detail/abi_macros.hpp MACRO NLOHMANN_JSON_VERSION)
# No header states its version, but this one came with version 4.
trellis_library(utf8 utfcpp-4.09-ha770c72_0
  SHA256 18f84366d84b83bb4b2a6e0ac4487a5b4ee33c531faa2d822027fddf8225eed5
  HEADER utf8/cpp20.h)
trellis_library(xxhash xxhash-0.8.3-hec8ed23_1
  SHA256 540cf88e742b381244cbfdd2918cd5ed7523c1b0cc2945f3bb63620095c10e50
  HEADER xxhash.h MACRO XXH_VERSION)
trellis_library(fast_float fast_float-8.1.0-hb700be7_0
  SHA256 679f35227c29f6d609b70e1bb7c6d0ddebec2e3e49e48f77d9be6fae3c8728a3
  HEADER fast_float/float_common.h MACRO FASTFLOAT_VERSION)
trellis_library(fmt fmt-12.2.0-h76c4fd7_1
  SHA256 022af33b6414620813d13c072251e96af68549657fa149fc41fbb4e71d99f115
  HEADER fmt/base.h MACRO FMT_VERSION AT_LEAST 120200)
# Of Boost's 16,000 files, only its regular expressions and its XML parser.
trellis_library(boost libboost-headers-1.91.0-ha770c72_0
  SHA256 a0c091d6d98fdee01d64af4c139ca3e58e23eb1fac5bb06eda2fd10fb98b5a4f
  HEADER boost/version.hpp MACRO BOOST_VERSION AT_LEAST 109100
  ONLY boost/assert* boost/config* boost/current_function.hpp boost/regex* boost/version.hpp
       boost/property_tree/detail/rapidxml.hpp)
trellis_library(cli11 cli11-2.7.2-h54a6638_1
  SHA256 0520c8c4c7746e80ec53972a363e74cfc10914e0026432b32eb2ddf19f7c7ae8
  HEADER CLI/Version.hpp MACRO CLI11_VERSION)
if(TRELLIS_TESTS AND NOT EMSCRIPTEN)
  trellis_library(doctest doctest-2.5.2-hb700be7_0
    SHA256 936184384266b0cfc4ddfc01672522ed25dca292154612c4a6b220799ab25203
    HEADER doctest/doctest.h MACRO DOCTEST_VERSION)
endif()
