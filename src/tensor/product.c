#include "tensor/product.h"

/* Rows of a that stay in the second-level cache while the strips of b pass. */
enum { BLOCK_ROWS = 264 };

/* A product cut into blocks. No sum is shared between them, so the cut changes no bit. */
typedef struct product_job {
    const glia_product *product;
    void (*multiply)(const glia_product *product, glia_block block);
    size_t block_rows, block_columns, row_blocks;
} product_job;

static void run_block(void *argument, size_t task, size_t thread) {
    (void)thread;
    const product_job *job = argument;
    const size_t row = task % job->row_blocks * job->block_rows;
    const size_t column = task / job->row_blocks * job->block_columns;
    job->multiply(job->product,
                  (glia_block){row, glia_min(row + job->block_rows, job->product->rows), column,
                               glia_min(column + job->block_columns, job->product->columns)});
}

/* The length of each of `parts` equal pieces, in whole units. */
static size_t piece(size_t length, size_t parts, size_t unit) {
    return glia_round_up(glia_divide_up(length, parts), unit);
}

/* Threads divide the columns first: each then keeps its own weights from product to product. */
static void multiply(const glia_engine *engine, const glia_product *product) {
    const glia_kernels *kernels = engine->kernels;
    const size_t threads = glia_engine_threads_for(
        engine, glia_times(product->rows * product->depth, glia_max(product->columns, GLIA_PANEL)));
    product_job job = {.product = product, .multiply = kernels->multiply};
    if (threads == 1 && product->rows <= BLOCK_ROWS) {
        job.multiply(product, (glia_block){0, product->rows, 0, product->columns});
        return;
    }
    job.block_columns =
        piece(product->columns, threads, glia_max(kernels->tile_columns, GLIA_PANEL));
    const size_t column_blocks = glia_divide_up(product->columns, job.block_columns);
    const size_t row_parts = glia_round_up(glia_divide_up(product->rows, BLOCK_ROWS),
                                           glia_divide_up(threads, column_blocks));
    job.block_rows = piece(product->rows, row_parts, kernels->tile_rows);
    job.row_blocks = glia_divide_up(product->rows, job.block_rows);
    glia_pool_run(threads > 1 ? engine->pool : NULL, job.row_blocks * column_blocks, run_block,
                  &job);
}

static glia_product product_of(glia_matrix a, glia_panels b, glia_matrix c) {
    return (glia_product){.rows = a.rows,
                          .columns = c.columns,
                          .depth = a.columns,
                          .a = a.data,
                          .a_row_stride = a.stride,
                          .a_depth_stride = 1,
                          .b = b,
                          .c = glia_matrix_panels(c)};
}

void glia_product_forward(const glia_engine *engine, glia_matrix in, glia_panels weights,
                          const float *bias, glia_pointwise function, glia_matrix out) {
    glia_product product = product_of(in, weights, out);
    product.bias = bias;
    product.function = function;
    if (function.activation != GLIA_IDENTITY)
        product.finish = GLIA_FINISH_ACTIVATE;
    if (in.rows == 1)
        engine->kernels->multiply_rows(&product, (glia_block){0, 1, 0, out.columns});
    else
        multiply(engine, &product);
}

void glia_product_backward(const glia_engine *engine, glia_matrix deltas, glia_panels weights,
                           glia_pointwise function, glia_matrix in, glia_matrix in_deltas) {
    glia_product product = product_of(deltas, weights, in_deltas);
    product.b_transposed = true;
    product.function = function;
    product.outputs = in.data;
    if (function.activation != GLIA_IDENTITY)
        product.finish = GLIA_FINISH_DERIVE;
    multiply(engine, &product);
}

glia_step glia_step_for(const glia_update *update, glia_tensor tensor, bool decays) {
    glia_step step = update->step;
    step.first = step.first ? step.first + tensor.offset : NULL;
    step.second = step.second ? step.second + tensor.offset : NULL;
    step.l2 = decays ? step.l2 : 0;
    step.keep = decays ? step.keep : 1;
    return step;
}

static glia_product gradient_of(glia_matrix deltas, const glia_update *update, glia_tensor tensor,
                                bool decays) {
    const bool stored = update->gradient != NULL;
    return (glia_product){
        .rows = tensor.rows,
        .columns = tensor.columns,
        .depth = deltas.rows,
        .b = glia_matrix_panels(deltas),
        .c = glia_tensor_panels(tensor, stored ? update->gradient : update->parameters),
        .accumulate = stored,
        .finish = stored ? GLIA_FINISH_STORE : GLIA_FINISH_STEP,
        .step = glia_step_for(update, tensor, decays)};
}

void glia_product_update_weights(const glia_engine *engine, glia_matrix in, glia_matrix deltas,
                                 const glia_update *update, glia_tensor weights) {
    glia_product product = gradient_of(deltas, update, weights, true);
    product.a = in.data;
    product.a_row_stride = 1;
    product.a_depth_stride = in.stride;
    multiply(engine, &product);
}

void glia_product_update_biases(const glia_engine *engine, glia_matrix deltas,
                                const glia_update *update, glia_tensor biases) {
    static const float one = 1;
    glia_product product = gradient_of(deltas, update, biases, false);
    product.a = &one; /* With both strides zero: a row of ones. */
    multiply(engine, &product);
}
