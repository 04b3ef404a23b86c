/* The inner loops of support vector machines. */
#include "simd/dots.h"

INLINE vec vec_power(vec base, unsigned degree) {
    vec power = degree % 2 ? base : vec_splat(1);
    while (degree /= 2) {
        base *= base;
        power = degree % 2 ? power * base : power;
    }
    return power;
}

INLINE vec shape_one(glia_kernel_function function, vec x) {
    if (function.kind == GLIA_KERNEL_GAUSSIAN)
        return vec_exp_negative(vec_at_least(vec_splat(0), x) * -function.gamma);
    const vec sum = vec_fma(x, vec_splat(function.gamma), vec_splat(function.coef0));
    return function.kind == GLIA_KERNEL_TANH ? vec_tanh(sum) : vec_power(sum, function.degree);
}

void KERNEL(shape)(glia_kernel_function function, glia_matrix values) {
    for (size_t row = 0; function.kind != GLIA_KERNEL_LINEAR && row < values.rows; row++) {
        float *at = values.data + row * values.stride;
        for (size_t j = 0; j < values.columns; j += LANES)
            vec_store(at + j, vec_keep(vec_inside(j, values.columns),
                                       shape_one(function, vec_load(at + j))));
    }
}

INLINE void add_some_rows(double *restrict sums, const float *const *rows, const double *factors,
                          size_t first, size_t end, size_t count) {
    for (size_t j = first; j < end; j += LANES / 2) {
        dvec sum = *(loose_dvec *)(sums + j);
        FOR_EACH_SUM (i, 1, count)
            sum = dvec_fma(dvec_widen(rows[i] + j), factors[i] - (dvec){0}, sum);
        *(loose_dvec *)(sums + j) = sum;
    }
}

void KERNEL(add_rows)(double *sums, const float *const *rows, const double *factors, size_t count,
                      size_t first, size_t end) {
    enum { AT_ONCE = 6 };
    for (size_t i = 0; i < count; i += AT_ONCE)
        WITH_CONSTANT(glia_min(count - i, AT_ONCE), AT_ONCE, add_some_rows, sums, rows + i,
                      factors + i, first, end);
}

/* The largest of some numbers, and where it is. The places come in order. */
typedef struct race {
    vec best, at;
} race;

INLINE race run_against(race so_far, vec value, vec at) {
    return (race){vec_at_least(value, so_far.best),
                  vec_at_least(vec_keep(value > so_far.best, at), so_far.at)};
}

INLINE vec places_from(size_t first) {
    return __builtin_convertvector(vec_lane_numbers() + (int32_t)first, vec);
}

/* A step raises one variable and lowers another, by the same length. */
typedef struct smo_step {
    size_t up, down;
    float length; /* In units of the scores. */
} smo_step;

/* Takes the last step out of a group's scores, and finds the highest that can rise. */
INLINE size_t update_scores(const glia_working_set *set, smo_step last, size_t first, size_t end) {
    const float *up = set->kernel.data + last.up * set->kernel.stride;
    const float *down = set->kernel.data + last.down * set->kernel.stride;
    const vec length = vec_splat(last.length);
    float *scores = set->scores;
    const float *rises = set->rises;
    vec at = places_from(first);
    race top = {vec_splat(-INFINITY), at};
    for (size_t k = first; k < end; k += LANES, at += LANES) {
        const vec score =
            vec_fma(vec_load(down + k) - vec_load(up + k), length, vec_load(scores + k));
        vec_store(scores + k, score);
        top = run_against(top, score + vec_load(rises + k), at);
    }
    return glia_min((size_t)vec_leader(top.best, top.at)[0], end - 1);
}

typedef struct proposal {
    smo_step step;
    float gain, gap;
} proposal;

/* Pairs it with the variable that gains the most, by Fan, Chen and Lin's second-order rule. */
INLINE proposal find_partner(const glia_working_set *set, size_t up, size_t first, size_t end) {
    const float *row = set->kernel.data + up * set->kernel.stride;
    const vec top = vec_splat(set->scores[up] + set->rises[up]);
    const vec own = vec_splat(set->diagonal[up]);
    const vec flattest = vec_splat(set->least_curvature);
    vec at = places_from(first);
    race best = {vec_splat(0), at};
    vec gap = {0};
    for (size_t k = first; k < end; k += LANES, at += LANES) {
        const vec slope =
            vec_at_least(top - vec_load(set->scores + k) + vec_load(set->falls + k), vec_splat(0));
        const vec curvature =
            vec_fma(vec_load(row + k), vec_splat(-2), vec_load(set->diagonal + k));
        gap = vec_at_least(slope, gap);
        best = run_against(best, slope * slope / vec_at_least(curvature + own, flattest), at);
    }
    const size_t down = glia_min((size_t)vec_leader(best.best, best.at)[0], end - 1);
    return (proposal){{up, down, 0}, vec_largest(best.best)[0], vec_largest(gap)[0]};
}

INLINE void place(const glia_working_set *set, size_t k, double beta) {
    set->betas[k] = beta;
    set->rises[k] = beta < glia_upper_bound(set->limits[k]) ? 0 : -INFINITY;
    set->falls[k] = beta > glia_lower_bound(set->limits[k]) ? 0 : -INFINITY;
}

