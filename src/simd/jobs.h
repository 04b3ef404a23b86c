/* What the kernels work on: the layouts of numbers, and the description of each job. */
#ifndef GLIA_SIMD_JOBS_H
#define GLIA_SIMD_JOBS_H

#include "glia.h"

/* The floats in a cache line, and in the widest vector. */
enum { GLIA_PANEL = 16 };

/* Row-major, with each row padded to whole panels. Kernels may read and write the padding. That
 * of a matrix of deltas must be zero; elsewhere it may hold any finite number. */
typedef struct glia_matrix {
    float *data;
    size_t rows, columns, stride;
} glia_matrix;

/* A matrix cut into panels of 16 columns. Weights keep each panel contiguous, which is the order
 * in which a tile reads and updates them; a glia_matrix is the case panel_stride = 16. */
typedef struct glia_panels {
    float *data;
    size_t row_stride, panel_stride;
} glia_panels;

static inline size_t glia_panels_offset(const glia_panels *panels, size_t row, size_t column) {
    return row * panels->row_stride + column / GLIA_PANEL * panels->panel_stride +
           column % GLIA_PANEL;
}

/* An activation that acts on each number alone: any but maxout and softmax. */
typedef struct glia_pointwise {
    glia_activation activation;
    float slope; /* Of the leaky ReLU below zero. For a step, the margin that counts as zero. */
} glia_pointwise;

/* The functions of a layer of their own. The last three occur only in exports. */
typedef enum glia_curve_kind {
    GLIA_CURVE_GELU,
    GLIA_CURVE_GELU_TANH,
    GLIA_CURVE_SILU,
    GLIA_CURVE_ELU, /* a (e^x - 1) below zero */
    GLIA_CURVE_SOFTPLUS,
    GLIA_CURVE_SOFTSIGN,
    GLIA_CURVE_GAUSSIAN,
    GLIA_CURVE_SIN,
    GLIA_CURVE_COS,
    GLIA_CURVE_STEPWISE,
    GLIA_CURVE_CLIP, /* From a to b */
    GLIA_CURVE_SIGMOID,
    GLIA_CURVE_TANH,
    GLIA_CURVE_RELU,
    GLIA_CURVE_LEAKY_RELU, /* a x below zero */
    GLIA_CURVE_STEP,       /* 1 above a, else b */
    GLIA_CURVE_EXP,
    GLIA_CURVE_POWER, /* x^a */
    GLIA_CURVE_KINDS
} glia_curve_kind;

typedef struct glia_curve {
    glia_curve_kind kind;
    float a, b;
} glia_curve;

/* Where the lines of the stepwise function meet, from zero up. They are points of tanh. */
#define GLIA_STEPWISE_KNOTS                                                                        \
    {0, 0}, {0.54930615F, 0.5F}, {1.4722195F, 0.9F}, {                                             \
        2.6466525F, 0.99F                                                                          \
    }

static inline bool glia_is_step(glia_activation activation) {
    return activation == GLIA_ACTIVATION_BIPOLAR_STEP || activation == GLIA_ACTIVATION_BINARY_STEP;
}

/* How a step moves a weight w, given g = gradient + l2 w and the moments m and v. */
typedef enum glia_rule {
    GLIA_RULE_PLAIN,    /* w -= rate g */
    GLIA_RULE_MOMENTUM, /* m = beta1 m + g;  w -= rate m */
    GLIA_RULE_NESTEROV, /* m = beta1 m + g;  w -= rate (g + beta1 m) */
    GLIA_RULE_RMSPROP,  /* v = beta2 v + (1 - beta2) g^2;  w -= rate g / (sqrt(v) + epsilon) */
    /* The same with m = beta1 m + (1 - beta1) g for g, and keep w for w. The caller folds the bias
     * corrections into `rate` and `epsilon`. */
    GLIA_RULE_ADAM,
    /* m is the last gradient, and v the length of the last step, which starts as `rate`. */
    GLIA_RULE_RPROP
} glia_rule;

