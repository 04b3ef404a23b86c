/* glia's side of the benchmark, through the public API. Prints rows per second and test accuracy.
 *
 *   glia_worker train DATA MODEL BATCH LAYERS EPOCHS SEED
 *   glia_worker predict DATA MODEL BATCH SEED
 *
 * Every contestant takes the seed last, whether it needs one or not. */
#include "timing.h"

#include <glia.h>

#include <string.h>

static double accuracy_of(const glia_model *model, labelled test) {
    glia_error error;
    glia_data *data =
        glia_data_wrap(NULL, test.inputs, test.classes, test.rows, test.width, 1, &error);
    glia_scores *scores = data ? glia_model_evaluate(model, data, &error) : NULL;
    require(scores != NULL, error.message);
    const double accuracy = scores->accuracy;
    glia_scores_free(scores);
    glia_data_free(data);
    return accuracy;
}

/* Each layer's weights and then its biases, so that the peers predict with the same network. */
static void write_weights(const glia_model *model, const char *stem) {
    char path[4096];
    snprintf(path, sizeof path, "%s.weights", stem);
    FILE *file = fopen(path, "wb");
    require(file != NULL, path);
    for (size_t i = 0; i < glia_model_describe(model).layers; i++) {
        const glia_layer_info layer = glia_model_layer(model, i);
        const size_t count = layer.weights + layer.biases;
        float *values = malloc(count * sizeof *values);
        require(values && glia_model_get_weights(model, i, values, values + layer.weights, NULL) &&
                    fwrite(values, sizeof *values, count, file) == count,
                path);
        free(values);
    }
    require(fclose(file) == 0, path);
}

/* The clock runs over the whole fit, with its checks, its set-up and its threads' start. */
static void train(char **argv, labelled test) {
    const labelled set = read_labelled(argv[2], "train_x", "train_y");
    const char *const settings[][2] = {
        {"task", "classification"}, {"scale", "none"},        {"optimizer", "adam"},
        {"learning-rate", "0.001"}, {"schedule", "constant"}, {"batch", argv[4]},
        {"layers", argv[5]},        {"epochs", argv[6]},      {"seed", argv[7]}};
    glia_options options = glia_options_default();
    glia_error error;
    for (size_t i = 0; i < sizeof settings / sizeof *settings; i++)
        require(glia_options_set(&options, settings[i][0], settings[i][1], &error), error.message);
    const double start = seconds_now();
    glia_data *data = glia_data_wrap(NULL, set.inputs, set.classes, set.rows, set.width, 1, &error);
    glia_model *model = data ? glia_fit_mlp(data, &options, &error) : NULL;
    const double seconds = seconds_now() - start;
    require(model && glia_model_save(model, argv[3], &error), error.message);
    write_weights(model, argv[3]);
    printf("%f %f\n", (double)(set.rows * options.epochs) / seconds, accuracy_of(model, test));
    glia_model_free(model);
    glia_data_free(data);
    free_labelled(set);
}

/* Goes round all the test rows, so that no branch predictor can learn them. */
static void predict(char **argv, labelled test) {
    const size_t batch = strtoul(argv[4], NULL, 10);
    glia_error error;
    glia_model *model = glia_model_load(NULL, argv[3], &error);
    glia_runner *runner = model ? glia_runner_new(model, &error) : NULL;
    require(runner != NULL, error.message);
    float *outputs = malloc(batch * glia_model_describe(model).outputs * sizeof *outputs);
    size_t rows = 0;
    const double start = seconds_now();
    while (seconds_now() - start < measuring_seconds) {
        for (size_t row = 0; row + batch <= test.rows; row += batch, rows += batch) {
            const float *inputs = test.inputs + row * test.width;
            if (batch == 1)
                glia_runner_run(runner, inputs);
            else
                require(glia_runner_run_batch(runner, inputs, batch, outputs, &error),
                        error.message);
        }
    }
    const double seconds = seconds_now() - start;
    printf("%f %f\n", (double)rows / seconds, accuracy_of(model, test));
    free(outputs);
    glia_runner_free(runner);
    glia_model_free(model);
}

int main(int argc, char **argv) {
    const bool trains = argc == 8 && strcmp(argv[1], "train") == 0;
    require(trains || argc == 6, "see the top of glia_worker.c for the arguments");
    const labelled test = read_labelled(argv[2], "test_x", "test_y");
    (trains ? train : predict)(argv, test);
    free_labelled(test);
    return 0;
}
