#include "tensor/convolution.h"

static size_t padded_size(const glia_axis *axis) {
    return axis->before + axis->in + axis->after;
}

/* Offsets in the workspace. Each shard has its turned gradient, two rows for the biases' gradient,
 * and the padded deltas below. */
typedef struct layout {
    size_t padded, term_offsets, forward;
    size_t turned_floats, gradient, zeros, first_shard, bias_floats, shard_floats, shards;
} layout;

static size_t segment_of(const glia_window *window) {
    return window->across.size * window->channels;
}

static layout layout_of(const glia_window *window, glia_tensor weights) {
    enum { MOST_SHARDED_FLOATS = 1 << 22 };
    const size_t image = glia_times(
        glia_times(padded_size(&window->down), padded_size(&window->across)), window->channels);
    layout at = {.padded = glia_round_up(glia_plus(image, GLIA_PANEL), GLIA_PANEL),
                 .term_offsets = window->down.out * window->across.out,
                 .bias_floats = glia_round_up(weights.columns, GLIA_PANEL)};
    at.forward = glia_round_up(at.term_offsets + weights.rows, GLIA_PANEL);
    at.turned_floats = glia_times(
        weights.columns, glia_matrix_stride(glia_times(
                             window->down.size, glia_round_up(segment_of(window), GLIA_PANEL))));
    at.gradient = glia_plus(at.forward, at.turned_floats);
    at.zeros = glia_plus(at.gradient, glia_tensor_size(weights));
    at.first_shard = glia_plus(at.zeros, at.bias_floats);
    at.shard_floats = glia_plus(glia_plus(at.turned_floats, 2 * at.bias_floats), at.padded);
    at.shards = glia_max(
        2, glia_min(GLIA_MOST_IMAGE_SHARDS, MOST_SHARDED_FLOATS / glia_max(1, at.turned_floats)));
    return at;
}

glia_convolver_sizes glia_convolver_measure(const glia_window *window, glia_tensor weights) {
    const layout at = layout_of(window, weights);
    return (glia_convolver_sizes){
        at.padded, at.forward,
        glia_plus(at.first_shard, glia_times(at.shards, at.shard_floats)) - at.forward};
}

typedef struct batch_job {
    const glia_convolver *convolver;
    const glia_kernels *kernels;
    layout at;
    glia_convolution each;
    const glia_matrix *in, *out; /* Going back, the second holds the deltas. */
    glia_pointwise function;
    const glia_below *below;
} batch_job;

static batch_job job_of(const glia_convolver *convolver, const glia_matrix *out) {
    const glia_window *window = convolver->window;
    const glia_affine affine = convolver->affine;
    const glia_kernels *kernels = affine.engine->kernels;
    const glia_tensor weights = *affine.weights;
    const uint32_t *offsets = (const uint32_t *)(void *)convolver->workspace;
    const size_t vectors = glia_divide_up(segment_of(window), kernels->lanes);
    const size_t turned = window->down.size * vectors * kernels->lanes;
    batch_job job = {convolver, kernels, layout_of(window, weights), .out = out};
    job.each =
        (glia_convolution){.pixels = job.at.term_offsets,
                           .filters = weights.columns,
                           .depth = weights.rows,
                           .pixel_offsets = offsets,
                           .term_offsets = offsets + job.at.term_offsets,
                           .weights = glia_tensor_panels(weights, affine.parameters),
                           .bias = affine.parameters + affine.biases->offset,
                           .segments = window->down.size,
                           .segment_vectors = vectors,
                           .segment_stride = padded_size(&window->across) * window->channels,
                           .turned = {NULL, weights.columns, turned, glia_matrix_stride(turned)}};
    if (weights.columns == 1)
        job.each.weights.row_stride = 1;
    return job;
}

static void fill_offsets(const batch_job *job) {
    const glia_window *window = job->convolver->window;
    uint32_t *offset = (uint32_t *)(void *)job->convolver->workspace;
    for (size_t y = 0; y < window->down.out; y++)
        for (size_t x = 0; x < window->across.out; x++)
            *offset++ = (uint32_t)(y * window->down.stride * job->each.segment_stride +
                                   x * window->across.stride * window->channels);
    for (size_t y = 0; y < window->down.size; y++)
        for (size_t k = 0; k < segment_of(window); k++)
            *offset++ = (uint32_t)(y * job->each.segment_stride + k);
}

/* Between an image and the inside of a padded one. */
static void copy_inside(const batch_job *job, float *image, float *padded, bool pads) {
    const glia_window *window = job->convolver->window;
    const size_t length = window->across.in * window->channels;
    padded +=
        window->down.before * job->each.segment_stride + window->across.before * window->channels;
    for (size_t y = 0; y < window->down.in;
         y++, image += length, padded += job->each.segment_stride)
        memcpy(pads ? padded : image, pads ? image : padded, length * sizeof *image);
}

