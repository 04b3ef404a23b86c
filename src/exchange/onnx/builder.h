/* Building an ONNX graph. It remembers a failure and does nothing after it, so callers check once.
 * What is added returns the name of its value. */
#ifndef GLIA_EXCHANGE_ONNX_BUILDER_H
#define GLIA_EXCHANGE_ONNX_BUILDER_H

#include "exchange/onnx/proto.h"
#include "layers/program.h"
#include "model/bytes.h"

typedef struct glia_onnx_parts {
    glia_buffer nodes, inputs, outputs; /* Of pointers, as are those below. */
} glia_onnx_parts;

typedef struct glia_onnx_builder {
    glia_arena *arena;
    glia_error *error;
    bool failed;
    glia_onnx_parts parts;
    glia_buffer constants, properties;
    onnx_node *last;
    size_t names;
    int64_t opset;
} glia_onnx_builder;

glia_onnx_builder glia_onnx_begin(glia_arena *arena, glia_error *error);
void *glia_onnx_room(glia_onnx_builder *g, size_t count, size_t size); /* Zeroed, or NULL. */

const char *glia_onnx_add(glia_onnx_builder *g, const char *type, const char *const *inputs,
                          size_t count);

/* At most one of the inputs may itself add something, as C leaves their order open. */
#define NODE(g, type, ...)                                                                         \
    glia_onnx_add(g, type, (const char *const[]){__VA_ARGS__},                                     \
                  GLIA_COUNT(((const char *const[]){__VA_ARGS__})))

/* These go on the latest node. */
void glia_onnx_set(glia_onnx_builder *g, const char *name, int64_t value);
void glia_onnx_set_list(glia_onnx_builder *g, const char *name, glia_list values);
void glia_onnx_set_float(glia_onnx_builder *g, const char *name, float value);
void glia_onnx_set_text(glia_onnx_builder *g, const char *name, const char *value);

/* Constants. Floats are borrowed. */
const char *glia_onnx_floats(glia_onnx_builder *g, float *values, glia_list sizes);
const char *glia_onnx_integers(glia_onnx_builder *g, int64_t *values, glia_list sizes);
const char *glia_onnx_texts(glia_onnx_builder *g, const char *const *values, size_t count);
const char *glia_onnx_scalar(glia_onnx_builder *g, float value);
const char *glia_onnx_list(glia_onnx_builder *g, glia_list values);
const char *glia_onnx_indices(glia_onnx_builder *g, glia_indices values);

/* The usual nodes. `with` is x and a number, and `columns` takes a stretch of the second axis. */
const char *glia_onnx_with(glia_onnx_builder *g, const char *type, const char *x, float number);
const char *glia_onnx_cast(glia_onnx_builder *g, const char *x, int type);
const char *glia_onnx_reshape(glia_onnx_builder *g, const char *x, glia_list sizes);
const char *glia_onnx_columns(glia_onnx_builder *g, const char *x, size_t first, size_t end);
const char *glia_onnx_gather(glia_onnx_builder *g, const char *x, glia_indices columns);
const char *glia_onnx_join(glia_onnx_builder *g, const char *const *parts, size_t count);
const char *glia_onnx_reduce(glia_onnx_builder *g, const char *type, const char *x, int64_t axis,
                             bool keeps_axis);

/* A size of -1 is the number of rows. An output takes `name`, or if that is NULL keeps its own. */
const char *glia_onnx_input(glia_onnx_builder *g, const char *name, int type, glia_list sizes);
void glia_onnx_output(glia_onnx_builder *g, const char *name, const char *x, int type,
                      glia_list sizes);
void glia_onnx_property(glia_onnx_builder *g, const char *key, const char *value);

/* Between these two, nodes, inputs and outputs go into the body of a Loop, which takes `inputs`. */
glia_onnx_parts glia_onnx_begin_loop(glia_onnx_builder *g);
const char *glia_onnx_end_loop(glia_onnx_builder *g, glia_onnx_parts outer,
                               const char *const inputs[3]);

bool glia_onnx_write(glia_onnx_builder *g, glia_writer *out);

#endif
