/* Online gradient descent through a chain of dense layers. A small layer takes a few nanoseconds
 * for one row, so the whole step is one function, with no call between its parts. Each step waits
 * for the one before, and a trip through memory is a large part of that wait. So the functions take
 * `narrow`, a constant which says that every stage's units fit one vector, and then their loops
 * vanish and the outputs and deltas stay in registers. */
#include "simd/dots.h"
#include "simd/losses.h"
#include "simd/mask.h"

INLINE size_t vectors_in(size_t count, bool narrow) {
    return narrow ? 1 : (count + LANES - 1) / LANES;
}

/* `narrow_in` says the same of the inputs. */
INLINE void forward(const glia_stage *stage, float *parameters, float *in, bool narrow_in,
                    bool narrow) {
    float *weights = parameters + stage->weights;
    const float *biases = parameters + stage->biases;
    vec sum = vec_load(biases);
    if (stage->units == 1 && narrow_in) {
        sum = vec_sum_first(vec_fma(vec_load(weights), vec_load(in), sum), stage->inputs);
    } else if (stage->units == 1) {
        sum += dot(weights, in, stage->inputs);
    } else if (narrow && (narrow_in || stage->inputs <= GLIA_PANEL)) {
        const vec inputs = narrow_in ? vec_load(in) : sum;
        for (size_t k = 0; k < stage->inputs; k++)
            sum = vec_fma(vec_splat(narrow_in ? inputs[k] : in[k]),
                          vec_load(weights + k * GLIA_PANEL), sum);
    } else {
        float room[LANES];
        KERNEL(multiply_row)
        (&(glia_matrix){in, 1, stage->inputs, 0}, weights, biases,
         narrow ? (glia_pointwise){GLIA_ACTIVATION_IDENTITY, 0} : stage->function,
         &(glia_matrix){narrow ? room : stage->out, 1, stage->units, 0});
        if (!narrow)
            return;
        sum = vec_load(room);
    }
    vec_store(stage->out, vec_activate(stage->function, sum));
}

/* Fills the deltas of the stage below. */
INLINE void carry_back(const glia_stage *stage, const glia_online_job *job, bool narrow) {
    const glia_stage *below = stage - 1;
    const glia_panels weights = {job->parameters + stage->weights, GLIA_PANEL,
                                 stage->inputs * GLIA_PANEL};
    for (size_t j = 0; j < vectors_in(stage->inputs, narrow) * LANES; j += LANES) {
        const vec sum = stage->units == 1
                            ? vec_load(weights.data + j) * vec_load(stage->deltas)[0]
                            : dot_rows_from(stage->deltas, weights, narrow ? 1 : stage->units, j,
                                            stage->inputs);
        vec_store(below->deltas + j, vec_derive(below->function, vec_load(below->out + j), sum));
    }
}

/* weights += a b + decay weights */
INLINE void add_to(float *weights, vec a, vec b, float decay) {
    const vec weight = vec_load(weights);
    vec_store(weights, decay == 0 ? vec_fma(a, b, weight) : weight + vec_fma(a, b, weight * decay));
}

INLINE void move_column(float *weights, const float *in, size_t inputs, vec move, float decay,
                        bool narrow_in) {
    const size_t last = (vectors_in(inputs, narrow_in) - 1) * LANES;
    for (size_t j = 0; j < last; j += LANES)
        add_to(weights + j, vec_load(in + j), move, decay);
    add_to(weights + last, vec_keep(vec_inside(last, inputs), vec_load(in + last)), move, decay);
}

enum { PANEL_VECTORS = GLIA_PANEL / LANES };

INLINE void move_panel_row(float *row, float input, const vec *moves, float decay, size_t vectors) {
    FOR_EACH_SUM (i, 1, vectors)
        add_to(row + i * LANES, vec_splat(input), moves[i], decay);
}

/* Long rows pass over their zeros, and over a panel whose units made no error. */
INLINE void move_panel(float *panel, const float *in, size_t inputs, const vec *moves, float decay,
                       bool narrow_in, size_t vectors) {
    if (narrow_in || inputs < MASK_BITS || decay != 0) {
        const vec values = narrow_in ? vec_load(in) : moves[0];
        for (size_t k = 0; k < inputs; k++)
            move_panel_row(panel + k * GLIA_PANEL, narrow_in ? values[k] : in[k], moves, decay,
                           vectors);
        return;
    }
    uint32_t any = 0;
    FOR_EACH_SUM (i, 1, vectors)
        any |= vec_nonzero_bits(moves[i]);
    for (size_t first = 0; any && first < inputs; first += MASK_BITS) {
        uint64_t mask = row_mask(in + first, inputs - first);
        for (size_t k = 0; mask == UINT64_MAX && k < MASK_BITS; k++)
            move_panel_row(panel + (first + k) * GLIA_PANEL, in[first + k], moves, decay, vectors);
        for (mask = mask == UINT64_MAX ? 0 : mask; mask; mask &= mask - 1) {
            const size_t k = first + (size_t)__builtin_ctzll(mask);
            move_panel_row(panel + k * GLIA_PANEL, in[k], moves, decay, vectors);
        }
    }
}

