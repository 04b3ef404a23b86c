#include "train/map_start.h"

#include "layers/map.h"

/* A rough plane is enough for a start. */
enum { SAMPLE_ROWS = 500, POWERS = 12, AXES = 2 };

typedef struct plane {
    glia_matrix rows; /* Centred. */
    float *mean, *axes[AXES];
    float deviations[AXES];
} plane;

static void centre(const plane *at) {
    const glia_matrix rows = at->rows;
    for (size_t i = 0; i < rows.rows * rows.columns; i++)
        at->mean[i % rows.columns] +=
            glia_matrix_row(rows, i / rows.columns)[i % rows.columns] / (float)rows.rows;
    for (size_t i = 0; i < rows.rows; i++)
        for (size_t k = 0; k < rows.columns; k++)
            glia_matrix_row(rows, i)[k] -= at->mean[k];
}

static double dot(const float *a, const float *b, size_t count) {
    double sum = 0;
    for (size_t k = 0; k < count; k++)
        sum += (double)a[k] * (double)b[k];
    return sum;
}

/* Makes an axis a unit vector at right angles to the first, and returns the length that it had. */
static double straighten(const plane *at, size_t axis) {
    const size_t width = at->rows.columns;
    float *own = at->axes[axis];
    const float along = axis > 0 ? (float)dot(own, at->axes[0], width) : 0;
    for (size_t k = 0; k < width; k++)
        own[k] -= along * at->axes[0][k];
    const double length = sqrt(dot(own, own, width));
    for (size_t k = 0; k < width; k++)
        own[k] = length > 0 ? (float)((double)own[k] / length) : 0;
    return length;
}

/* The power method: each pass multiplies an axis by the covariances. */
static bool find_plane(plane *at, glia_arena *arena, const glia_engine *engine, glia_random *random,
                       glia_error *error) {
    const glia_tensor column = {0, at->rows.columns, 1};
    const size_t size = glia_tensor_size(column);
    glia_matrix scores;
    at->mean = glia_allocate(arena, size, (1 + AXES) * sizeof(float), error);
    if (!at->mean || !glia_matrix_new(&scores, arena, at->rows.rows, 1, error))
        return false;
    centre(at);
    for (size_t axis = 0; axis < AXES; axis++) {
        float *own = at->axes[axis] = at->mean + (1 + axis) * size;
        for (size_t k = 0; k < column.rows; k++)
            own[k] = (float)glia_random_signed(random);
        for (size_t power = 0; power < POWERS; power++) {
            engine->kernels->multiply_column(&at->rows, own, &(float){0},
                                             (glia_pointwise){GLIA_ACTIVATION_IDENTITY, 0},
                                             &scores);
            memset(own, 0, size * sizeof *own);
            glia_tensor_add_product(engine, column, own, &at->rows, &scores);
            at->deviations[axis] = (float)sqrt(straighten(at, axis) / (double)at->rows.rows);
        }
    }
    return true;
}

/* The grid's longer side follows the first axis, over the range of a uniform number with its
 * deviation. */
static void spread(const plane *at, const glia_layer *layer, float *parameters) {
    const glia_grid *grid = &layer->setting.grid;
    const size_t sides[AXES] = {grid->width, grid->height};
    for (size_t unit = 0; unit < glia_grid_units(grid); unit++) {
        const size_t places[AXES] = {unit % grid->width, unit / grid->width};
        float steps[AXES];
        for (size_t axis = 0; axis < AXES; axis++) {
            const size_t side = axis ^ (grid->height > grid->width);
            const double share = ((double)places[side] + 0.5) / (double)sides[side];
            steps[axis] = (float)(sqrt(3) * (2 * share - 1)) * at->deviations[axis];
        }
        for (size_t k = 0; k < at->rows.columns; k++)
            parameters[glia_tensor_index(layer->tensors[GLIA_WEIGHTS], k, unit)] =
                at->mean[k] + steps[0] * at->axes[0][k] + steps[1] * at->axes[1][k];
    }
}

bool glia_start_map(const glia_training *training, glia_error *error) {
    const glia_network *network = &training->model->network;
    const glia_tensor codebook = network->layers->tensors[GLIA_WEIGHTS];
    const bool samples = training->options.init == GLIA_INIT_SAMPLE;
    glia_random random = glia_random_stream(training->options.seed, GLIA_STREAM_SAMPLE, 0);
    glia_arena arena = {.context = training->model->arena.context};
    glia_engine engine = {0};
    glia_examples sample;
    plane at;
    const bool ok =
        glia_engine_start(&engine, &arena, error) &&
        glia_examples_sample(&sample, &arena, &training->examples,
                             samples ? codebook.columns : SAMPLE_ROWS, &random, error) &&
        glia_examples_encode(&sample, sample.count, &at.rows, &arena, &engine, error) &&
        (samples || find_plane(&at, &arena, &engine, &random, error));
    for (size_t unit = 0; ok && samples && unit < codebook.columns; unit++)
        glia_tensor_set_column(codebook, network->parameters, unit,
                               glia_matrix_row(at.rows, unit % at.rows.rows));
    if (ok && !samples)
        spread(&at, network->layers, network->parameters);
    glia_engine_stop(&engine);
    glia_arena_free(&arena);
    return ok;
}
