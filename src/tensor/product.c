#include "tensor/product.h"

/* Rows of a that stay in the second-level cache while the strips of b pass. */
enum { BLOCK_ROWS = 288 };

/* A product cut into blocks. No sum is shared between them, so the cut changes no bit. */
typedef struct product_job {
    const glia_product *product;
    glia_block_kernel *multiply;
    size_t block_rows, block_columns, row_blocks;
} product_job;

static void run_block(void *argument, size_t task, size_t thread) {
    (void)thread;
    const product_job *job = argument;
    const size_t row = task % job->row_blocks * job->block_rows;
    const size_t column = task / job->row_blocks * job->block_columns;
    const glia_block block = {row, glia_min(row + job->block_rows, job->product->rows), column,
                              glia_min(column + job->block_columns, job->product->columns)};
    /* The originals lie on the caller's stack, beside lines that it keeps writing. */
    glia_product product = *job->product;
    const glia_step step = product.step ? *product.step : (glia_step){0};
    product.step = &step;
    job->multiply(&product, &block);
}

/* The length of each of `parts` equal pieces, in whole units. */
static size_t piece(size_t length, size_t parts, size_t unit) {
    return glia_round_up(glia_divide_up(length, parts), unit);
}

/* Judged from a few rows, more for a wider product, and never from the number of threads. */
static bool is_worth_skipping(const glia_kernels *kernels, const glia_product *product,
                              const glia_matrix *a) {
    enum { FEWEST_SAMPLES = 4, LEAST_ROWS = 16, LEAST_DEPTH = 32 };
    if (product->columns < kernels->sparse_columns || product->rows < LEAST_ROWS ||
        product->depth < LEAST_DEPTH)
        return false;
    const size_t samples = glia_min(a->rows, FEWEST_SAMPLES + product->columns / 64);
    size_t nonzero = 0;
    for (size_t i = 0; i < samples; i++)
        nonzero += kernels->count_nonzero(glia_matrix_row(*a, i * a->rows / samples), a->columns);
    return (double)nonzero < kernels->sparse_below * (double)(samples * a->columns);
}

static glia_block_kernel *dense_kernel(const glia_kernels *kernels, const glia_product *product) {
    if (product->rows == 1)
        return product->b_transposed ? kernels->multiply_back : kernels->combine_rows;
    return product->depth == 1 && product->finish == GLIA_FINISH_STEP ? kernels->step_outer
                                                                      : kernels->multiply;
}

/* Threads divide the columns first: each then keeps its own weights from product to product. */
void glia_multiply_by(const glia_engine *engine, const glia_product *product,
                      glia_block_kernel *kernel, bool sparse) {
    const glia_kernels *kernels = engine->kernels;
    const size_t threads = glia_engine_threads_for(
        engine, glia_times(product->rows * product->depth, glia_max(product->columns, GLIA_PANEL)));
    product_job job = {.product = product, .multiply = kernel};
    if (threads == 1 && product->rows <= BLOCK_ROWS) {
        job.multiply(product, &(glia_block){0, product->rows, 0, product->columns});
        return;
    }
    job.block_columns =
        piece(product->columns, threads,
              sparse ? kernels->sparse_columns : glia_max(kernels->tile_columns, GLIA_PANEL));
    const size_t column_blocks = glia_divide_up(product->columns, job.block_columns);
    const size_t row_parts = glia_round_up(glia_divide_up(product->rows, BLOCK_ROWS),
                                           glia_divide_up(threads, column_blocks));
    job.block_rows = piece(product->rows, row_parts, sparse ? GLIA_PANEL : kernels->tile_rows);
    job.row_blocks = glia_divide_up(product->rows, job.block_rows);
    glia_pool_run(threads > 1 ? engine->pool : NULL, job.row_blocks * column_blocks, run_block,
                  &job);
}

void glia_multiply(const glia_engine *engine, const glia_product *product, const glia_matrix *a) {
    const glia_kernels *kernels = engine->kernels;
    const bool sparse = a && is_worth_skipping(kernels, product, a);
    glia_multiply_by(engine, product,
                     sparse ? kernels->multiply_sparse : dense_kernel(kernels, product), sparse);
}

