/* Batch normalisation (Ioffe and Szegedy, 2015), written "batchnorm[:ACTIVATION]". In training each
 * channel is standardised by the batch, and afterwards by the running means and variances that are
 * its facts. The weights and the biases then scale and shift it. */
#include "layers/batchnorm.h"

#include "layers/activation.h"
#include "tensor/images.h"

static const double epsilon = 1e-5;
static const float least_share = 0.1F; /* Of a batch in the running values. */

enum { MEANS, VARIANCES, BATCHES, FACT_ROWS };

/* The workspace has a padded row for each of these, and in training two for each shard's sums. */
enum { CENTRES, INVERSES, BY_VALUES, BY_DELTAS, CONSTANTS, WORK_ROWS };

enum { WORK_PER_VALUE = 8 };

/* Rows of two axes are images of one channel. */
static bool plan(glia_layer *layer, const glia_fields *fields, glia_error *error) {
    const glia_shape in = layer->in;
    const size_t channels = in.rank == 2 ? 1 : in.sizes[in.rank - 1];
    const glia_fields linear = {.is_output = true};
    layer->out = in;
    layer->tensors[GLIA_WEIGHTS] = layer->tensors[GLIA_BIASES] = (glia_tensor){0, 1, channels};
    layer->tensors[GLIA_FACTS] = (glia_tensor){0, FACT_ROWS, channels};
    layer->workspace = WORK_ROWS * glia_round_up(channels, GLIA_PANEL);
    layer->training_workspace =
        2 * (size_t)GLIA_MOST_IMAGE_SHARDS * glia_round_up(channels, GLIA_PANEL);
    layer->reuse = glia_shape_size(in) / channels;
    layer->wants_activation = fields->count == 0;
    glia_layer_append(layer, "batchnorm");
    return glia_activation_plan_pointwise(layer, fields->count ? fields : &linear, 0, error);
}

static size_t fact_at(const glia_layer *layer, size_t row, size_t channel) {
    return glia_tensor_index(layer->tensors[GLIA_FACTS], row, channel);
}

static void initialise(const glia_layer *layer, float *parameters, glia_start *start) {
    (void)start;
    for (size_t c = 0; c < layer->tensors[GLIA_WEIGHTS].columns; c++)
        parameters[layer->tensors[GLIA_WEIGHTS].offset + c] =
            parameters[fact_at(layer, VARIANCES, c)] = 1;
}

glia_normaliser glia_normaliser_of(const glia_layer *layer, const float *parameters,
                                   size_t channel) {
    return (glia_normaliser){
        (double)parameters[fact_at(layer, MEANS, channel)],
        (double)parameters[layer->tensors[GLIA_WEIGHTS].offset + channel] /
            sqrt(fabs((double)parameters[fact_at(layer, VARIANCES, channel)]) + epsilon),
        (double)parameters[layer->tensors[GLIA_BIASES].offset + channel]};
}

typedef struct batch {
    const glia_layer *layer;
    const glia_layer_pass *pass;
    bool is_back;
    size_t channels, stride;
    float *sums, *products; /* The first shard's, and then all of them together. */
} batch;

static float *work_row(const batch *job, size_t row) {
    return job->pass->workspace + row * job->stride;
}

static batch batch_of(const glia_layer *layer, const glia_layer_pass *pass, bool is_back) {
    const size_t channels = layer->tensors[GLIA_WEIGHTS].columns;
    const size_t stride = glia_round_up(channels, GLIA_PANEL);
    float *sums = pass->workspace + WORK_ROWS * stride;
    return (batch){
        layer, pass, is_back, channels, stride, sums, pass->is_training ? sums + stride : NULL};
}

static glia_channels image_of(const batch *job, size_t row) {
    return (glia_channels){job->layer->reuse, job->channels, glia_matrix_row(job->pass->in, row),
                           work_row(job, CENTRES),
                           job->is_back ? glia_matrix_row(job->pass->deltas, row) : NULL};
}

static void sum_image(const void *argument, size_t shard, size_t row) {
    const batch *job = argument;
    const glia_channels own = image_of(job, row);
    job->pass->engine->kernels->sum_channels(&own, job->sums + 2 * shard * job->stride,
                                             job->products + 2 * shard * job->stride);
}

static void sum_batch(const batch *job) {
    const glia_matrix in = job->pass->in;
    const size_t shards =
        glia_min(GLIA_MOST_IMAGE_SHARDS, glia_divide_up(in.rows, job->layer->reuse > 1 ? 1 : 64));
    memset(job->sums, 0, 2 * shards * job->stride * sizeof(float));
    glia_for_each_image(job->pass->engine, in.rows, shards, WORK_PER_VALUE * in.columns, sum_image,
                        job);
    glia_add_shards(job->sums, 2 * job->stride, shards, 2 * job->stride);
}

static void mix_image(const void *argument, size_t shard, size_t row) {
    (void)shard;
    const batch *job = argument;
    const glia_layer_pass *pass = job->pass;
    const glia_kernels *kernels = pass->engine->kernels;
    const glia_channels own = image_of(job, row);
    const glia_matrix out = glia_matrix_rows(job->is_back ? pass->in_deltas : pass->out, row, 1);
    kernels->mix_channels(&own,
                          &(glia_mixture){work_row(job, BY_VALUES), work_row(job, BY_DELTAS),
                                          work_row(job, CONSTANTS)},
                          out.data);
    if (job->is_back && pass->below.activation != GLIA_ACTIVATION_IDENTITY)
        kernels->derive(pass->below, glia_matrix_rows(pass->in, row, 1), out);
    if (!job->is_back && !pass->raw && job->layer->activation != GLIA_ACTIVATION_IDENTITY)
        kernels->activate(job->layer->function, out);
}

