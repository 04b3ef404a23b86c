# How glia's own targets are compiled. Every setting is private to a target, so none reaches a
# project that includes glia.

if(NOT CMAKE_C_COMPILER_ID MATCHES "GNU|Clang")
  message(FATAL_ERROR "glia needs GCC or Clang, for their vector extensions")
endif()

# The compiler is asked, as simd/dispatch.c asks it, so that the two cannot disagree.
include(CheckSymbolExists)
set(CMAKE_REQUIRED_QUIET ON)
check_symbol_exists(__x86_64__ "" GLIA_X86_64)
check_symbol_exists(__i386__ "" GLIA_X86_32)
check_symbol_exists(__aarch64__ "" GLIA_AARCH64)

function(glia_set_up target)
  set_target_properties(${target} PROPERTIES C_STANDARD 11 C_STANDARD_REQUIRED ON C_EXTENSIONS OFF)
  target_compile_definitions(${target} PRIVATE _GNU_SOURCE _FILE_OFFSET_BITS=64)
  target_compile_options(${target} PRIVATE -Wall -Wextra)
  # The x87 keeps extra digits, so a result would depend on what stayed in a register.
  if(GLIA_X86_32)
    target_compile_options(${target} PRIVATE -msse2 -mfpmath=sse)
  endif()
  if(GLIA_STRICT)
    target_compile_options(${target} PRIVATE -Werror -Wpedantic -Wstrict-prototypes
                           -Wmissing-prototypes -Wformat=2 -Wvla -Wundef)
  endif()
endfunction()

# For the product's code, as against the tests.
function(glia_set_up_strictly target)
  glia_set_up(${target})
  if(GLIA_STRICT)
    target_compile_options(${target} PRIVATE -Wconversion -Wshadow -Wcast-qual -Wwrite-strings
                           $<$<C_COMPILER_ID:GNU>:-Wdouble-promotion>)
    if(MINGW) # Its isnan converts in branches that are not taken.
      target_compile_options(${target} PRIVATE -Wno-float-conversion -Wno-double-promotion)
    endif()
  endif()
endfunction()

# For the library's code. NaN marks a missing value and results must not depend on inlining, so a
# parent's -ffast-math is overridden. A parent with no build type still gets a fast library.
function(glia_set_up_library target)
  glia_set_up_strictly(${target})
  set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  target_include_directories(${target} PRIVATE ${glia_SOURCE_DIR}/include ${glia_SOURCE_DIR}/src)
  target_compile_options(${target} PRIVATE -fno-fast-math -ffp-contract=off $<$<CONFIG:>:-O3>
                         $<$<C_COMPILER_ID:GNU>:-fno-semantic-interposition>)
endfunction()

# One table of kernels as the object library glia_NAME, with further arguments as its flags.
# Kernels are always optimised: without inlining they are a hundred times slower.
function(glia_add_kernels name lanes)
  set(sources algebra.c chain.c channels.c column.c convolution.c csr.c curves.c distance.c
              encode.c loss.c maxout.c multiply.c online.c organise.c pack.c pointwise.c
              ramps.c row.c sparse.c svm.c table.c)
  list(TRANSFORM sources PREPEND ${glia_SOURCE_DIR}/src/simd/)
  add_library(glia_${name} OBJECT ${sources})
  glia_set_up_library(glia_${name})
  target_compile_definitions(glia_${name} PRIVATE GLIA_TABLE=${name} GLIA_LANES=${lanes})
  target_compile_options(glia_${name} PRIVATE -O3 -fno-math-errno -fno-trapping-math
                         $<$<C_COMPILER_ID:Clang,AppleClang>:-Wno-pass-failed> ${ARGN})
  # GCC does not align the stack for wide vectors on Windows (its bug 54412).
  if(MINGW AND CMAKE_C_COMPILER_ID STREQUAL GNU)
    target_compile_options(glia_${name} PRIVATE -Wa,-muse-unaligned-vector-move)
  endif()
  # On unrolled tiles, UBSan's checks of pointers take minutes to compile. ASan's still apply.
  if(CMAKE_C_FLAGS MATCHES "sanitize=address,undefined")
    target_compile_options(glia_${name} PRIVATE
                           -fno-sanitize=pointer-overflow,null,alignment,object-size,fuzzer-no-link)
  endif()
endfunction()