static inline glia_product product_of(const glia_matrix *a, glia_panels b, const glia_matrix *c,
                                      glia_finish finish, glia_pointwise function) {
    glia_product product = glia_product_of(a, b, c);
    product.finish = function.activation == GLIA_ACTIVATION_IDENTITY ? GLIA_FINISH_STORE : finish;
    product.function = function;
    return product;
}

void glia_affine_forward_rows(const glia_affine *affine, const glia_matrix *in,
                              glia_pointwise function, const glia_matrix *out) {
    glia_product product = product_of(in, glia_tensor_panels(*affine->weights, affine->parameters),
                                      out, GLIA_FINISH_ACTIVATE, function);
    product.bias = affine->parameters + affine->biases->offset;
    glia_multiply(affine->engine, &product, in);
}

void glia_affine_backward(const glia_affine *affine, const glia_matrix *deltas,
                          glia_pointwise function, const glia_matrix *in,
                          const glia_matrix *in_deltas) {
    glia_product product =
        product_of(deltas, glia_tensor_panels(*affine->weights, affine->parameters), in_deltas,
                   GLIA_FINISH_DERIVE, function);
    product.b_transposed = deltas->columns > 1;
    product.outputs = in->data;
    glia_multiply(affine->engine, &product, deltas);
}

/* The gradient of a tensor as it is stored is left' right. Without `left` that is a row of ones,
 * for biases. */
static void update_tensor(const glia_affine *affine, const glia_tensor *tensor,
                          const glia_matrix *left, const glia_matrix *right,
                          const glia_update *update) {
    static const float one = 1;
    const bool stored = update->gradient != NULL;
    const glia_step step = glia_step_for(&update->step, tensor, left != NULL);
    const glia_product product = {
        .rows = left ? left->columns : 1,
        .columns = right->columns,
        .depth = right->rows,
        .a = left ? left->data : &one,
        .a_row_stride = 1,
        .a_depth_stride = left ? left->stride : 0,
        .b = glia_matrix_panels(*right),
        .b_transposed = false,
        .c = glia_tensor_panels(*tensor, stored ? update->gradient : affine->parameters),
        .bias = NULL,
        .accumulate = stored,
        .finish = stored ? GLIA_FINISH_STORE : GLIA_FINISH_STEP,
        .function = {GLIA_ACTIVATION_IDENTITY, 0},
        .outputs = NULL,
        .step = &step,
        .distances = NULL};
    glia_multiply(affine->engine, &product, left);
}

static void update_weights(const glia_affine *affine, const glia_matrix *in,
                           const glia_matrix *deltas, const glia_update *update) {
    const bool is_column = deltas->columns == 1;
    update_tensor(affine, affine->weights, is_column ? deltas : in, is_column ? in : deltas,
                  update);
}

void glia_affine_update(const glia_affine *affine, const glia_matrix *in, const glia_matrix *deltas,
                        const glia_update *update) {
    update_weights(affine, in, deltas, update);
    glia_affine_update_biases(affine, deltas, update);
}

void glia_affine_update_biases(const glia_affine *affine, const glia_matrix *deltas,
                               const glia_update *update) {
    update_tensor(affine, affine->biases, NULL, deltas, update);
}

void glia_tensor_add_product(const glia_engine *engine, glia_tensor tensor, float *flat,
                             const glia_matrix *left, const glia_matrix *right) {
    update_weights(&(glia_affine){engine, flat, &tensor, NULL}, left, right,
                   &(glia_update){.gradient = flat});
}

void glia_tensor_update(const glia_engine *engine, float *parameters, const glia_tensor *tensor,
                        const float *gradient, bool decays, const glia_update *update) {
    const glia_step step =
        update->gradient ? (glia_step){.rate = -1} : glia_step_for(&update->step, tensor, decays);
    engine->kernels->step(&step,
                          (update->gradient ? update->gradient : parameters) + tensor->offset,
                          gradient, glia_tensor_size(*tensor));
}
