# A user's project. WAY says how it gets glia, and FROM where.
cmake_minimum_required(VERSION 3.21)
project(outside C)

set(CMAKE_C_FLAGS -ffast-math)
string(APPEND CMAKE_C_COMPILE_OBJECT " -Og") # The last flag wins, and halves this test's time.
set(watched CMAKE_C_FLAGS CMAKE_BUILD_TYPE CMAKE_C_STANDARD CMAKE_POSITION_INDEPENDENT_CODE)
foreach(name IN LISTS watched)
  set(before_${name} "${${name}}")
endforeach()

if(WAY STREQUAL "package")
  find_package(glia 0.1 REQUIRED PATHS ${FROM} NO_DEFAULT_PATH)
elseif(WAY STREQUAL "subdirectory")
  add_subdirectory(${FROM} glia)
else()
  include(FetchContent)
  FetchContent_Declare(glia GIT_REPOSITORY ${FROM} GIT_TAG main)
  FetchContent_MakeAvailable(glia)
endif()

foreach(name IN LISTS watched)
  if(NOT "${${name}}" STREQUAL "${before_${name}}")
    message(FATAL_ERROR "glia changed ${name}")
  endif()
endforeach()
foreach(target glia_tool glia_examples glia_test_support bench)
  if(TARGET ${target})
    message(FATAL_ERROR "glia added ${target}")
  endif()
endforeach()
foreach(property INTERFACE_COMPILE_OPTIONS INTERFACE_COMPILE_DEFINITIONS INTERFACE_COMPILE_FEATURES)
  get_target_property(passed_on glia::glia ${property})
  if(passed_on)
    message(FATAL_ERROR "glia passes on ${passed_on}")
  endif()
endforeach()

add_executable(outside main.c)
target_link_libraries(outside PRIVATE glia::glia)

# This links only if the archive is position-independent.
add_library(plugin SHARED main.c)
target_link_libraries(plugin PRIVATE glia::glia)