static void convolve_image(const void *argument, size_t shard, size_t row) {
    (void)shard;
    const batch_job *job = argument;
    glia_convolution own = job->each;
    own.image = glia_matrix_row(job->convolver->padded, row);
    own.out = glia_matrix_row(*job->out, row);
    own.least = job->function.activation == GLIA_ACTIVATION_RELU ? 0 : -INFINITY;
    copy_inside(job, glia_matrix_row(*job->in, row), own.image, true);
    job->kernels->convolve(&own);
    if (job->function.activation != GLIA_ACTIVATION_RELU &&
        job->function.activation != GLIA_ACTIVATION_IDENTITY)
        job->kernels->activate(job->function, glia_matrix_rows(*job->out, row, 1));
}

static size_t work_of(const batch_job *job) {
    return glia_times(job->each.pixels, glia_tensor_size(*job->convolver->affine.weights));
}

void glia_convolve(const glia_convolver *convolver, const glia_matrix *in, glia_pointwise function,
                   const glia_matrix *out) {
    batch_job job = job_of(convolver, out);
    job.in = in;
    job.function = function;
    fill_offsets(&job);
    glia_for_each_image(convolver->affine.engine, in->rows, in->rows, work_of(&job), convolve_image,
                        &job);
}

/* Copies a tensor into a turned matrix, or back out of it. */
static void turn(const batch_job *job, float *tensor, float *turned, bool is_back) {
    const glia_tensor weights = {0, job->each.depth, job->each.filters};
    const size_t segment = segment_of(job->convolver->window);
    const size_t room = job->each.segment_vectors * job->kernels->lanes;
    const size_t stride = job->each.weights.row_stride;
    for (size_t f = 0; f < weights.columns; f++) {
        float *weight = tensor + glia_tensor_index(weights, 0, f);
        for (size_t y = 0; y < job->each.segments; y++) {
            float *own = turned + f * job->each.turned.stride + y * room;
            for (size_t k = 0; k < segment; k++, weight += stride)
                *(is_back ? weight : own + k) = *(is_back ? own + k : weight);
        }
    }
}

static float *shard_of(const batch_job *job, size_t shard) {
    return job->convolver->workspace + job->at.first_shard + shard * job->at.shard_floats;
}

static void carry_back(const batch_job *job, glia_convolution own, float *padded, bool skips,
                       size_t row) {
    const glia_matrix deltas = glia_matrix_rows(job->below->deltas, row, 1);
    own.image = memset(padded, 0, job->at.padded * sizeof *padded);
    own.turned.data = job->convolver->workspace + job->at.forward;
    job->kernels->convolve_back(&own, skips);
    copy_inside(job, deltas.data, padded, false);
    if (job->below->function.activation != GLIA_ACTIVATION_IDENTITY)
        job->kernels->derive(job->below->function, glia_matrix_rows(job->below->outputs, row, 1),
                             deltas);
}

/* Skipping costs a branch for each pixel, which few filters do not repay. */
static void learn_from_image(const void *argument, size_t shard, size_t row) {
    enum { FEWEST_SKIPPED_FILTERS = 16 };
    const batch_job *job = argument;
    glia_convolution own = job->each;
    own.image = glia_matrix_row(job->convolver->padded, row);
    own.out = glia_matrix_row(*job->out, row);
    own.turned.data = shard_of(job, shard);
    float *biases = own.turned.data + job->at.turned_floats;
    if (row == shard * job->out->rows / glia_min(job->at.shards, job->out->rows))
        memset(own.turned.data, 0,
               (job->at.turned_floats + 2 * job->at.bias_floats) * sizeof(float));
    const double density =
        (double)job->kernels->count_nonzero(own.out, job->out->columns) / (double)job->out->columns;
    const bool skips = density < 0.7 * job->kernels->sparse_below;
    job->kernels->sum_channels(&(glia_channels){own.pixels, own.filters, own.out,
                                                job->convolver->workspace + job->at.zeros, NULL},
                               biases, biases + job->at.bias_floats);
    job->kernels->convolve_gradient(&own, skips);
    if (job->below->deltas.data)
        carry_back(job, own, biases + 2 * job->at.bias_floats,
                   skips && own.filters >= FEWEST_SKIPPED_FILTERS, row);
}

void glia_convolve_back(const glia_convolver *convolver, const glia_matrix *deltas,
                        const glia_below *below, const glia_update *update) {
    const glia_affine affine = convolver->affine;
    batch_job job = job_of(convolver, deltas);
    const size_t shards = glia_min(job.at.shards, deltas->rows);
    const size_t turned = job.each.turned.rows * job.each.turned.stride;
    float *gradient = convolver->workspace + job.at.gradient;
    float *sums = shard_of(&job, 0);
    job.below = below;
    if (below->deltas.data)
        turn(&job, job.each.weights.data, convolver->workspace + job.at.forward, false);
    glia_for_each_image(affine.engine, deltas->rows, shards, work_of(&job), learn_from_image, &job);
    glia_add_shards(sums, turned, shards, job.at.shard_floats);
    glia_add_shards(sums + job.at.turned_floats, job.at.bias_floats, shards, job.at.shard_floats);
    turn(&job, gradient, sums, true);
    glia_tensor_update(affine.engine, affine.parameters, affine.weights, gradient, true, update);
    glia_tensor_update(affine.engine, affine.parameters, affine.biases, sums + job.at.turned_floats,
                       false, update);
}