typedef struct glia_step {
    glia_rule rule;
    float *first, *second; /* Laid out as the weights are, or NULL. */
    float rate, l2, keep, beta1, beta2, epsilon;
} glia_step;

typedef enum glia_finish {
    GLIA_FINISH_STORE,    /* c = sum */
    GLIA_FINISH_ACTIVATE, /* c = g(sum) */
    GLIA_FINISH_DERIVE,   /* c = sum g', with g' found from g's `outputs` */
    GLIA_FINISH_STEP,     /* c are weights, and the sum is their gradient */
    /* For these, c is a glia_matrix and the sum is (|x|^2 - |x - centre|^2) / 2. */
    GLIA_FINISH_GAUSSIAN, /* c = exp(-sharpness |x - centre|^2) */
    GLIA_FINISH_NEAREST,  /* The largest sums go into the row's notes, and c is left alone. */
    GLIA_FINISH_TWO_NEAREST
} glia_finish;

/* The columns of a row's notes. A search goes on with columns of its own. */
enum {
    GLIA_NOTE_SQUARE, /* |x|^2, or 0 where the sums are found by subtraction. */
    GLIA_NOTE_FIRST,
    GLIA_NOTE_SECOND,
    GLIA_NOTE_DISTANCE, /* Squared, to the first. */
    GLIA_NOTE_PULL,
    GLIA_SEARCH_NOTES = 5 * GLIA_PANEL
};

typedef struct glia_distance_finish {
    glia_matrix notes;
    const float *sharpness; /* For each centre; or NULL, */
    float shared;           /* and this for all. */
} glia_distance_finish;

/* A product of at most this depth never keeps its sums in c before it finishes. */
enum { GLIA_SHALLOW = 128 };

/* sum = start + a b, for a of rows x depth and b of depth x columns. The start is c if
 * `accumulate`, else `bias` or zero. Each sum takes its terms in order of depth, so its bits do
 * not depend on how the product is cut into blocks and tiles. */
typedef struct glia_product {
    size_t rows, columns, depth;
    const float *a; /* Read one number at a time, so it may be transposed by its strides. */
    size_t a_row_stride, a_depth_stride; /* One of them is 1. */
    glia_panels b;
    bool b_transposed; /* b is stored as columns x depth. */
    glia_panels c;
    const float *bias;
    bool accumulate;

    glia_finish finish;
    glia_pointwise function;
    const float *outputs; /* Laid out as c is. */
    const glia_step *step;
    const glia_distance_finish *distances;
} glia_product;

/* A part of a product. `column` is a multiple of GLIA_PANEL. */
typedef struct glia_block {
    size_t row, row_end, column, column_end;
} glia_block;

typedef void glia_block_kernel(const glia_product *product, const glia_block *block);

/* Compressed sparse rows. `order` picks them, or is NULL. */
typedef struct glia_csr {
    size_t rows;
    const size_t *starts; /* NULL where a batch is dense. */
    const uint32_t *indices;
    const float *values;
    const uint32_t *order;
} glia_csr;

typedef struct glia_csr_row {
    size_t count;
    const uint32_t *indices;
    const float *values;
} glia_csr_row;

static inline glia_csr_row glia_csr_row_at(const glia_csr *rows, size_t row) {
    const size_t *start = rows->starts + (rows->order ? rows->order[row] : row);
    return (glia_csr_row){start[1] - start[0], rows->indices + *start, rows->values + *start};
}

static inline float glia_csr_dot(glia_csr_row row, const float *dense) {
    float even = 0;
    float odd = row.count % 2 ? row.values[row.count - 1] * dense[row.indices[row.count - 1]] : 0;
    for (size_t k = 0; k + 1 < row.count; k += 2) {
        even += row.values[k] * dense[row.indices[k]];
        odd += row.values[k + 1] * dense[row.indices[k + 1]];
    }
    return even + odd;
}