/* Adds `rate` times the gradient to a stage's part of a flat array. */
INLINE void move(const glia_stage *stage, float *flat, const float *in, float rate, float decay,
                 bool narrow_in, bool narrow) {
    const size_t vectors = narrow ? 1 : PANEL_VECTORS;
    for (size_t j = 0; j < (narrow ? 1 : stage->units); j += GLIA_PANEL) {
        float *weights = flat + stage->weights + j * stage->inputs;
        float *biases = flat + stage->biases + j;
        vec moves[PANEL_VECTORS];
        FOR_EACH_SUM (i, 1, vectors) {
            moves[i] = vec_load(stage->deltas + j + i * LANES) * rate;
            vec_store(biases + i * LANES, vec_load(biases + i * LANES) + moves[i]);
        }
        if (stage->units > 1)
            move_panel(weights, in, stage->inputs, moves, decay, narrow_in, vectors);
        else
            move_column(weights, in, stage->inputs, vec_splat(moves[0][0]), decay, narrow_in);
    }
}

__attribute__((noinline)) static void move_any(const glia_stage *stage, float *flat,
                                               const float *in, float rate, float decay) {
    move(stage, flat, in, rate, decay, false, false);
}

/* A narrow chain has neither decay nor a trail. */
INLINE void backward(const glia_online_job *job, const glia_stage *stage, bool is_first,
                     const float *input, size_t row, bool narrow) {
    const float rate = -job->rates[row];
    const float *in = is_first ? input : stage[-1].out;
    if (!narrow && !stage->deltas)
        return;
    if (!is_first && (narrow || stage[-1].deltas))
        carry_back(stage, job, narrow);
    if (!narrow && job->trail)
        move_any(stage, job->trail, in, rate * (float)(job->steps + row), 0);
    if (!narrow && job->l2 != 0)
        move_any(stage, job->parameters, in, rate, rate * job->l2);
    else
        move(stage, job->parameters, in, rate, 0, narrow && !is_first, narrow);
}

/* Fills the last deltas, and stores whether any is not zero. */
INLINE float score(const glia_loss_job *loss, size_t row, const glia_stage *last, bool *errs,
                   bool narrow) {
    const size_t vectors = vectors_in(last->units, narrow);
    const float value = score_row(vectors, loss->loss, loss, row, last->out, last->deltas);
    uint32_t any = 0;
    for (size_t j = 0; j < vectors * LANES; j += LANES) {
        const vec slope = vec_load(last->deltas + j);
        any |= vec_nonzero_bits(slope);
        vec_store(last->deltas + j, vec_derive(last->function, vec_load(last->out + j), slope));
    }
    *errs = any != 0;
    return value;
}

/* A lone step learns nothing from a row that it gets right, so it tries a vector of rows at once.
 * Returns the first from `row` on that is wrong, or one of the last few. */
INLINE size_t skip_right_rows(const glia_online_job *job, const glia_stage *stage, size_t row) {
    const glia_matrix *targets = &job->loss->targets;
    for (; row + LANES <= job->inputs->rows; row += LANES) {
        const glia_panels rows = {job->inputs->data + row * job->inputs->stride,
                                  job->inputs->stride, GLIA_PANEL};
        const vec sums = dot_rows(job->parameters + stage->weights, rows, stage->inputs, LANES) +
                         job->parameters[stage->biases];
        uint32_t wrong = vec_nonzero_bits(vec_keep(sums > stage->function.slope, vec_splat(1)));
        FOR_EACH_SUM (i, 1, LANES)
            wrong ^= (uint32_t)(targets->data[(row + i) * targets->stride] == 1) << i;
        if (wrong)
            return row + (size_t)__builtin_ctz(wrong);
    }
    return row;
}

INLINE double learn_rows(const glia_online_job *job, const glia_stage *stages, size_t count,
                         bool narrow) {
    double sum = 0;
    const bool skips = count == 1 && job->skips_right_rows;
    for (size_t row = 0; row < job->inputs->rows; row++) {
        row = skips ? skip_right_rows(job, stages, row) : row;
        if (row == job->inputs->rows)
            break;
        float *input = job->inputs->data + row * job->inputs->stride;
        bool errs;
        forward(stages, job->parameters, input, false, narrow);
        for (size_t i = 1; i < count; i++)
            forward(stages + i, job->parameters, stages[i - 1].out, narrow, narrow);
        const float loss = score(job->loss, row, stages + count - 1, &errs, narrow);
        if (!isfinite(loss))
            return (double)loss;
        sum += (double)loss;
        if (!errs && (narrow || job->l2 == 0))
            continue;
        for (size_t i = count - 1; i > 0; i--)
            backward(job, stages + i, false, input, row, narrow);
        backward(job, stages, true, input, row, narrow);
    }
    return sum;
}

enum { MOST_NARROW = 2 };

INLINE double learn_narrow(const glia_online_job *job, size_t count) {
    vec out[MOST_NARROW];
    vec deltas[MOST_NARROW];
    glia_stage stages[MOST_NARROW];
    FOR_EACH_SUM (i, 1, count) {
        stages[i] = job->stages[i];
        stages[i].out = (float *)&out[i];
        stages[i].deltas = (float *)&deltas[i];
    }
    return learn_rows(job, stages, count, true);
}

/* Functions of their own, so that none pays for the registers and the stack of the others. */
__attribute__((noinline)) static double learn_one_narrow(const glia_online_job *job) {
    return learn_narrow(job, 1);
}

__attribute__((noinline)) static double learn_two_narrow(const glia_online_job *job) {
    return learn_narrow(job, 2);
}

__attribute__((noinline)) static double learn_any(const glia_online_job *job) {
    return learn_rows(job, job->stages, job->stage_count, false);
}

double KERNEL(learn_online)(const glia_online_job *job) {
    const glia_stage *first = job->stages;
    const size_t count = job->stage_count;
    if (count > MOST_NARROW || first->units > LANES || first[count - 1].units > LANES ||
        !first->deltas || job->trail || job->l2 != 0)
        return learn_any(job);
    return count == 1 ? learn_one_narrow(job) : learn_two_narrow(job);
}
