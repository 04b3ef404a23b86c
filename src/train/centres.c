#include "train/centres.h"

#include "model/pass.h"
#include "train/kmeans.h"

/* More rows would hardly move a centre. */
enum { ROWS_PER_CENTRE = 40, FEWEST_ROWS = 2000, ROUNDS = 20 };

static size_t sample_size(size_t centres) {
    return glia_max(FEWEST_ROWS, glia_times(ROWS_PER_CENTRE, centres));
}

static bool copy_rows(const glia_placing *placing, const glia_examples *examples, size_t first,
                      size_t count, glia_error *error) {
    glia_matrix rows;
    if (!glia_examples_encode(examples, count, &rows, placing->scratch, placing->engine, error))
        return false;
    for (size_t i = 0; i < count; i++)
        glia_tensor_set_column(placing->layer->tensors[GLIA_WEIGHTS], placing->parameters,
                               first + i, glia_matrix_row(rows, i));
    return true;
}

/* Fills `count` columns from `first` on. The examples are in random order. */
static bool cluster(glia_placing *placing, glia_examples examples, size_t first, size_t count,
                    glia_error *error) {
    const glia_tensor to = placing->layer->tensors[GLIA_WEIGHTS];
    if (count == examples.count || count == 0)
        return copy_rows(placing, &examples, first, count, error);
    glia_arena arena = {.context = placing->scratch->context};
    glia_kmeans kmeans;
    examples.count = glia_min(examples.count, sample_size(count));
    const bool ok = glia_kmeans_run(&kmeans, &arena, placing->engine, &examples, count, ROUNDS,
                                    &placing->random, error);
    for (size_t i = 0; ok && i < count * to.rows; i++)
        placing->parameters[glia_tensor_index(to, i % to.rows, first + i / to.rows)] =
            kmeans.voronoi.centres
                .flat[glia_tensor_index(kmeans.voronoi.centres.tensor, i % to.rows, i / to.rows)];
    glia_arena_free(&arena);
    return ok;
}

/* Centres go one by one to the class that has the most rows for the square of its centres, so a
 * class gets them by the root of its size, and a rare one is not left out. */
static void share_out(const size_t *ends, size_t classes, size_t count, size_t *shares) {
    for (; count > 0; count--) {
        size_t best = 0;
        double most = -1;
        for (size_t k = 0; k < classes; k++) {
            const size_t rows = ends[k] - (k ? ends[k - 1] : 0);
            const double claim =
                shares[k] < rows ? (double)rows / ((double)(shares[k] * shares[k]) + 1e-9) : -1;
            best = claim > most ? k : best;
            most = fmax(most, claim);
        }
        shares[best]++;
    }
}

static bool cluster_each_class(glia_placing *placing, const glia_examples *examples, size_t count,
                               glia_error *error) {
    const size_t classes = examples->classes;
    size_t *ends = glia_allocate(placing->scratch, 2 * classes + 1, sizeof *ends, error);
    uint32_t *sorted = glia_allocate(placing->scratch, examples->count, sizeof *sorted, error);
    if (!ends || !sorted)
        return false;
    size_t *shares = ends + classes + 1;
    for (size_t i = 0; i < examples->count; i++)
        ends[glia_examples_class(examples, examples->rows[i]) + 1]++;
    for (size_t k = 1; k < classes; k++)
        ends[k] += ends[k - 1];
    for (size_t i = 0; i < examples->count; i++)
        sorted[ends[glia_examples_class(examples, examples->rows[i])]++] = examples->rows[i];
    share_out(ends, classes, count, shares);
    glia_examples own = *examples;
    bool ok = true;
    for (size_t k = 0, first = 0; ok && k < classes; first += shares[k++]) {
        own.rows = sorted + (k ? ends[k - 1] : 0);
        own.count = (size_t)(sorted + ends[k] - own.rows);
        ok = cluster(placing, own, first, shares[k], error);
    }
    return ok;
}

/* With fewer rows than units, the rest keep their random start. */
bool glia_place_centres(glia_placing *placing, const glia_examples *examples, glia_init init,
                        glia_error *error) {
    const size_t count = glia_min(placing->layer->tensors[GLIA_WEIGHTS].columns, examples->count);
    glia_examples shuffled;
    if (init == GLIA_INIT_AUTO || count == examples->count)
        return copy_rows(placing, examples, 0, count, error);
    if (!glia_examples_sample(&shuffled, placing->scratch, examples, SIZE_MAX, &placing->random,
                              error))
        return false;
    if (init == GLIA_INIT_SAMPLE)
        return copy_rows(placing, &shuffled, 0, count, error);
    return init == GLIA_INIT_CLASS_K_MEANS ? cluster_each_class(placing, &shuffled, count, error)
                                           : cluster(placing, shuffled, 0, count, error);
}

