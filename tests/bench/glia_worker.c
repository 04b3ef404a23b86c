/* glia's side of the benchmark, through the public API. Prints rows per second and test accuracy.
 *
 *   glia_worker fit DATA MODEL KIND "OPTION=VALUE ..." SEED
 *   glia_worker predict DATA MODEL BATCH SEED
 *   glia_worker svm DATA "OPTION=VALUE ..." SEED
 *   glia_worker online DATA LAYERS SEED
 *   glia_worker race FILE LAYERS EPOCHS ERROR SEED
 *   glia_worker read FILE SEED
 *
 * Every contestant takes the seed last, whether it needs one or not. */
#include "timing.h"

#include <glia.h>

#include <string.h>
#include <unistd.h>

static double accuracy_of(const glia_model *model, labelled test) {
    glia_error error;
    glia_data *data =
        glia_data_wrap(NULL, test.inputs, test.classes, test.rows, test.width, 1, &error);
    glia_scores *scores = data ? glia_model_evaluate(model, data, &error) : NULL;
    require(scores != NULL, error.message);
    const double accuracy = isnan(scores->r2) ? scores->accuracy : scores->r2;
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

/* The options point into `settings`. */
static glia_options options_of(char *settings, const char *seed) {
    glia_options options = glia_options_default();
    glia_error error;
    require(glia_options_set(&options, "seed", seed, &error), error.message);
    for (char *value; (value = strsep(&settings, " "));) {
        const char *name = strsep(&value, "=");
        require(glia_options_set(&options, name, value, &error), error.message);
    }
    return options;
}

static glia_fitter *fit_of(const char *kind) {
    static const struct {
        const char *kind;
        glia_fitter *fit;
    } fits[] = {{"perceptron", glia_fit_perceptron},
                {"logistic", glia_fit_logistic},
                {"rbf", glia_fit_rbf},
                {"som", glia_fit_som}};
    for (size_t i = 0; i < sizeof fits / sizeof *fits; i++)
        if (strcmp(kind, fits[i].kind) == 0)
            return fits[i].fit;
    return glia_fit_mlp;
}

/* The clock runs over the whole fit, with its checks, its set-up and its threads' start. Rows count
 * once for each epoch that the options ask for. */
static void fit(char **argv, labelled test) {
    const labelled set = read_labelled(argv[2], "train_x", "train_y");
    const glia_options options = options_of(argv[5], argv[6]);
    const size_t epochs = options.epochs == GLIA_AUTO ? 1 : options.epochs;
    glia_error error;
    const double start = seconds_now();
    glia_data *data = glia_data_wrap(NULL, set.inputs, set.classes, set.rows, set.width, 1, &error);
    glia_model *model = data ? fit_of(argv[4])(data, &options, &error) : NULL;
    const double seconds = seconds_now() - start;
    require(model && glia_model_save(model, argv[3], &error), error.message);
    write_weights(model, argv[3]);
    const glia_model_info info = glia_model_describe(model);
    printf("%f ", (double)(set.rows * epochs) / seconds);
    if (info.is_map)
        printf("%f %f\n", info.quantization_error, info.topographic_error);
    else
        printf("%f\n", accuracy_of(model, test));
    glia_model_free(model);
    glia_data_free(data);
    free_labelled(set);
}

/* A sparse set is a pair of LIBSVM files. */
static glia_data *load(const char *stem, bool is_test, labelled *set) {
    char path[4096];
    glia_error error;
    snprintf(path, sizeof path, "%s.%s", stem, is_test ? "test" : "train");
    if (access(path, F_OK) != 0)
        *set = read_labelled(stem, is_test ? "test_x" : "train_x", is_test ? "test_y" : "train_y");
    glia_data *data = set->inputs ? glia_data_wrap(NULL, set->inputs, set->classes, set->rows,
                                                   set->width, 1, &error)
                                  : glia_data_read(NULL, path, NULL, &error);
    require(data != NULL, error.message);
    return data;
}

/* Prints the speed of fitting, that of predicting the test rows once, and the accuracy or r2. */
static void fit_svm(char **argv) {
    labelled sets[2] = {{0}};
    glia_data *train = load(argv[2], false, &sets[0]);
    glia_data *test = load(argv[2], true, &sets[1]);
    const glia_options options = options_of(argv[3], argv[4]);
    glia_error error;
    const double start = seconds_now();
    glia_model *model = glia_fit_svm(train, &options, &error);
    const double fitted = seconds_now();
    require(model != NULL, error.message);
    glia_predictions *answers =
        (options.probabilities == GLIA_YES ? glia_model_predict_probabilities
                                           : glia_model_predict)(model, test, &error);
    const double predicted = seconds_now();
    glia_scores *scores = answers ? glia_model_evaluate(model, test, &error) : NULL;
    require(scores != NULL, error.message);
    printf("%f %f %f\n", (double)glia_data_describe(train).rows / (fitted - start),
           (double)answers->rows / (predicted - fitted),
           isnan(scores->r2) ? scores->accuracy : scores->r2);
    glia_scores_free(scores);
    glia_predictions_free(answers);
    glia_model_free(model);
    glia_data_free(test);
    glia_data_free(train);
    free_labelled(sets[0]);
    free_labelled(sets[1]);
}

/* One call for each row, with sigmoid units on the squared error. */
static void learn_online(char **argv, labelled test) {
    const labelled set = read_labelled(argv[2], "train_x", "train_y");
    char settings[] = "textbook=yes init-range=0.1";
    glia_options options = options_of(settings, argv[4]);
    glia_error error;
    glia_model *model = glia_model_new(NULL, set.width, argv[3], &options, &error);
    options.init_range = NAN;
    glia_trainer *trainer = model ? glia_trainer_new(model, &options, &error) : NULL;
    glia_runner *runner = trainer ? glia_runner_new(model, &error) : NULL;
    require(runner != NULL, error.message);
    const size_t units = glia_model_describe(model).outputs;
    float *targets = unit_targets(set, units);
    const double start = seconds_now();
    for (size_t step = 0, row = 0; step < online_steps(set);
         step++, row = row + 1 < set.rows ? row + 1 : 0)
        require(glia_trainer_learn(trainer, set.inputs + row * set.width, targets + row * units, 1,
                                   NULL, &error),
                error.message);
    const double seconds = seconds_now() - start;
    size_t right = 0;
    for (size_t row = 0; row < test.rows; row++)
        right += class_of(glia_runner_run(runner, test.inputs + row * test.width), units) ==
                 test.classes[row];
    printf("%f %f\n", (double)online_steps(set) / seconds, (double)right / (double)test.rows);
    free(targets);
    glia_runner_free(runner);
    glia_trainer_free(trainer);
    glia_model_free(model);
    free_labelled(set);
}

/* Runs iRPROP- down to the mean squared error that FANN has after EPOCHS, and prints its own in
 * place of an accuracy. Those epochs count as the work, and a run that falls short has done none.
 */
static void race(char **argv) {
    char settings[] = "task=regression scale=none output=sigmoid loss=squared optimizer=rprop";
    glia_options options = options_of(settings, argv[6]);
    glia_error error;
    glia_data *data = glia_data_read(NULL, argv[2], NULL, &error);
    require(data != NULL, error.message);
    const glia_data_info size = glia_data_describe(data);
    const size_t epochs = strtoul(argv[4], NULL, 10);
    options.layers = argv[3];
    options.epochs = 20 * epochs;
    options.stop_loss = strtod(argv[5], NULL) * (double)size.target_columns / 2;
    const double start = seconds_now();
    glia_model *model = glia_fit_mlp(data, &options, &error);
    const double seconds = seconds_now() - start;
    require(model != NULL, error.message);
    const glia_model_info info = glia_model_describe(model);
    printf("%f %g\n", info.stop == GLIA_STOP_LOSS ? (double)(size.rows * epochs) / seconds : 0,
           2 * info.history[info.epochs - 1].loss / (double)size.target_columns);
    glia_model_free(model);
    glia_data_free(data);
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

/* Prints the mean of the first column in place of an accuracy. */
static void read_table(const char *path) {
    glia_error error;
    const double start = seconds_now();
    glia_data *data = glia_data_read(NULL, path, NULL, &error);
    const double seconds = seconds_now() - start;
    require(data != NULL, error.message);
    printf("%f %f\n", (double)glia_data_describe(data).rows / seconds,
           glia_data_column(data, 0).mean);
    glia_data_free(data);
}

int main(int argc, char **argv) {
    if (argc == 4 && strcmp(argv[1], "read") == 0) {
        read_table(argv[2]);
        return 0;
    }
    const char *job = argc > 1 ? argv[1] : "";
    const bool fits = strcmp(job, "fit") == 0;
    const bool races = strcmp(job, "race") == 0;
    const bool is_online = strcmp(job, "online") == 0;
    const bool is_svm = strcmp(job, "svm") == 0;
    require(argc == (fits || races         ? 7
                     : is_online || is_svm ? 5
                                           : 6),
            "see the top of glia_worker.c for the arguments");
    if (races || is_svm) {
        (races ? race : fit_svm)(argv);
        return 0;
    }
    const labelled test = read_labelled(argv[2], "test_x", "test_y");
    (fits ? fit : is_online ? learn_online : predict)(argv, test);
    free_labelled(test);
    return 0;
}