static inline void glia_csr_add(float *dense, float factor, glia_csr_row row) {
    for (size_t k = 0; factor != 0 && k < row.count; k++)
        dense[row.indices[k]] += factor * row.values[k];
}

typedef struct glia_csr_product {
    glia_csr in;
    glia_panels weights;
    const float *bias;
    glia_matrix out;
} glia_csr_product;

/* Scores `outputs` against `targets`, and writes the derivative of each row's loss, times the
 * row's weight and `scale`, to `deltas`. See also glia_loss_takes_sums. */
typedef struct glia_loss_job {
    glia_loss loss;
    float width; /* Huber's delta, or the tube's. */
    glia_matrix outputs, targets, deltas;
    const float *weights; /* May be NULL. */
    float scale;
    float tie; /* For the winner's loss: sums this close count as equal. */
} glia_loss_job;

/* Whether a loss is handed the last layer's sums in place of its outputs. */
static inline bool glia_loss_takes_sums(glia_loss loss) {
    return loss != GLIA_LOSS_SQUARED && loss != GLIA_LOSS_HUBER && loss != GLIA_LOSS_TUBE;
}

/* A layer out = g(in W + b), with its tensors' offsets and room for one padded row. */
typedef struct glia_stage {
    size_t weights, biases;
    size_t inputs, units;
    glia_pointwise function;
    float *out, *deltas; /* `deltas` is NULL for first stages that do not learn. */
} glia_stage;

/* Online gradient descent: each row goes forward, is scored, and moves the weights before the next
 * one starts. */
typedef struct glia_online_job {
    const glia_stage *stages;
    size_t stage_count;
    float *parameters;
    const glia_matrix *inputs;
    const glia_loss_job *loss; /* Its outputs and deltas are not used. */
    const float *rates;        /* One for each row. */
    float l2;
    bool skips_right_rows; /* The only stage is one step unit, on the squared error of classes. */
    float *trail; /* NULL, or a flat array that takes each move times the steps before it. */
    uint64_t steps;
} glia_online_job;

/* The rows of some ramps' settings. A ramp is (its input - start) slope, kept from 0 to 1. */
enum { GLIA_RAMP_INPUT, GLIA_RAMP_START, GLIA_RAMP_SLOPE, GLIA_RAMP_SETTINGS };

/* How each column of a run becomes a feature: ((NaN ? fill : x) - centre) scale. */
typedef struct glia_scaling {
    double *centre, *scale, *fill;
    float factor; /* If not 0, every scale, with every centre 0. That needs no double. */
} glia_scaling;

/* `columns` neighbouring cells in each of some rows, which are `row_size` bytes apart. */
typedef struct glia_cells {
    const void *first;
    glia_type type; /* GLIA_TYPE_FLOAT, GLIA_TYPE_DOUBLE or GLIA_TYPE_UINT8. */
    size_t columns, row_size;
} glia_cells;

static inline size_t glia_cell_size(glia_type type) {
    return type == GLIA_TYPE_UINT8 ? 1 : type == GLIA_TYPE_DOUBLE ? sizeof(double) : sizeof(float);
}

static inline double glia_cell_at(glia_type type, const void *row, size_t column) {
    if (type == GLIA_TYPE_UINT8)
        return ((const uint8_t *)row)[column];
    return type == GLIA_TYPE_DOUBLE ? ((const double *)row)[column]
                                    : (double)((const float *)row)[column];
}

/* Running totals for each column, over the cells that are not NaN. The sums are of x - origin.
 * That must be one of the column's values, which also keeps 1e9 +- 1 from cancelling. */
typedef struct glia_totals {
    const double *origin;
    double *count, *sum, *squares, *minimum, *maximum;
} glia_totals;

/* Where a map's units lie, in padded arrays. A period of 0 does not wrap. */
typedef struct glia_lattice {
    size_t units;
    const float *across, *down;
    float across_period, down_period;
    glia_neighborhood neighborhood;
} glia_lattice;

/* A map's online rule on a block of rows, without the codebook itself. Afterwards each unit is to
 * be `keep` times its weights, plus each row times its entry in the table. */
