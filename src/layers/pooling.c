/* The largest or the mean of each window of each channel, written "maxpool:SIZE[:STRIDE[:PADDING]]"
 * or "avgpool:...". Padding takes no part. "globalavgpool" takes the whole image as its window. */
#include "layers/window.h"

#include "base/error.h"
#include "tensor/images.h"

enum { WORK_PER_VALUE = 8 };

static bool plan(glia_layer *layer, const glia_fields *fields, glia_error *error) {
    const glia_window *window = &layer->setting.window;
    size_t next = 0;
    glia_layer_append(layer, "%s", layer->kind->name);
    if (!glia_window_take_inputs(layer, false, error) ||
        !glia_window_plan(layer, fields, &next, true, error))
        return false;
    layer->out = (glia_shape){3, {window->down.out, window->across.out, window->channels}};
    return (next == fields->count || GLIA_FAIL(error, GLIA_ERROR_ARGUMENT,
                                               "too many settings; separate layers by commas")) &&
           (glia_shape_size(layer->out) <= 4 * glia_shape_size(layer->in) ||
            GLIA_FAIL(error, GLIA_ERROR_ARGUMENT, "its padding is larger than its input"));
}

/* A shape of 1 x 1 x channels still has room to run over. */
static bool plan_global(glia_layer *layer, const glia_fields *fields, glia_error *error) {
    glia_window *window = &layer->setting.window;
    glia_layer_append(layer, "%s", layer->kind->name);
    if (!glia_window_take_inputs(layer, false, error))
        return false;
    window->down = (glia_axis){window->down.in, 1, window->down.in, 1, 0, 0};
    window->across = (glia_axis){window->across.in, 1, window->across.in, 1, 0, 0};
    layer->out = (glia_shape){3, {1, 1, window->channels}};
    return fields->count == 0 || GLIA_FAIL(error, GLIA_ERROR_ARGUMENT, "it takes no settings");
}

typedef struct pooling_job {
    const glia_layer *layer;
    const glia_layer_pass *pass;
} pooling_job;

static glia_pooling pooling_of(const pooling_job *job, size_t row) {
    return (glia_pooling){.window = job->layer->setting.window,
                          .averages = job->layer->kind != &glia_max_pooling_layer,
                          .in = glia_matrix_row(job->pass->in, row),
                          .out = glia_matrix_row(job->pass->out, row)};
}

static void pool_image(const void *argument, size_t shard, size_t row) {
    (void)shard;
    const pooling_job *job = argument;
    const glia_pooling own = pooling_of(job, row);
    job->pass->engine->kernels->pool(&own);
}

/* A largest value is an output of the layer below, whose derivative can thus be taken on the few.
 */
static void unpool_image(const void *argument, size_t shard, size_t row) {
    (void)shard;
    const pooling_job *job = argument;
    const glia_layer_pass *pass = job->pass;
    const glia_kernels *kernels = pass->engine->kernels;
    glia_pooling own = pooling_of(job, row);
    own.deltas = glia_matrix_row(pass->deltas, row);
    own.in_deltas =
        memset(glia_matrix_row(pass->in_deltas, row), 0, pass->in.columns * sizeof(float));
    if (!own.averages)
        kernels->derive(pass->below, glia_matrix_rows(pass->out, row, 1),
                        glia_matrix_rows(pass->deltas, row, 1));
    kernels->unpool(&own);
    if (own.averages)
        kernels->derive(pass->below, glia_matrix_rows(pass->in, row, 1),
                        glia_matrix_rows(pass->in_deltas, row, 1));
}

static void forward(const glia_layer *layer, const glia_layer_pass *pass) {
    glia_for_each_image(pass->engine, pass->in.rows, pass->in.rows,
                        WORK_PER_VALUE * pass->in.columns, pool_image, &(pooling_job){layer, pass});
}

static void backward(const glia_layer *layer, const glia_layer_pass *pass) {
    if (pass->in_deltas.data)
        glia_for_each_image(pass->engine, pass->in.rows, pass->in.rows,
                            WORK_PER_VALUE * pass->in.columns, unpool_image,
                            &(pooling_job){layer, pass});
}

static void lower(const glia_layer *layer, glia_program *program) {
    const bool averages = layer->kind != &glia_max_pooling_layer;
    glia_program_add(program,
                     (glia_operation){.kind = averages ? GLIA_DO_MEAN_POOL : GLIA_DO_MAX_POOL,
                                      .out = glia_shape_size(layer->out),
                                      .window = layer->setting.window});
}

static const char *const max_examples[] = {"maxpool:2", "maxpool:3:1:same", NULL};
static const char *const mean_examples[] = {"avgpool:2:1:0+1x1+0", NULL};
static const char *const global_examples[] = {"globalavgpool", NULL};

const glia_layer_kind glia_max_pooling_layer = {.name = "maxpool",
                                                .examples = max_examples,
                                                .takes_images = true,
                                                .plan = plan,
                                                .forward = forward,
                                                .backward = backward,
                                                .lower = lower};
const glia_layer_kind glia_mean_pooling_layer = {.name = "avgpool",
                                                 .examples = mean_examples,
                                                 .takes_images = true,
                                                 .plan = plan,
                                                 .forward = forward,
                                                 .backward = backward,
                                                 .lower = lower};
const glia_layer_kind glia_global_pooling_layer = {.name = "globalavgpool",
                                                   .examples = global_examples,
                                                   .takes_images = true,
                                                   .plan = plan_global,
                                                   .forward = forward,
                                                   .backward = backward,
                                                   .lower = lower};
