# The program, the library with its headers and package files, the shipped models and the site.
# Another project that builds Trellis for the library gets the program only if it asks for it.
if(NOT PROJECT_IS_TOP_LEVEL)
  set_target_properties(trellis PROPERTIES EXCLUDE_FROM_ALL ON)
  return()
endif()

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/Trellis)

install(TARGETS trellis)
install(TARGETS trellis_core EXPORT TrellisTargets INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY core/trellis TYPE INCLUDE FILES_MATCHING PATTERN "*.hpp")
install(EXPORT TrellisTargets NAMESPACE Trellis:: DESTINATION ${package_folder})
write_basic_package_version_file(TrellisConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES cmake/TrellisConfig.cmake ${PROJECT_BINARY_DIR}/TrellisConfigVersion.cmake
        DESTINATION ${package_folder})

# Laid out as in a clone, which is what core/cli/files/home.cpp expects.
install(DIRECTORY models DESTINATION share/trellis FILES_MATCHING
        PATTERN "*.trellis" PATTERN "*.jsonl" PATTERN "README.md" PATTERN "recipes" EXCLUDE
        PATTERN "names" EXCLUDE)
install(DIRECTORY dist/site DESTINATION share/trellis/dist OPTIONAL
        PATTERN "gmb-course.tsv" EXCLUDE PATTERN "models" EXCLUDE)