typedef struct glia_organising {
    const glia_lattice *lattice;
    glia_matrix table;                    /* Rows x units. It starts as their products. */
    glia_matrix products;                 /* Of the rows with each other. */
    float *half_squares;                  /* -|w|^2 / 2 of each unit, which is kept up. */
    float *keep, *shares;                 /* Padded rows. */
    const float *rates, *radii, *weights; /* For each row; the last may be NULL. */
} glia_organising;

/* How a window slides along one axis of an image. `before` and `after` are its padding. */
typedef struct glia_axis {
    size_t in, out, size, stride, before, after;
} glia_axis;

typedef struct glia_window {
    glia_axis down, across;
    size_t channels;
} glia_window;

/* One image of a convolution. Here and below, a kernel may run GLIA_PANEL floats past an image. */
typedef struct glia_convolution {
    size_t pixels, filters, depth;
    float *image; /* Padded: the inputs, or going back their deltas. */
    float *out;   /* Pixels x filters: the outputs, or going back their deltas. */
    const uint32_t *pixel_offsets, *term_offsets; /* Of each patch, and of each number in one. */

    glia_panels weights;
    const float *bias;
    float least; /* Of an output: 0 for a ReLU. */

    /* Going back, the weights or their gradient have a row for each filter, in which each segment
     * of a patch takes whole vectors. The weights' padding is zero. */
    glia_matrix turned;
    size_t segments, segment_vectors, segment_stride;
} glia_convolution;

typedef struct glia_pooling {
    glia_window window;
    bool averages;
    const float *in, *deltas;
    float *out, *in_deltas;
} glia_pooling;

/* An image whose values are measured from a centre for each channel. */
typedef struct glia_channels {
    size_t pixels, channels;
    const float *values, *centres;
    const float *deltas; /* Or NULL. */
} glia_channels;

/* Factors for each channel, whose padding is zero. */
typedef struct glia_mixture {
    const float *values, *deltas, *constants;
} glia_mixture;

typedef struct glia_kernel_function {
    glia_kernel kind;
    float gamma, coef0;
    unsigned degree;
} glia_kernel_function;

/* A variable of an SVM's dual lies between zero and its limit; see train/svm/dual.h. */
static inline double glia_upper_bound(double limit) {
    return limit > 0 ? limit : 0;
}

static inline double glia_lower_bound(double limit) {
    return limit < 0 ? limit : 0;
}

/* Some of those variables, in whole panels. A step stays on one side of `cut`. */
typedef struct glia_working_set {
    glia_matrix kernel;
    size_t cut;
    double *betas, *limits;
    float *scores; /* Divided by `unit`, as is the tolerance. */
    float *diagonal;
    float *rises,
        *falls; /* Room for what is added to a score: 0, or minus infinity at the bound. */
    double unit;
    float tolerance, least_curvature;
    size_t most_steps;
} glia_working_set;

typedef struct glia_coordinate {
    double beta;
    float aim, limit, curvature;
    uint32_t row, variable;
} glia_coordinate;

/* One pass of coordinate descent. A variable that presses against its bound with a score outside
 * the last pass's range is moved behind the others, and no longer counts. */
typedef struct glia_descent {
    glia_matrix dense;
    glia_csr sparse; /* In its place, if it has starts. */
    float *weights;
    glia_coordinate *coordinates;
    size_t count;
    double bias, stiffness; /* The second is what the bias moves by for each unit of a variable. */
    double lowest, highest; /* The scores of the variables that moved, or 0. */
} glia_descent;

enum { GLIA_GRAM_PANEL = 24 };

/* sums += sign left' right, for two panels of `depth` rows of GLIA_GRAM_PANEL doubles. It may skip
 * the sums past `columns`, and those below the diagonal if the two are one panel. */
typedef struct glia_gram_block {
    const double *left, *right;
    size_t depth, columns;
    double *sums;
    size_t stride;
    double sign;
} glia_gram_block;

#endif
