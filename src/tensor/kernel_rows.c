#include "tensor/kernel_rows.h"

/* Up to here the product leaves a Gaussian six digits. The coefficients that it is multiplied by
 * are large and cancel, so it needs them all. */
static const float most_cancelled = 16;

bool glia_vectors_would_cancel(const glia_vectors *vectors) {
    int found = 0;
    for (size_t j = 0; j < vectors->dense.count; j++)
        found |= -2 * vectors->dense.half_squares[j] * vectors->function.gamma > most_cancelled;
    return found;
}

/* A feature's number has two digits in this base. */
enum { RADIX = 1 << 12 };

static void turn_into_starts(size_t counts[RADIX]) {
    for (size_t digit = 0, sum = 0; digit < RADIX; digit++) {
        sum += counts[digit];
        counts[digit] = sum - counts[digit];
    }
}

/* A radix sort, whose time does not depend on the width. */
void glia_postings_fill(glia_postings *postings, const glia_csr *vectors, glia_posting *spare) {
    size_t low[RADIX] = {0};
    size_t high[RADIX] = {0};
    postings->count = glia_csr_entries(vectors);
    for (size_t j = 0; j < vectors->rows; j++) {
        const glia_csr_row row = glia_csr_row_at(vectors, j);
        const double square = glia_csr_square(row);
        postings->squares[2 * j] = (float)square;
        postings->squares[2 * j + 1] = (float)(square - (double)(float)square);
        for (size_t k = 0; k < row.count; k++) {
            low[row.indices[k] % RADIX]++;
            high[row.indices[k] / RADIX]++;
        }
    }
    turn_into_starts(low);
    turn_into_starts(high);
    for (size_t j = 0; j < vectors->rows; j++) {
        const glia_csr_row row = glia_csr_row_at(vectors, j);
        for (size_t k = 0; k < row.count; k++)
            spare[low[row.indices[k] % RADIX]++] =
                (glia_posting){(float)row.indices[k], (float)j, row.values[k]};
    }
    for (size_t i = 0; i < postings->count; i++)
        postings->list[high[(uint32_t)spare[i].feature / RADIX]++] = spare[i];
}

/* A damaged model may name any owner. */
static void add_feature(const glia_vectors *vectors, float feature, float value, double *sums) {
    const glia_posting *at = vectors->sparse.list;
    const glia_posting *end = at + vectors->sparse.count;
    const float owners = (float)vectors->dense.count;
    for (size_t left = vectors->sparse.count; left > 1; left -= left / 2)
        at += at[left / 2 - 1].feature < feature ? left / 2 : 0;
    for (; at < end && at->feature == feature; at++)
        if (at->owner >= 0 && at->owner < owners)
            sums[(uint32_t)at->owner] += (double)value * (double)at->value;
}

typedef struct sparse_job {
    const glia_vectors *vectors;
    const glia_kernels *kernels;
    const glia_matrix *in;
    const glia_csr *sparse;
    const glia_matrix *out;
} sparse_job;

/* Returns the row's squared length. */
static double add_row(const sparse_job *job, size_t row, double *sums) {
    double square = 0;
    if (job->sparse->starts) {
        const glia_csr_row own = glia_csr_row_at(job->sparse, row);
        for (size_t k = 0; k < own.count; k++)
            add_feature(job->vectors, (float)own.indices[k], own.values[k], sums);
        return glia_csr_square(own);
    }
    const float *own = glia_matrix_row(*job->in, row);
    for (size_t k = 0; k < job->in->columns; k++) {
        if (own[k] != 0) {
            add_feature(job->vectors, (float)k, own[k], sums);
            square += (double)own[k] * (double)own[k];
        }
    }
    return square;
}

static void find_sparse_row(void *argument, size_t row, size_t thread) {
    const sparse_job *job = argument;
    const glia_vectors *vectors = job->vectors;
    const size_t count = vectors->dense.count;
    const float *squares = vectors->sparse.squares;
    double *sums = memset(vectors->sparse.sums + thread * count, 0, count * sizeof *sums);
    const double square = add_row(job, row, sums);
    const glia_matrix out = glia_matrix_rows(*job->out, row, 1);
    if (vectors->function.kind == GLIA_KERNEL_GAUSSIAN)
        for (size_t j = 0; j < count; j++)
            out.data[j] =
                (float)(square + (double)squares[2 * j] + (double)squares[2 * j + 1] - 2 * sums[j]);
    else
        for (size_t j = 0; j < count; j++)
            out.data[j] = (float)sums[j];
    job->kernels->shape(vectors->function, out);
}

void glia_kernel_rows(const glia_vectors *vectors, const glia_engine *engine, const glia_matrix *in,
                      const glia_csr *sparse, const glia_matrix *notes, const glia_matrix *out) {
    const glia_centres *dense = &vectors->dense;
    if (vectors->sparse.list) {
        sparse_job job = {vectors, engine->kernels, in, sparse, out};
        glia_pool_run(vectors->sparse.rooms > 1
                          ? glia_engine_pool_for(engine, out->rows * out->columns * 100)
                          : NULL,
                      out->rows, find_sparse_row, &job);
    } else if (vectors->function.kind == GLIA_KERNEL_GAUSSIAN) {
        glia_find_gaussians(dense, engine,
                            &(glia_distance_finish){*notes, NULL, vectors->function.gamma},
                            vectors->subtracts, in, out);
    } else {
        const glia_product product =
            glia_product_of(in, glia_tensor_panels(dense->tensor, dense->flat), out);
        glia_multiply(engine, &product, in);
        engine->kernels->shape(vectors->function, *out);
    }
}
