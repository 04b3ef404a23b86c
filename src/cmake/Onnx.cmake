# ONNX's messages, generated from the installed onnx.proto. Sets glia_onnx_library if all is found.
if(GLIA_ONNX AND NOT CMAKE_CROSSCOMPILING)
  find_file(GLIA_ONNX_PROTO onnx/onnx.proto)
  find_program(GLIA_PROTOC_C protoc-c)
  find_path(GLIA_PROTOBUF_C_HEADERS protobuf-c/protobuf-c.h)
  find_library(GLIA_PROTOBUF_C_LIBRARY protobuf-c)
endif()
if(NOT (GLIA_ONNX AND GLIA_ONNX_PROTO AND GLIA_PROTOC_C AND GLIA_PROTOBUF_C_HEADERS
        AND GLIA_PROTOBUF_C_LIBRARY))
  target_sources(glia PRIVATE exchange/onnx/absent.c)
  return()
endif()

# The package gives every symbol glia's prefix. Messages that hold their own kind stay packed,
# since protobuf-c would follow a damaged file's nesting until the stack ends.
set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)
file(READ ${GLIA_ONNX_PROTO} proto)
string(REPLACE "package onnx;" "package glia_onnx;" proto "${proto}")
string(REGEX REPLACE "(GraphProto|TypeProto) (g|graphs|elem_type|value_type) =" "bytes \\2 ="
       proto "${proto}")
file(WRITE ${generated}/edited "${proto}")
file(COPY_FILE ${generated}/edited ${generated}/glia_onnx.proto ONLY_IF_DIFFERENT)
add_custom_command(OUTPUT ${generated}/glia_onnx.pb-c.c ${generated}/glia_onnx.pb-c.h
                   COMMAND ${GLIA_PROTOC_C} --c_out=. glia_onnx.proto
                   DEPENDS ${generated}/glia_onnx.proto WORKING_DIRECTORY ${generated})
set_source_files_properties(${generated}/glia_onnx.pb-c.c PROPERTIES COMPILE_OPTIONS -w)

set(sources arithmetic.c builder.c classes.c constants.c coupling.c curves.c export.c fork.c
            images.c import.c operations.c shapes.c tensors.c walk.c)
list(TRANSFORM sources PREPEND exchange/onnx/)
target_sources(glia PRIVATE ${sources} ${generated}/glia_onnx.pb-c.c)
target_include_directories(glia SYSTEM PRIVATE ${generated} ${GLIA_PROTOBUF_C_HEADERS})
target_link_libraries(glia PRIVATE ${GLIA_PROTOBUF_C_LIBRARY})
set(glia_onnx_library ${GLIA_PROTOBUF_C_LIBRARY})
