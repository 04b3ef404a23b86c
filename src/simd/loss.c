/* Softmax, and the losses with their derivatives. */
#include "simd/functions.h"

/* The functions below take a row's length in vectors as an argument of its own. Where that is a
 * small constant, their loops unroll and the row stays in registers. */
#define FOR_LENGTH(vectors, function, ...)                                                         \
    ((vectors) == 1   ? function(1, __VA_ARGS__)                                                   \
     : (vectors) == 2 ? function(2, __VA_ARGS__)                                                   \
     : (vectors) == 3 ? function(3, __VA_ARGS__)                                                   \
     : (vectors) == 4 ? function(4, __VA_ARGS__)                                                   \
                      : function(vectors, __VA_ARGS__))

/* A vector of a padded row, with minus infinity past the row's end. */
INLINE vec load_logits(size_t vectors, const float *row, size_t vector, size_t columns) {
    const vec logits = vec_load(row + vector * LANES);
    if (vector + 1 < vectors)
        return logits;
    return vec_select(vec_inside(vector * LANES, columns), logits, vec_splat(-INFINITY));
}

INLINE vec largest_logit(size_t vectors, const float *logits, size_t columns) {
    vec largest = load_logits(vectors, logits, 0, columns);
    for (size_t i = 1; i < vectors; i++)
        largest = vec_at_least(largest, load_logits(vectors, logits, i, columns));
    return vec_largest(largest);
}

/* Writes e^(logit - largest), which is zero in the padding, and returns the sum. */
INLINE vec exponentiate(size_t vectors, const float *logits, vec largest, float *out,
                        size_t columns) {
    vec sum = {0};
    for (size_t i = 0; i < vectors; i++) {
        const vec power = vec_exp_negative(load_logits(vectors, logits, i, columns) - largest);
        vec_store(out + i * LANES, power);
        sum += power;
    }
    return vec_sum(sum);
}

INLINE void softmax_rows(size_t vectors, const glia_matrix *values) {
    const size_t columns = values->columns;
    float *x = values->data;
    for (size_t rows = values->rows; rows > 0; rows--, x += values->stride) {
        const vec share =
            1 / exponentiate(vectors, x, largest_logit(vectors, x, columns), x, columns);
        for (size_t i = 0; i < vectors; i++)
            vec_store(x + i * LANES, vec_load(x + i * LANES) * share);
    }
}

/* Each probability is within 3e-7 of the true one. */
void KERNEL(softmax)(const glia_matrix *values) {
    const size_t vectors = (values->columns + LANES - 1) / LANES;
    FOR_LENGTH(vectors, softmax_rows, values);
}

/* One row of a glia_loss_job. The padding of the targets is zero. */
typedef struct loss_row {
    const float *outputs, *targets;
    float *deltas;
    size_t columns;
    float scale;
} loss_row;

/* The loss is the sum of y (ln(total) + largest - logit); the targets need not add up to one. */
INLINE float categorical_loss(size_t vectors, loss_row row) {
    const vec largest = largest_logit(vectors, row.outputs, row.columns);
    vec mass = {0};
    vec shortfall = {0};
    for (size_t j = 0; j < vectors * LANES; j += LANES) {
        const vec target = vec_load(row.targets + j);
        mass += target;
        shortfall = vec_fma(target, largest - vec_load(row.outputs + j), shortfall);
    }
    mass = vec_sum(mass);
    const vec total = exponentiate(vectors, row.outputs, largest, row.deltas, row.columns);
    const vec share = mass / total;
    for (size_t j = 0; j < vectors * LANES; j += LANES)
        vec_store(row.deltas + j,
                  vec_fma(vec_load(row.deltas + j), share, -vec_load(row.targets + j)) * row.scale);
    return mass[0] * logf(total[0]) + vec_sum(shortfall)[0];
}

typedef struct scored {
    vec loss, slope;
} scored;

/* max(z, 0) - y z + ln(1 + e^-|z|), which cannot overflow. */
INLINE scored binary_loss(vec logit, vec target) {
    const vec decay = vec_exp_negative(-vec_abs(logit));
    return (scored){vec_at_least(vec_splat(0), logit) - target * logit + vec_log1p_unit(decay),
                    vec_sigmoid_from(logit, decay) - target};
}

/* The squared error is the case of an infinite limit. */
INLINE scored huber_loss(vec output, vec target, float limit) {
    const vec residual = output - target;
    const vec slope = vec_at_most(vec_splat(limit), vec_at_least(vec_splat(-limit), residual));
    return (scored){slope * (residual - 0.5F * slope), slope};
}

INLINE float pointwise_loss(const glia_loss_job *job, loss_row row) {
    const float limit = job->loss == GLIA_LOSS_HUBER ? job->huber_delta : INFINITY;
    vec sum = {0};
    for (size_t j = 0; j < row.columns; j += LANES) {
        const vec output = vec_load(row.outputs + j);
        const vec target = vec_load(row.targets + j);
        const scored each = job->loss == GLIA_LOSS_BINARY ? binary_loss(output, target)
                                                          : huber_loss(output, target, limit);
        const ivec inside = vec_inside(j, row.columns);
        sum += vec_keep(inside, each.loss);
        vec_store(row.deltas + j, vec_keep(inside, each.slope * row.scale));
    }
    return vec_sum(sum)[0];
}

INLINE double score_rows(size_t vectors, const glia_loss_job *job) {
    double sum = 0;
    for (size_t i = 0; i < job->outputs.rows; i++) {
        const float weight = job->weights ? job->weights[i] : 1;
        const loss_row row = {job->outputs.data + i * job->outputs.stride,
                              job->targets.data + i * job->targets.stride,
                              job->deltas.data + i * job->deltas.stride, job->outputs.columns,
                              weight * job->scale};
        sum +=
            (double)(weight * (job->loss == GLIA_LOSS_CATEGORICAL ? categorical_loss(vectors, row)
                                                                  : pointwise_loss(job, row)));
    }
    return sum;
}

double KERNEL(loss)(const glia_loss_job *job) {
    const size_t vectors = (job->outputs.columns + LANES - 1) / LANES;
    return FOR_LENGTH(vectors, score_rows, job);
}
