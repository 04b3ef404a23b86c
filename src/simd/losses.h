/* The loss of one row, with its derivatives. */
#ifndef GLIA_SIMD_LOSSES_H
#define GLIA_SIMD_LOSSES_H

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

INLINE scored huber_loss(vec residual, float limit) {
    const vec slope = vec_at_most(vec_splat(limit), vec_at_least(vec_splat(-limit), residual));
    return (scored){slope * (residual - 0.5F * slope), slope};
}

/* A loss that rises along `slope` once `excess` is past zero. A NaN stays one. */
INLINE scored hinged(vec excess, vec slope) {
    return (scored){vec_at_least(vec_splat(0), excess), vec_keep(excess > 0, slope)};
}

INLINE scored score_each(glia_loss loss, float width, vec output, vec target) {
    const vec residual = output - target;
    switch (loss) {
    case GLIA_LOSS_BINARY:
        return binary_loss(output, target);
    case GLIA_LOSS_HUBER:
        return huber_loss(residual, width);
    case GLIA_LOSS_HINGE:
        return hinged(1 - target * output, -target);
    case GLIA_LOSS_TUBE:
        return hinged(vec_abs(residual) - width,
                      vec_select(residual > 0, vec_splat(1), vec_splat(-1)));
    case GLIA_LOSS_HEBB:
        return (scored){-target * output, -target};
    default:
        return (scored){residual * (0.5F * residual), residual};
    }
}

INLINE float pointwise_loss(size_t vectors, glia_loss loss, float width, loss_row row) {
    vec sum = {0};
    for (size_t j = 0; j < vectors * LANES; j += LANES) {
        const scored each =
            score_each(loss, width, vec_load(row.outputs + j), vec_load(row.targets + j));
        const ivec inside = vec_inside(j, row.columns);
        sum += vec_keep(inside, each.loss);
        vec_store(row.deltas + j, vec_keep(inside, each.slope * row.scale));
    }
    return row.columns == 1 ? sum[0] : vec_sum(sum)[0];
}

/* The first of a row's numbers within `tie` of the largest. */
INLINE size_t first_largest(size_t vectors, const float *row, size_t columns, float tie) {
    const vec largest = largest_logit(vectors, row, columns) - tie;
    ivec first = (ivec){0} + (int32_t)columns;
    for (size_t i = vectors; i-- > 0;)
        first = (ivec)vec_select(load_logits(vectors, row, i, columns) >= largest,
                                 (vec)(vec_lane_numbers() + (int32_t)(i * LANES)), (vec)first);
    return (size_t)-vec_largest(__builtin_convertvector(-first, vec))[0];
}

/* Kesler's rule for a linear machine (Duda and Hart, 1973): after a mistake, the row is added to
 * its own class's weights and taken from the winner's. */
INLINE float winner_loss(size_t vectors, loss_row row, float tie) {
    const size_t winner = first_largest(vectors, row.outputs, row.columns, tie);
    const vec scale = vec_splat(row.scale);
    for (size_t j = 0; j < vectors * LANES; j += LANES)
        vec_store(row.deltas + j,
                  vec_keep(vec_lane_numbers() == (int32_t)winner - (int32_t)j, scale) -
                      vec_keep(vec_load(row.targets + j) > 0, scale));
    return winner == row.columns ? NAN : (float)(row.targets[winner] <= 0);
}

/* Scores `outputs` against row `i` of the job's targets, and returns the weighted loss. */
INLINE float score_row(size_t vectors, glia_loss loss, const glia_loss_job *job, size_t i,
                       const float *outputs, float *deltas) {
    const float weight = job->weights ? job->weights[i] : 1;
    loss_row row = {outputs, job->targets.data + i * job->targets.stride, NULL,
                    job->targets.columns, weight * job->scale};
    row.deltas = deltas;
    if (loss == GLIA_LOSS_CATEGORICAL)
        return weight * categorical_loss(vectors, row);
    if (loss == GLIA_LOSS_WINNER)
        return weight * winner_loss(vectors, row, job->tie);
    return weight * pointwise_loss(vectors, loss, job->width, row);
}

#endif
