#include "tensor/csr.h"

/* A term fetches its weights from anywhere, and costs this many of a tile's multiply-adds. */
enum { TERM_WORK = 8 };

size_t glia_csr_entries(const glia_csr *rows) {
    size_t entries = 0;
    for (size_t row = 0; row < rows->rows; row++)
        entries += glia_csr_row_at(rows, row).count;
    return entries;
}

typedef struct csr_job {
    const glia_kernels *kernels;
    glia_csr_product product;
    size_t share;
} csr_job;

static size_t threads_for(const glia_engine *engine, const glia_csr_product *product) {
    return glia_engine_threads_for(engine, glia_csr_entries(&product->in) * TERM_WORK *
                                               glia_max(product->out.columns, GLIA_PANEL));
}

static void multiply_share(void *argument, size_t task, size_t thread) {
    (void)thread;
    const csr_job *job = argument;
    const glia_matrix out = job->product.out;
    const size_t first = task * job->share;
    job->kernels->multiply_csr(
        &job->product,
        &(glia_block){first, glia_min(first + job->share, out.rows), 0, out.columns});
}

void glia_csr_forward(glia_affine affine, const glia_csr *in, glia_pointwise function,
                      const glia_matrix *out) {
    csr_job job = {affine.engine->kernels,
                   {*in, glia_tensor_panels(*affine.weights, affine.parameters),
                    affine.parameters + affine.biases->offset, *out},
                   0};
    const size_t threads = threads_for(affine.engine, &job.product);
    job.share = glia_divide_up(out->rows, threads);
    glia_pool_run(threads > 1 ? affine.engine->pool : NULL, glia_divide_up(out->rows, job.share),
                  multiply_share, &job);
    if (function.activation != GLIA_ACTIVATION_IDENTITY)
        job.kernels->activate(function, *out);
}

static void gather_share(void *argument, size_t task, size_t thread) {
    (void)thread;
    const csr_job *job = argument;
    const glia_matrix out = job->product.out;
    const size_t first = task * job->share;
    job->kernels->scatter_csr(
        &job->product,
        &(glia_block){0, out.rows, first, glia_min(first + job->share, out.columns)});
}

void glia_csr_gather(const glia_affine *affine, const glia_csr *in, const glia_matrix *deltas,
                     const glia_update *update) {
    csr_job job = {affine->engine->kernels,
                   {*in, glia_tensor_panels(*affine->weights, update->gradient), NULL, *deltas},
                   0};
    const size_t threads = threads_for(affine->engine, &job.product);
    job.share = glia_round_up(glia_divide_up(deltas->columns, threads), GLIA_PANEL);
    glia_pool_run(job.share < deltas->columns ? affine->engine->pool : NULL,
                  glia_divide_up(deltas->columns, job.share), gather_share, &job);
    glia_affine_update_biases(affine, deltas, update);
}