/* The root mean square distance to the two nearest centres that lie elsewhere (Moody and Darken,
 * 1989); 1 if there is none. */
static double space(glia_placing *placing, const float *halves, size_t count) {
    float nearest[2] = {-INFINITY, -INFINITY};
    for (size_t j = 0; j < count; j++) {
        if (halves[j] <= nearest[1] || halves[j] == 0)
            continue;
        nearest[1] = fminf(nearest[0], halves[j]);
        nearest[0] = fmaxf(nearest[0], halves[j]);
    }
    placing->closest = fmin(placing->closest, sqrt(-2 * (double)nearest[0]));
    return isinf(nearest[0])
               ? 1
               : sqrt(-(double)nearest[0] - (double)nearest[isfinite(nearest[1]) ? 1 : 0]);
}

bool glia_space_centres(glia_placing *placing, glia_error *error) {
    const glia_tensor tensor = placing->layer->tensors[GLIA_WEIGHTS];
    const glia_centres centres = {tensor, placing->parameters, tensor.columns, NULL};
    float *halves = glia_allocate(placing->scratch, glia_round_up(tensor.columns, GLIA_PANEL),
                                  sizeof *halves, error);
    float *row = glia_allocate(placing->scratch, tensor.rows, sizeof *row, error);
    placing->spacings = glia_allocate(placing->scratch, tensor.columns, sizeof(double), error);
    if (!halves || !row || !placing->spacings)
        return false;
    placing->spacing = 0;
    placing->closest = INFINITY;
    for (size_t j = 0; j < tensor.columns; j++) {
        glia_tensor_get_column(tensor, placing->parameters, j, row);
        glia_centres_subtract(&centres, placing->engine, row, halves);
        placing->spacings[j] = space(placing, halves, tensor.columns);
        placing->spacing += placing->spacings[j] / (double)tensor.columns;
    }
    return true;
}

void glia_set_widths(const glia_placing *placing, double multiple) {
    const glia_tensor widths = placing->layer->tensors[GLIA_BIASES];
    for (size_t j = 0; j < widths.columns; j++)
        placing->parameters[glia_tensor_index(widths, 0, j)] =
            (float)log(multiple * (widths.columns > 1 ? placing->spacings[j] : placing->spacing));
}

/* Replaces a sample of the examples by the inputs that it gives a layer. */
static bool lift(glia_examples *sample, const glia_network *network, const glia_placing *placing,
                 glia_error *error) {
    glia_matrix lifted;
    glia_pass pass;
    if (!glia_matrix_new(&lifted, placing->scratch, sample->count,
                         glia_shape_size(placing->layer->in), error) ||
        !glia_pass_new(&pass, placing->scratch, placing->engine, network,
                       glia_pass_affordable_rows(network, 128), GLIA_PASS_PREDICTS, error))
        return false;
    for (size_t first = 0; first < sample->count; first += pass.capacity) {
        const glia_matrix input =
            glia_pass_input(&pass, glia_min(pass.capacity, sample->count - first));
        glia_encode(placing->engine, &sample->inputs, &(glia_rows){NULL, sample->rows, first},
                    &input);
        glia_pass_forward(&pass, input.rows, false, NULL);
        memcpy(glia_matrix_row(lifted, first), pass.steps[placing->layer - network->layers].in.data,
               input.rows * lifted.stride * sizeof(float));
    }
    return glia_examples_of_matrix(sample, placing->scratch, lifted, NULL, error);
}

bool glia_place_radial_layers(const glia_network *network, const glia_examples *examples,
                              uint64_t seed, glia_context *context, glia_error *error) {
    bool ok = true;
    for (size_t i = 0; ok && i < network->layer_count; i++) {
        if (network->layers[i].kind != &glia_radial_layer)
            continue;
        glia_arena scratch = {.context = context};
        glia_engine engine = {0};
        glia_examples sample;
        glia_placing placing = {.scratch = &scratch,
                                .engine = &engine,
                                .layer = &network->layers[i],
                                .parameters = network->parameters,
                                .random = glia_random_stream(seed, GLIA_STREAM_SAMPLE, i)};
        ok = glia_engine_start(&engine, &scratch, error) &&
             glia_examples_sample(&sample, &scratch, examples,
                                  sample_size(glia_shape_size(placing.layer->out)), &placing.random,
                                  error) &&
             lift(&sample, network, &placing, error) &&
             glia_place_centres(&placing, &sample, GLIA_INIT_K_MEANS, error) &&
             glia_space_centres(&placing, error);
        if (ok)
            glia_set_widths(&placing, 1);
        glia_engine_stop(&engine);
        glia_arena_free(&scratch);
    }
    return ok;
}
