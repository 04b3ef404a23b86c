/* A model as a chain of a few plain operations, which is all that an exporter must know. Each takes
 * one row of floats x to the next, y. Images are height x width x channels. */
#ifndef GLIA_LAYERS_PROGRAM_H
#define GLIA_LAYERS_PROGRAM_H

#include "tensor/matrix.h"

typedef enum glia_operation_kind {
    GLIA_DO_DENSE,  /* y = x W + b, with W in rows of `out`; b may be empty */
    GLIA_DO_GROUPS, /* For each stretch of x, up to ends[k], its part of x W; one after another */
    GLIA_DO_SPARSE, /* y[to[k]] += W[k] x[from[k]], from y = b, plus |x|^2 if `adds_square` */
    GLIA_DO_DISTANCES, /* The squared distance to each column of W */
    GLIA_DO_SCALE,     /* y = W x + b, number by number; W and b may repeat, and b be empty */
    GLIA_DO_CURVE,
    GLIA_DO_CONVOLVE,
    GLIA_DO_MAX_POOL,
    GLIA_DO_MEAN_POOL,
    GLIA_DO_TURN,   /* Moves the `window`'s channels from first to last */
    GLIA_DO_MAXOUT, /* The largest of each x[j + k out] */
    GLIA_DO_SOFTMAX,
    GLIA_DO_SHARES,      /* x / sum(x), or even shares if that is 0 */
    GLIA_DO_STANDARDISE, /* By the row's own mean and variance, to which curve.a is added */
    GLIA_DO_BINS,        /* x clipped smoothly, then each (x[from] - b) W clipped to 0 to 1 */
    GLIA_DO_COUPLE,      /* The probabilities of classes from those of their pairs */
    GLIA_DO_LOOK_UP,     /* The row of W at the least x, and then that row's index */
    GLIA_DO_CHOOSE,      /* x[from], or if to > from, the place of the largest from there to `to` */
    GLIA_OPERATION_KINDS
} glia_operation_kind;

/* Coupling stops where LIBSVM's does, so that its models give the same probabilities. */
#define GLIA_COUPLING_TOLERANCE 0.005F

typedef struct glia_floats {
    float *values;
    size_t count;
} glia_floats;

typedef struct glia_indices {
    uint32_t *values;
    size_t count;
} glia_indices;

typedef struct glia_operation {
    glia_operation_kind kind;
    size_t in, out;    /* `in` is filled in, as is `out` if it is the same. */
    const char *label; /* Set on the first operation of each layer. */
    glia_floats weights, biases;
    glia_indices from, to; /* The ends of groups are `to`. */
    glia_curve curve;
    glia_window window;
    bool adds_square, is_complement;
} glia_operation;

/* It remembers a failure and does nothing after it. */
typedef struct glia_program {
    glia_buffer operations;
    size_t count;
    size_t width; /* Of the row so far. */
    float *parameters;
    const char *label; /* For the next operation. */
    glia_error *error;
    bool failed;
} glia_program;

static inline const glia_operation *glia_program_at(const glia_program *program, size_t index) {
    return (const glia_operation *)(const void *)program->operations.bytes + index;
}

/* Zeroed, and with a count of 0 after a failure. */
glia_floats glia_program_floats(glia_program *program, size_t count);
glia_indices glia_program_indices(glia_program *program, size_t count);

/* A copy of some parameters, row by row. */
glia_floats glia_program_tensor(glia_program *program, glia_tensor tensor);

void glia_program_add(glia_program *program, glia_operation operation);
void glia_program_add_curve(glia_program *program, glia_curve curve);
void glia_program_add_activation(glia_program *program, glia_pointwise function);

/* With a layer's weights and biases as they are. */
void glia_program_add_weighted(glia_program *program, glia_operation_kind kind,
                               const glia_tensor *tensors, size_t out);

/* y = factor x + shift */
void glia_program_add_line(glia_program *program, float factor, float shift);

/* Turns each x into the two numbers 1 - x and x. */
void glia_program_add_complements(glia_program *program);

/* Has room for the entries, and biases of zero. Fill it unless the program has failed. */
glia_operation glia_program_sparse(glia_program *program, size_t entries, size_t out);

static inline void glia_set_entry(const glia_operation *sparse, size_t entry, size_t from,
                                  size_t to, float weight) {
    sparse->from.values[entry] = (uint32_t)from;
    sparse->to.values[entry] = (uint32_t)to;
    sparse->weights.values[entry] = weight;
}

#endif
