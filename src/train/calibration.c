#include "train/calibration.h"

enum { MOST_ROWS = 2000, SECTIONS = 16 };

typedef struct sample {
    glia_desk desk;
    glia_matrix scores;
} sample;

static double loss_at(sample *at, double log_gain) {
    glia_loss_job *job = &at->desk.tray.loss;
    const float gain = (float)exp(log_gain);
    for (size_t i = 0; i < at->scores.rows * at->scores.stride; i++)
        job->outputs.data[i] = gain * at->scores.data[i];
    return at->desk.engine->kernels->loss(job);
}

/* A training row's error understates that of a new one, by about the share of the freedom that is
 * spent. The targets are softened as in Platt (1999), so that the gain stays finite. */
static void make_honest(const sample *at, double spare, float centre) {
    const glia_matrix targets = at->desk.tray.loss.targets;
    const float doubt = 1 / ((float)targets.rows + 2);
    const float share = centre > 0 ? centre : 1 / (float)targets.columns;
    for (size_t row = 0; row < targets.rows; row++) {
        const float *score = glia_matrix_row(at->desk.tray.loss.outputs, row);
        float *target = glia_matrix_row(targets, row);
        for (size_t k = 0; k < targets.columns; k++) {
            glia_matrix_row(at->scores, row)[k] =
                target[k] + (score[k] - target[k]) / (float)spare - centre;
            target[k] += doubt * (share - target[k]);
        }
    }
}

bool glia_calibrate(const glia_training *training, const glia_ridge *ridge, glia_arena *scratch,
                    glia_error *error) {
    const glia_network *network = &training->model->network;
    const bool is_softmax = training->model->schema.output == GLIA_ACTIVATION_SOFTMAX;
    const glia_options options = {.loss = is_softmax ? GLIA_LOSS_CATEGORICAL : GLIA_LOSS_BINARY};
    const float centre = is_softmax ? 0 : 0.5F;
    const double freedom = glia_ridge_freedom(ridge, scratch, error);
    glia_random random = glia_random_stream(0, GLIA_STREAM_SAMPLE, 0);
    glia_examples rows;
    sample at;
    if (isnan(freedom) ||
        !glia_examples_sample(&rows, scratch, &training->examples,
                              glia_pass_affordable_rows(network, MOST_ROWS), &random, error) ||
        !glia_desk_new(&at.desk, scratch, ridge->factor.engine, network, &options, rows.count,
                       error) ||
        !glia_matrix_new(&at.scores, scratch, rows.count, training->model->schema.targets.features,
                         error))
        return false;
    glia_desk_forward(&at.desk, glia_whole_batch(&rows), NULL);
    glia_desk_score(&at.desk, glia_whole_batch(&rows), 1);
    make_honest(&at, fmax(0.02, 1 - freedom / (double)training->examples.count), centre);
    /* The loss is convex in the gain, so a third of the range can be dropped each time. */
    double low = -1;
    double high = 7;
    for (int i = 0; i < SECTIONS; i++) {
        const double third = (high - low) / 3;
        if (loss_at(&at, low + third) < loss_at(&at, high - third))
            high -= third;
        else
            low += third;
    }
    glia_ridge_store(ridge, glia_network_output(network), network->parameters, exp(low),
                     -exp(low) * (double)centre);
    return true;
}