static void mix_batch(const batch *job) {
    const glia_matrix in = job->pass->in;
    glia_for_each_image(job->pass->engine, in.rows, glia_min(in.rows, GLIA_MOST_IMAGE_SHARDS),
                        WORK_PER_VALUE * in.columns, mix_image, job);
}

/* The values of one channel in the batch. A single one has no variance, and takes the running one.
 */
static double sample_of(const batch *job) {
    return job->pass->is_training ? (double)job->pass->in.rows * (double)job->layer->reuse : 0;
}

/* The first batches are averaged evenly, so that the start leaves no trace. */
static void remember(const batch *job, size_t c, double mean, double variance) {
    float *parameters = job->pass->parameters;
    float *batches = &parameters[fact_at(job->layer, BATCHES, c)];
    const float values[] = {[MEANS] = (float)mean, [VARIANCES] = (float)variance};
    *batches = fminf(fabsf(*batches) + 1, 1 / least_share);
    for (size_t row = 0; row < GLIA_COUNT(values); row++) {
        float *running = &parameters[fact_at(job->layer, row, c)];
        *running += (values[row] - *running) / *batches;
    }
}

/* The sums are taken from the first pixel, which keeps a far mean from cancelling. */
static void measure(const batch *job) {
    const double count = sample_of(job);
    float *centres =
        memcpy(work_row(job, CENTRES), job->pass->in.data, job->channels * sizeof(float));
    sum_batch(job);
    for (size_t c = 0; c < job->channels; c++) {
        const double shift = (double)job->sums[c] / count;
        const double variance = fabs((double)job->products[c] / count - shift * shift);
        centres[c] = (float)((double)centres[c] + shift);
        work_row(job, INVERSES)[c] = (float)(1 / sqrt(variance + epsilon));
        remember(job, c, (double)centres[c], variance * count / (count - 1));
    }
}

static void forward(const glia_layer *layer, const glia_layer_pass *pass) {
    const batch job = batch_of(layer, pass, false);
    const float *parameters = pass->parameters;
    if (sample_of(&job) > 1)
        measure(&job);
    for (size_t c = 0; c < job.channels; c++) {
        if (sample_of(&job) <= 1) {
            work_row(&job, CENTRES)[c] = parameters[fact_at(layer, MEANS, c)];
            work_row(&job, INVERSES)[c] =
                1 / sqrtf(fabsf(parameters[fact_at(layer, VARIANCES, c)]) + (float)epsilon);
        }
        work_row(&job, BY_VALUES)[c] =
            work_row(&job, INVERSES)[c] * parameters[layer->tensors[GLIA_WEIGHTS].offset + c];
        work_row(&job, CONSTANTS)[c] = parameters[layer->tensors[GLIA_BIASES].offset + c];
    }
    mix_batch(&job);
}

/* With z the standardised input, its delta is scale (delta - mean(delta) - z mean(delta z)). */
static void backward(const glia_layer *layer, const glia_layer_pass *pass) {
    const batch job = batch_of(layer, pass, true);
    const float share = sample_of(&job) > 1 ? (float)(1 / sample_of(&job)) : 0;
    sum_batch(&job);
    for (size_t c = 0; c < job.channels; c++) {
        const float inverse = work_row(&job, INVERSES)[c];
        const float scale = work_row(&job, BY_DELTAS)[c] = work_row(&job, BY_VALUES)[c];
        job.products[c] *= inverse;
        work_row(&job, BY_VALUES)[c] = -scale * inverse * job.products[c] * share;
        work_row(&job, CONSTANTS)[c] = -scale * job.sums[c] * share;
    }
    if (pass->in_deltas.data)
        mix_batch(&job);
    glia_tensor_update(pass->engine, pass->parameters, &layer->tensors[GLIA_WEIGHTS], job.products,
                       false, pass->update);
    glia_tensor_update(pass->engine, pass->parameters, &layer->tensors[GLIA_BIASES], job.sums,
                       false, pass->update);
}

static void lower(const glia_layer *layer, glia_program *program) {
    glia_operation scale = {.kind = GLIA_DO_SCALE};
    scale.weights = glia_program_floats(program, layer->tensors[GLIA_WEIGHTS].columns);
    scale.biases = glia_program_floats(program, scale.weights.count);
    for (size_t c = 0; c < scale.biases.count; c++) {
        const glia_normaliser own = glia_normaliser_of(layer, program->parameters, c);
        scale.weights.values[c] = (float)own.scale;
        scale.biases.values[c] = (float)(own.bias - own.mean * own.scale);
    }
    glia_program_add(program, scale);
    glia_program_add_activation(program, layer->function);
}

static const char *const examples[] = {"batchnorm:tanh", NULL};

const glia_layer_kind glia_batchnorm_layer = {.name = "batchnorm",
                                              .examples = examples,
                                              .never_decays = true,
                                              .plan = plan,
                                              .initialise = initialise,
                                              .forward = forward,
                                              .backward = backward,
                                              .lower = lower};
