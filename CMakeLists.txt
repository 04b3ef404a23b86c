cmake_minimum_required(VERSION 3.21)

file(STRINGS include/glia.h glia_version_line REGEX "^#define GLIA_VERSION ")
string(REGEX MATCH "[0-9]+\\.[0-9]+\\.[0-9]+" glia_version "${glia_version_line}")
project(glia VERSION ${glia_version} LANGUAGES C
        DESCRIPTION "Feedforward neural networks in C11")

# Inside another project, glia builds only the library.
option(GLIA_BUILD_TOOL "Build the glia command" ${PROJECT_IS_TOP_LEVEL})
option(GLIA_BUILD_EXAMPLES "Build the examples" ${PROJECT_IS_TOP_LEVEL})
option(GLIA_BUILD_TESTS "Build the tests, if cmocka is found" ${PROJECT_IS_TOP_LEVEL})
option(GLIA_INSTALL "Generate the install rules" ${PROJECT_IS_TOP_LEVEL})
option(GLIA_UTF8PROC "Match names in any Unicode form, if utf8proc is found" ON)
option(GLIA_ONNX "Read and write ONNX, if protobuf-c and onnx.proto are found" ON)
option(GLIA_STRICT "Turn on more warnings, as errors" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Debug, Release, RelWithDebInfo or MinSizeRel" FORCE)
endif()

include(src/cmake/Compile.cmake)
add_subdirectory(src)

if(GLIA_INSTALL)
  include(src/cmake/Install.cmake)
endif()

set(glia_tests "not built")
if(GLIA_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(GLIA_BUILD_EXAMPLES)
  add_subdirectory(examples)
endif()

message(STATUS "glia ${PROJECT_VERSION}")
message(STATUS "  kernels:  ${glia_tables}")
message(STATUS "  zlib:     ${glia_zlib}")
message(STATUS "  utf8proc: ${glia_unicode}")
message(STATUS "  ONNX:     ${glia_onnx}")
message(STATUS "  tool:     ${GLIA_BUILD_TOOL}")
message(STATUS "  examples: ${GLIA_BUILD_EXAMPLES}")
message(STATUS "  tests:    ${glia_tests}")
