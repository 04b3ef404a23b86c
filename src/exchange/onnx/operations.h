/* Each of a program's operations as ONNX nodes. */
#ifndef GLIA_EXCHANGE_ONNX_OPERATIONS_H
#define GLIA_EXCHANGE_ONNX_OPERATIONS_H

#include "exchange/onnx/builder.h"

/* Rows of numbers, or images whose channels come first, as ONNX's convolutions want them. */
typedef struct glia_onnx_rows {
    const char *name;
    bool are_images;
} glia_onnx_rows;

const char *glia_onnx_flatten(glia_onnx_builder *g, glia_onnx_rows x);
glia_onnx_rows glia_onnx_operate(glia_onnx_builder *g, const glia_operation *of, glia_onnx_rows x);

/* Two of the operations, by themselves. */
const char *glia_onnx_curve(glia_onnx_builder *g, glia_curve curve, const char *x);
const char *glia_onnx_couple(glia_onnx_builder *g, const char *x, size_t classes);

#endif
