/* Following an ONNX graph from its one input to its outputs. The rows that flow along it become a
 * draft's layers. Everything else must be a constant, or lead only to the classes. */
#ifndef GLIA_EXCHANGE_ONNX_WALK_H
#define GLIA_EXCHANGE_ONNX_WALK_H

#include "exchange/draft.h"
#include "exchange/onnx/proto.h"

typedef enum glia_value_kind {
    GLIA_VALUE_UNSET,
    GLIA_VALUE_CONSTANT,
    GLIA_VALUE_ROWS,
    GLIA_VALUE_TRIAL,      /* Inside a fork: what it gives for some made-up rows. */
    GLIA_VALUE_IS_NAN,     /* Of the rows. */
    GLIA_VALUE_COMPLEMENT, /* One minus the probability of a second class. */
    GLIA_VALUE_CLASS
} glia_value_kind;

typedef struct glia_value {
    glia_value_kind kind;
    glia_list sizes;
    double *numbers;
    const ProtobufCBinaryData *texts; /* In their place. */
    size_t count;
    bool is_integer; /* Of a constant, whose quotients are then rounded. */
    size_t uses;     /* By nodes that would change the rows. */
    size_t step;     /* Of the walk, when it was made. */
} glia_value;

/* Where the rows go two ways and meet again, as in x sigmoid(x). */
typedef struct glia_fork {
    glia_arena arena;
    const double *rows; /* NULL outside a fork. */
    size_t open_uses, nodes;
    double epsilon; /* The latest small number that was added. */
} glia_fork;

typedef struct glia_walk {
    glia_draft *draft;
    const char *path;
    int64_t opset;
    glia_dictionary names;
    glia_value *values;
    const onnx_node *node;

    bool failed;

    size_t batch;    /* The rows of the example that the graph was made for, or a made-up count. */
    glia_list sizes; /* Of the rows as ONNX sees them now, with the batch. */
    glia_buffer order; /* uint32_t[]: where each number of such a row lies in the draft's. */
    size_t step;       /* Counts the changes to the rows, */
    size_t ranks_from; /* and this the last that could change which number is largest. */
    int64_t pads[2][GLIA_ONNX_MOST_AXES]; /* Zeros that wait for a convolution, at each end of each
                                             axis. */
    glia_fork fork;
    bool has_classes, ends_in_logarithm;
} glia_walk;

/* Each takes walk->node, and fills in its output. */
typedef bool glia_node_function(glia_walk *walk, glia_value *out);

/* walk.c: reading a node. A failure is remembered. */

bool glia_walk_refuse(glia_walk *walk, const char *format, ...) GLIA_PRINTF(2, 3);
bool glia_walk_is(const glia_walk *walk, const char *types);         /* As in "Add|Sub". */
glia_value *glia_walk_find(const glia_walk *walk, const char *name); /* Or NULL. */
glia_value *glia_walk_input(const glia_walk *walk, size_t index);    /* Or NULL. */
const glia_value *glia_walk_constant(glia_walk *walk, size_t index); /* Of numbers; or a failure. */
const onnx_attribute *glia_walk_attribute(const glia_walk *walk, const char *name);
int64_t glia_walk_integer(const glia_walk *walk, const char *name, int64_t usual);
double glia_walk_real(const glia_walk *walk, const char *name, double usual);
glia_span glia_walk_text(const glia_walk *walk, const char *name);

/* An attribute, or else the input that took its place in a later opset; or else empty. */
glia_list glia_walk_list(glia_walk *walk, const char *name, size_t input);
size_t glia_walk_axis(glia_walk *walk, int64_t axis, size_t rank);

/* Whether an input is the rows as they are now. */
bool glia_walk_takes_rows(glia_walk *walk, size_t index);

bool glia_walk_is_padded(const glia_walk *walk);

static inline size_t glia_walk_width(const glia_walk *walk) {
    return walk->order.size / sizeof(uint32_t);
}

static inline uint32_t *glia_walk_order(const glia_walk *walk) {
    return (uint32_t *)(void *)walk->order.bytes;
}

/* Gives the rows new sizes and the draft's order, or with `channels` that of an image's. */
bool glia_walk_lay_out(glia_walk *walk, glia_list sizes, size_t channels);

/* Makes `out` the rows, after a change to them. */
bool glia_walk_advance(glia_walk *walk, glia_value *out);

/* Whether a constant spreads over each row alike, and its number for a place in one. */
bool glia_walk_spreads(glia_walk *walk, const glia_value *constant);
double glia_walk_spread(const glia_walk *walk, const glia_value *constant, size_t place);

/* tensors.c */
bool glia_walk_decode(glia_walk *walk, const onnx_tensor *tensor, glia_value *out);
bool glia_walk_new_constant(glia_walk *walk, glia_value *out, glia_list sizes);

/* constants.c */
glia_node_function glia_take_constant, glia_take_filled, glia_take_shape, glia_take_part,
    glia_take_concat;
bool glia_walk_calculate(glia_walk *walk, glia_value *out, const glia_value *a,
                         const glia_value *b);
double glia_calculate(const char *type, double a, double b);
size_t glia_clamp_place(int64_t place, size_t count);

/* shapes.c */
glia_node_function glia_take_identity, glia_take_reshape, glia_take_transpose;

/* arithmetic.c */
glia_node_function glia_take_arithmetic, glia_take_scaler, glia_take_batchnorm, glia_take_layernorm,
    glia_take_product, glia_take_curve, glia_take_is_nan, glia_take_imputer, glia_take_where;
/* Adds one that does not yet scale or shift. */
bool glia_walk_add_layernorm(glia_walk *walk, double epsilon);

/* images.c */
glia_node_function glia_take_convolution, glia_take_pooling, glia_take_reduction, glia_take_pad;

/* classes.c */
glia_node_function glia_take_softmax, glia_take_arg_max, glia_take_labels, glia_take_zip_map,
    glia_take_binarizer, glia_take_complement, glia_take_both_classes;
bool glia_is_complement(const glia_walk *walk);
bool glia_walk_conclude(glia_walk *walk, const onnx_graph *graph);

/* fork.c */
bool glia_fork_open(glia_walk *walk, glia_value *rows);
glia_node_function glia_take_in_fork;

#endif