/* Where the kernel is not positive definite, the objective falls all the way to a bound. */
INLINE float take_step(const glia_working_set *set, size_t up, size_t down) {
    const float *rising = set->kernel.data + up * set->kernel.stride;
    const float *falling = set->kernel.data + down * set->kernel.stride;
    const float curvature = (rising[up] - falling[up]) - (rising[down] - falling[down]);
    const double upper = glia_upper_bound(set->limits[up]);
    const double lower = glia_lower_bound(set->limits[down]);
    const double headroom = upper - set->betas[up];
    const double legroom = set->betas[down] - lower;
    const double room = headroom < legroom ? headroom : legroom;
    const double wanted =
        curvature > 0 ? (double)((set->scores[up] - set->scores[down]) / curvature) * set->unit
                      : room;
    const double length = wanted < room ? wanted : room;
    place(set, up, length < headroom ? set->betas[up] + length : upper);
    place(set, down, length < legroom ? set->betas[down] - length : lower);
    return (float)(length * (1 / set->unit));
}

size_t KERNEL(smo)(const glia_working_set *shared) {
    const glia_working_set set = *shared;
    const size_t size = set.kernel.rows;
    smo_step step = {0, 0, 0};
    size_t steps = 0;
    for (size_t k = 0; k < size; k++)
        place(&set, k, set.betas[k]);
    for (; steps < set.most_steps; steps++) {
        proposal best = find_partner(&set, update_scores(&set, step, 0, set.cut), 0, set.cut);
        if (set.cut < size) {
            const proposal other =
                find_partner(&set, update_scores(&set, step, set.cut, size), set.cut, size);
            best.gap = other.gap > best.gap ? other.gap : best.gap;
            best.step = other.gain > best.gain ? other.step : best.step;
            best.gain = other.gain > best.gain ? other.gain : best.gain;
        }
        if (!(best.gap > set.tolerance && best.gain > 0))
            break;
        step = best.step;
        step.length = take_step(&set, step.up, step.down);
    }
    return steps;
}

INLINE float linear_sum(const glia_descent *job, size_t row) {
    if (job->sparse.starts)
        return glia_csr_dot(glia_csr_row_at(&job->sparse, row), job->weights);
    return dot(job->dense.data + row * job->dense.stride, job->weights, job->dense.columns)[0];
}

INLINE void add_to_weights(const glia_descent *job, size_t row, float factor) {
    if (job->sparse.starts) {
        glia_csr_add(job->weights, factor, glia_csr_row_at(&job->sparse, row));
        return;
    }
    const float *x = job->dense.data + row * job->dense.stride;
    for (size_t k = 0; k < job->dense.columns; k += LANES)
        vec_store(job->weights + k,
                  vec_fma(vec_load(x + k), vec_splat(factor), vec_load(job->weights + k)));
}

/* Rows come in random order. A sparse one's place is asked for first, and its numbers later. */
INLINE void ask_ahead(const glia_descent *job, size_t i) {
    enum { AHEAD = 3, MOST_FLOATS = 512 };
    const size_t row = job->coordinates[glia_min(i + AHEAD, job->count - 1)].row;
    if (!job->sparse.starts) {
        for (size_t k = 0; k < glia_min(job->dense.columns, MOST_FLOATS); k += GLIA_PANEL)
            prefetch(job->dense.data, row * job->dense.stride + k);
        return;
    }
    const glia_csr_row next = glia_csr_row_at(&job->sparse, row);
    __builtin_prefetch(job->sparse.starts +
                       job->coordinates[glia_min(i + 3 * (size_t)AHEAD, job->count - 1)].row);
    for (size_t k = 0; k < glia_min(next.count, MOST_FLOATS); k += GLIA_PANEL) {
        __builtin_prefetch(next.indices + k);
        __builtin_prefetch(next.values + k);
    }
}

INLINE void move_coordinate(glia_descent *job, glia_coordinate *own, double score) {
    const double wanted = own->beta + score / (double)own->curvature;
    const double upper = glia_upper_bound((double)own->limit);
    const double lower = glia_lower_bound((double)own->limit);
    const double beta = wanted > upper ? upper : wanted < lower ? lower : wanted;
    add_to_weights(job, own->row, (float)(beta - own->beta));
    job->bias += job->stiffness * (beta - own->beta);
    own->beta = beta;
    job->highest = score > job->highest ? score : job->highest;
    job->lowest = score < job->lowest ? score : job->lowest;
}

void KERNEL(descend)(glia_descent *shared) {
    glia_descent job = *shared;
    size_t kept = 0;
    job.highest = job.lowest = 0;
    for (size_t i = 0; i < job.count; i++) {
        glia_coordinate own = job.coordinates[i];
        ask_ahead(&job, i);
        const double score = (double)(own.aim - linear_sum(&job, own.row)) - job.bias;
        const bool is_blocked = score > 0 ? own.beta >= glia_upper_bound((double)own.limit)
                                          : own.beta <= glia_lower_bound((double)own.limit);
        if (is_blocked && (score > shared->highest || score < shared->lowest))
            continue;
        if (!is_blocked)
            move_coordinate(&job, &own, score);
        job.coordinates[i] = job.coordinates[kept];
        job.coordinates[kept++] = own;
    }
    job.count = kept;
    *shared = job;
}
