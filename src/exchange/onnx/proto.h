/* Short names for the messages that protobuf-c generates from onnx.proto. */
#ifndef GLIA_EXCHANGE_ONNX_PROTO_H
#define GLIA_EXCHANGE_ONNX_PROTO_H

#include "base/memory.h"

#include <glia_onnx.pb-c.h>

typedef GliaOnnx__ModelProto onnx_model;
typedef GliaOnnx__GraphProto onnx_graph;
typedef GliaOnnx__NodeProto onnx_node;
typedef GliaOnnx__AttributeProto onnx_attribute;
typedef GliaOnnx__TensorProto onnx_tensor;
typedef GliaOnnx__ValueInfoProto onnx_port;
typedef GliaOnnx__TensorShapeProto__Dimension onnx_dimension;

#define ONNX_TYPE(name) GLIA_ONNX__TENSOR_PROTO__DATA_TYPE__##name
#define ONNX_ATTRIBUTE(name) GLIA_ONNX__ATTRIBUTE_PROTO__ATTRIBUTE_TYPE__##name
#define ONNX_HAS_SIZE GLIA_ONNX__TENSOR_SHAPE_PROTO__DIMENSION__VALUE_DIM_VALUE

enum { GLIA_ONNX_MOST_AXES = 8 };

/* The sizes of a tensor, or any other short list. */
typedef struct glia_list {
    size_t count;
    int64_t at[GLIA_ONNX_MOST_AXES];
} glia_list;

#define LIST(...) ((glia_list){GLIA_COUNT(((int64_t[]){__VA_ARGS__})), {__VA_ARGS__}})

static inline size_t glia_list_product(glia_list sizes) {
    size_t product = 1;
    for (size_t i = 0; i < sizes.count; i++)
        product =
            glia_times(product, (uint64_t)sizes.at[i] > SIZE_MAX ? SIZE_MAX : (size_t)sizes.at[i]);
    return product;
}

#endif
