#include "tensor/cholesky.h"

#include <string.h>

typedef struct factoring {
    glia_cholesky *factor;
    glia_gram *gram;
    double *whole, *left; /* G's diagonal, and what the rows so far leave of it. */
} factoring;

/* Moves the column that is least explained to the front of those that remain. */
static bool choose_pivot(const factoring *job, double tolerance) {
    size_t *order = job->factor->order;
    const size_t rank = job->factor->rank;
    size_t best = SIZE_MAX;
    for (size_t i = rank; i < job->factor->size; i++) {
        const double share =
            job->whole[order[i]] > 0 ? job->left[order[i]] / job->whole[order[i]] : 0;
        best = share > tolerance ? i : best;
        tolerance = fmax(tolerance, share);
    }
    if (best == SIZE_MAX)
        return false;
    const size_t pivot = order[best];
    order[best] = order[rank];
    order[rank] = pivot;
    return true;
}

/* The rows that still wait in the Gram matrix are taken from the pivot's own row here. */
static void add_row(const factoring *job, double *padded) {
    glia_cholesky *factor = job->factor;
    const size_t size = factor->size;
    const size_t pivot = factor->order[factor->rank];
    double *row = factor->rows + factor->rank * size;
    for (size_t j = 0; j < size; j++)
        row[j] = *glia_gram_at(job->gram, pivot, j);
    for (const double *above = row - job->gram->waiting * size; above < row; above += size)
        factor->engine->kernels->add_multiple(row, -above[pivot], above, size);
    const double root = factor->diagonal[factor->rank++] = sqrt(job->left[pivot]);
    for (size_t k = 0; k < factor->rank; k++)
        row[factor->order[k]] = 0;
    for (size_t j = 0; j < size; j++) {
        row[j] /= root;
        job->left[j] -= row[j] * row[j];
    }
    memcpy(padded, row, size * sizeof *row);
    glia_gram_add(job->gram, padded);
}

static void substitute_forward(const glia_cholesky *factor, double *vectors, size_t count) {
    const size_t size = factor->size;
    for (size_t k = 0; k < factor->rank; k++) {
        for (double *b = vectors; b < vectors + count * size; b += size) {
            b[factor->order[k]] /= factor->diagonal[k];
            factor->engine->kernels->add_multiple(b, -b[factor->order[k]], factor->rows + k * size,
                                                  size);
        }
    }
    for (double *b = vectors; b < vectors + count * size; b += size)
        for (size_t k = factor->rank; k < size; k++)
            b[factor->order[k]] = 0;
}

/* The dependent columns keep the values that they come with. */
static void substitute_back(const glia_cholesky *factor, double *vectors, size_t count) {
    const size_t size = factor->size;
    for (size_t k = factor->rank; k-- > 0;) {
        for (double *x = vectors; x < vectors + count * size; x += size) {
            const double known = factor->engine->kernels->dot(factor->rows + k * size, x, size);
            x[factor->order[k]] = (x[factor->order[k]] - known) / factor->diagonal[k];
        }
    }
}

static void remove_nulls(const glia_cholesky *factor, double *x) {
    const glia_kernels *kernels = factor->engine->kernels;
    const size_t size = factor->size;
    for (const double *null = factor->nulls; null < factor->nulls + factor->null_count * size;
         null += size)
        kernels->add_multiple(x, -kernels->dot(null, x, size), null, size);
}

/* Rounding leaves traces of unrelated columns, which would count if their units were small. */
static void add_null(const factoring *job, size_t column) {
    glia_cholesky *factor = job->factor;
    double *null = factor->nulls + factor->null_count * factor->size;
    null[column] = 1;
    substitute_back(factor, null, 1);
    for (size_t j = 0; j < factor->size; j++)
        null[j] = null[j] * null[j] * job->whole[j] < 1e-18 * job->whole[column] ? 0 : null[j];
    remove_nulls(factor, null);
    const double length = sqrt(factor->engine->kernels->dot(null, null, factor->size));
    for (size_t j = 0; j < factor->size; j++)
        null[j] /= length;
    factor->null_count++;
}

bool glia_cholesky_new(glia_cholesky *factor, glia_arena *arena, glia_gram *gram, size_t size,
                       double tolerance, glia_error *error) {
    *factor = (glia_cholesky){
        .engine = gram->engine,
        .size = size,
        .order = glia_allocate(arena, size, sizeof(size_t), error),
        .rows = glia_allocate(arena, glia_times(size, size), sizeof(double), error)};
    double *numbers = glia_allocate(arena, 3 * size + gram->size, sizeof *numbers, error);
    if (!factor->order || !factor->rows || !numbers)
        return false;
    const factoring job = {factor, gram, numbers + size, numbers + 2 * size};
    factor->diagonal = numbers;
    for (size_t j = 0; j < size; j++) {
        factor->order[j] = j;
        job.whole[j] = job.left[j] = *glia_gram_at(gram, j, j);
    }
    gram->sign = -1;
    while (choose_pivot(&job, tolerance))
        add_row(&job, numbers + 3 * size);
    factor->nulls = factor->rows + factor->rank * size;
    for (size_t k = factor->rank; k < size; k++)
        if (job.whole[factor->order[k]] > 0)
            add_null(&job, factor->order[k]);
    return true;
}

static void solve_back(const glia_cholesky *factor, double *vectors, size_t count) {
    substitute_back(factor, vectors, count);
    for (size_t i = 0; i < count; i++)
        remove_nulls(factor, vectors + i * factor->size);
}

typedef struct solving {
    const glia_cholesky *factor;
    void (*solve)(const glia_cholesky *factor, double *vectors, size_t count);
    double *vectors;
    size_t count;
} solving;

/* So many vectors share each pass over U. */
enum { GROUP = 5 };

static void solve_group(void *argument, size_t task, size_t thread) {
    (void)thread;
    const solving *job = argument;
    job->solve(job->factor, job->vectors + task * GROUP * job->factor->size,
               glia_min(GROUP, job->count - task * GROUP));
}

static void solve_all(solving job) {
    const size_t work = glia_times(job.count, job.factor->size * job.factor->size);
    glia_pool_run(glia_engine_pool_for(job.factor->engine, work), glia_divide_up(job.count, GROUP),
                  solve_group, &job);
}

void glia_cholesky_forward(const glia_cholesky *factor, double *vectors, size_t count) {
    solve_all((solving){factor, substitute_forward, vectors, count});
}

void glia_cholesky_back(const glia_cholesky *factor, double *vectors, size_t count) {
    solve_all((solving){factor, solve_back, vectors, count});
}
