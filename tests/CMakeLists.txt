find_package(Threads REQUIRED)
find_package(ZLIB REQUIRED)
if(GLIA_BUILD_TOOL AND NOT CMAKE_CROSSCOMPILING)
  add_subdirectory(bench)
endif()

find_path(GLIA_CMOCKA_HEADERS cmocka.h)
find_library(GLIA_CMOCKA cmocka)
if(NOT GLIA_CMOCKA OR NOT GLIA_CMOCKA_HEADERS)
  set(glia_tests "only the examples; the rest need cmocka (libcmocka-dev)" PARENT_SCOPE)
  return()
endif()
set(glia_tests "ON" PARENT_SCOPE)

add_library(glia_test_support STATIC support/answers.c support/case.c support/checks.c
            support/makers.c)
glia_set_up(glia_test_support)
target_include_directories(glia_test_support PUBLIC . ${PROJECT_SOURCE_DIR}/src
                           ${GLIA_CMOCKA_HEADERS})
target_link_libraries(glia_test_support PUBLIC glia ${GLIA_CMOCKA} ZLIB::ZLIB Threads::Threads m)

add_subdirectory(fuzz)

# AVX-512's tile shapes in portable code, so that they are tested on any processor.
glia_add_kernels(wide 16 -O1 -DGLIA_ROLLED -Wno-psabi)

# A locale with a decimal comma, built from its source so that the system need not have it.
set(locales ${CMAKE_CURRENT_BINARY_DIR}/locales)
if(NOT EXISTS ${locales}/cs_CZ.UTF-8/LC_NUMERIC)
  file(MAKE_DIRECTORY ${locales})
  execute_process(COMMAND localedef -i cs_CZ -f UTF-8 ${locales}/cs_CZ.UTF-8
                  OUTPUT_QUIET ERROR_QUIET)
endif()

# tests/FOLDER/test_NAME.c is the test FOLDER/NAME.
file(GLOB sources RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS */test_*.c)
if(NOT GLIA_BUILD_TOOL OR CMAKE_CROSSCOMPILING)
  list(FILTER sources EXCLUDE REGEX "^cli/")
endif()
if(APPLE) # Its linker cannot wrap a function.
  list(FILTER sources EXCLUDE REGEX "^base/test_faults")
endif()
if(CMAKE_CROSSCOMPILING)
  list(FILTER sources EXCLUDE REGEX "^exchange/test_export")
endif()
find_package(LibXml2 QUIET)
if(NOT LibXml2_FOUND OR CMAKE_CROSSCOMPILING)
  list(FILTER sources EXCLUDE REGEX "^plot/")
  set(glia_tests "ON, but for those of the pictures, which need libxml2-dev" PARENT_SCOPE)
endif()
string(COMPARE EQUAL "${glia_onnx}" ON has_onnx)
string(REGEX MATCH "-lutf8proc" has_utf8proc "${glia_more_libraries}")
foreach(source IN LISTS sources)
  string(REGEX REPLACE "test_(.*)\\.c" "\\1" name ${source})
  string(REPLACE "/" "_" target test_${name})
  add_executable(${target} ${source})
  glia_set_up(${target})
  target_link_libraries(${target} PRIVATE glia_test_support)
  target_compile_definitions(${target} PRIVATE TESTS_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}"
                             HAS_ONNX=${has_onnx} HAS_UTF8PROC=$<BOOL:${has_utf8proc}>)
  if(name MATCHES "^(simd|tensor|layers)/")
    target_link_libraries(${target} PRIVATE glia_wide)
  elseif(name MATCHES "^exchange/")
    target_compile_definitions(${target} PRIVATE COMPILER="${CMAKE_C_COMPILER}")
    target_link_libraries(${target} PRIVATE ${CMAKE_DL_LIBS})
  elseif(name STREQUAL "base/faults")
    target_link_options(${target} PRIVATE LINKER:--wrap=pthread_create,--wrap=fsync,--wrap=rename)
  elseif(name MATCHES "^fuzz/")
    target_link_libraries(${target} PRIVATE glia_fuzz_targets)
  elseif(name MATCHES "^plot/")
    target_link_libraries(${target} PRIVATE LibXml2::LibXml2)
  elseif(name MATCHES "^cli/")
    target_compile_definitions(${target} PRIVATE TOOL="$<TARGET_FILE:glia_tool>")
    add_dependencies(${target} glia_tool)
  endif()
  add_test(NAME ${name} COMMAND ${target})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT LOCPATH=${locales})
endforeach()

if(GLIA_BUILD_TOOL AND GLIA_INSTALL AND NOT CMAKE_CROSSCOMPILING
   AND NOT CMAKE_C_FLAGS MATCHES "sanitize|coverage")
  add_subdirectory(project)
endif()
