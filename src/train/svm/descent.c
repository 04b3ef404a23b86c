#include "train/svm/descent.h"

static bool centre(glia_linear_rows *rows, glia_arena *arena, const glia_engine *engine,
                   const glia_examples *examples, glia_error *error) {
    double *restrict means = rows->means = glia_allocate(arena, rows->width, sizeof *means, error);
    if (!means || !glia_matrix_new(&rows->dense, arena, examples->inputs.rows, rows->width, error))
        return false;
    glia_encode(engine, &examples->inputs, &(glia_rows){0}, &rows->dense);
    for (size_t i = 0; i < examples->count; i++) {
        const float *row = glia_matrix_row(rows->dense, examples->rows[i]);
        for (size_t k = 0; k < rows->width; k++)
            means[k] += (double)row[k];
    }
    for (size_t k = 0; k < rows->width; k++)
        means[k] /= (double)examples->count;
    for (size_t i = 0; i < examples->count; i++) {
        float *row = glia_matrix_row(rows->dense, examples->rows[i]);
        for (size_t k = 0; k < rows->width; k++)
            row[k] = (float)((double)row[k] - means[k]);
    }
    return true;
}

/* `weights` are padded. */
static float multiply(const glia_linear_rows *rows, size_t row, float *weights) {
    static const float no_bias = 0;
    float sums[GLIA_PANEL];
    if (rows->sparse.starts)
        return glia_csr_dot(glia_csr_row_at(&rows->sparse, row), weights);
    const glia_matrix own = glia_matrix_rows(rows->dense, row, 1);
    rows->kernels->multiply_column(&own, weights, &no_bias,
                                   (glia_pointwise){GLIA_ACTIVATION_IDENTITY, 0},
                                   &(glia_matrix){sums, 1, 1, GLIA_PANEL});
    return sums[0];
}

bool glia_linear_rows_new(glia_linear_rows *rows, glia_arena *arena, const glia_engine *engine,
                          const glia_examples *examples, glia_error *error) {
    *rows = (glia_linear_rows){
        .kernels = engine->kernels,
        .sparse = examples->sparse,
        .width = examples->inputs.side->features,
        .squares = glia_allocate(arena, examples->inputs.rows, sizeof(float), error)};
    if (!rows->squares || (!rows->sparse.starts && !centre(rows, arena, engine, examples, error)))
        return false;
    for (size_t i = 0; i < examples->count; i++) {
        const size_t row = examples->rows[i];
        rows->squares[row] = rows->sparse.starts
                                 ? (float)glia_csr_square(glia_csr_row_at(&rows->sparse, row))
                                 : multiply(rows, row, glia_matrix_row(rows->dense, row));
        rows->mean_square += (double)rows->squares[row] / (double)examples->count;
    }
    return true;
}

bool glia_descender_new(glia_descender *descender, glia_arena *arena, const glia_linear_rows *rows,
                        size_t variables, glia_error *error) {
    *descender = (glia_descender){
        rows, glia_allocate(arena, variables, sizeof(glia_coordinate), error),
        glia_allocate(arena, glia_round_up(rows->width, GLIA_PANEL), sizeof(float), error)};
    return descender->coordinates && descender->weights;
}

static void shuffle(glia_coordinate *items, size_t count, glia_random *random) {
    for (size_t left = count; left > 1; left--) {
        const size_t chosen = (size_t)((glia_random_next(random) >> 32) * left >> 32);
        const glia_coordinate last = items[left - 1];
        items[left - 1] = items[chosen];
        items[chosen] = last;
    }
}

static size_t list_coordinates(const glia_descender *descender, const glia_dual *dual,
                               double stiffness) {
    size_t count = 0;
    for (size_t v = 0; v < dual->count * dual->sides; v++) {
        const uint32_t row = dual->rows[v / dual->sides];
        descender->coordinates[count] =
            (glia_coordinate){0,
                              (float)dual->aims[v],
                              (float)dual->limits[v],
                              descender->rows->squares[row] + (float)stiffness,
                              row,
                              (uint32_t)v};
        count += dual->limits[v] != 0;
    }
    return count;
}

/* A pass drops the variables that press against a bound. All come back now and then, and for the
 * last word. */
static void run_passes(glia_descent *job, const glia_linear_rows *rows, glia_dual *dual,
                       glia_random random, glia_pulse pulse) {
    enum { PASSES_PER_REVIEW = 20 };
    const size_t all = job->count;
    const double row_work = rows->sparse.starts ? 2000 : 200 + 4 * (double)rows->width;
    double anchor = 0;
    double first_gap = 0;
    size_t reviewed = 0;
    dual->has_converged = false;
    for (size_t steps = 0; steps < dual->most_steps && !dual->has_converged;) {
        const size_t count = job->count;
        shuffle(job->coordinates, count, &random);
        rows->kernels->descend(job);
        const double drift = job->bias - anchor;
        const double gap = fmax(job->highest - job->lowest, fabs(drift));
        anchor += drift;
        job->bias = anchor + drift;
        first_gap = steps ? first_gap : gap;
        steps += count + 1;
        dual->has_converged = gap <= dual->tolerance && count == all;
        reviewed = count == all ? steps : reviewed;
        if (gap <= dual->tolerance || steps - reviewed > PASSES_PER_REVIEW * all) {
            job->count = all;
            job->highest = INFINITY;
            job->lowest = -INFINITY;
        }
        if (!isfinite(job->bias) || !pulse.beat(pulse.user, (double)count * row_work,
                                                glia_gap_fraction(first_gap, gap, dual->tolerance)))
            return;
    }
}

void glia_descend(const glia_descender *descender, glia_dual *dual, glia_random random,
                  bool finds_sums, glia_pulse pulse) {
    const glia_linear_rows *rows = descender->rows;
    const double stiffness = rows->mean_square > 0 ? 0.05 * rows->mean_square : 1;
    const size_t count = list_coordinates(descender, dual, stiffness);
    glia_descent job = {.dense = rows->dense,
                        .sparse = rows->sparse,
                        .weights = memset(descender->weights, 0, rows->width * sizeof(float)),
                        .coordinates = descender->coordinates,
                        .count = count,
                        .stiffness = stiffness,
                        .highest = INFINITY,
                        .lowest = -INFINITY};
    double offset = 0;
    run_passes(&job, rows, dual, random, pulse);
    for (size_t i = 0; i < count; i++)
        dual->betas[job.coordinates[i].variable] = job.coordinates[i].beta;
    for (size_t k = 0; rows->means && k < rows->width; k++)
        offset += rows->means[k] * (double)job.weights[k];
    for (size_t i = 0; finds_sums && i < dual->count; i++)
        dual->sums[i] = (double)multiply(rows, dual->rows[i], job.weights) + offset;
    dual->bias = job.bias - offset;
    dual->noise = 0;
}
